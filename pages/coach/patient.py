"""One patient: how they stand, why, and their own words."""

from functools import partial

import streamlit as st

from coachlight.service import patient
from coachlight.ui import frame
from coachlight.ui.patient import course, header, messages, mood, notes, why, writing
from coachlight.ui.widgets import open_tab


def show() -> None:
    desk = frame.begin("Patient", "coach", "lead")
    with st.container(horizontal=True, vertical_alignment="center"):
        patient_id = header.choose_patient(desk)
        if patient_id is None:
            st.info("No patient in this export has you as their coach.")
            return
        view = patient.overview(desk, patient_id)
        header.facts(view)
        if view.about.status != "finished" or view.about.overdue:
            notes.actions(desk, view)
    header.standing(view)

    parts = {"Risk": why, "Symptoms and activity": course, "Writing": writing, "Messages": messages, "Notes": notes}
    if view.has_diary:
        parts["Mood"] = mood
    open_tab({name: partial(part.show, desk, view) for name, part in parts.items()}, key="tab")


frame.quick(show)
