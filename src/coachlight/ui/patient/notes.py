"""Record a contact, a note, a snooze or an estimate, and see what was recorded before."""

from typing import Any

import streamlit as st

from coachlight.cohort.settings import OUTCOMES
from coachlight.service import caseload, entries, patient
from coachlight.service.desk import Desk
from coachlight.ui.frame import showing_errors
from coachlight.ui.messages import bubble
from coachlight.ui.patient_rows import patient_link
from coachlight.ui.text import long_date
from coachlight.workspace.entries import Entry, Kind

_SAVED = {"contact": "Contact recorded.", "note": "Note saved.", "snooze": "Snoozed.", "estimate": "Estimate saved."}
_SNOOZES = {"For 3 days": 3, "For a week": 7, "For two weeks": 14, "For four weeks": 28}


def actions(desk: Desk, view: patient.Overview) -> None:
    id = view.patient_id
    if view.remark and (following := caseload.next_patient(desk, id)):
        st.markdown("Next on the list:", width="content")
        patient_link(following)
    st.button("Record contact", type="primary", icon=":material/call:", on_click=_add, args=(desk, id, "contact"))
    st.menu_button("Snooze", list(_SNOOZES), key="snooze", icon=":material/snooze:", on_click=_snooze, args=(desk, id))


def _snooze(desk: Desk, patient_id: str) -> None:
    _add(desk, patient_id, "snooze", snooze_days=_SNOOZES[st.session_state.snooze])


@showing_errors()
def _add(desk: Desk, patient_id: str, kind: Kind, **details: Any) -> None:
    entries.add(desk, patient_id, kind, **details)
    st.toast(_SAVED[kind])


@showing_errors()
def _save_note(desk: Desk, patient_id: str, kind: Kind, key: str) -> None:
    entries.add(desk, patient_id, kind, st.session_state[key])
    # The box is emptied only once its text is safely stored.
    st.session_state[key] = ""
    st.toast(_SAVED[kind])


def show(desk: Desk, view: patient.Overview) -> None:
    id, key = view.patient_id, f"note on {view.patient_id}"
    left, right = st.columns(2, gap="medium")
    with left.form("note"):
        st.text_area("Note", key=key, help="Leave out names. Phone numbers, links and e-mail addresses are masked.")
        with st.container(horizontal=True):
            st.form_submit_button("Save note", on_click=_save_note, args=(desk, id, "note", key))
            st.form_submit_button("Save as a contact", on_click=_save_note, args=(desk, id, "contact", key))
    if view.about.status == "active":
        with left.form("estimate"):
            outcome = st.radio("Your own estimate of", OUTCOMES, format_func=str.title, horizontal=True)
            chance = st.slider("Chance", 0, 100, 50, step=5, format="%d%%", key=f"estimate of {id}")
            if st.form_submit_button("Save estimate"):
                _add(desk, id, "estimate", outcome=outcome, estimate=chance / 100)
    with right:
        recorded = entries.of_patient(desk, id)
        if not recorded:
            st.info("Nothing is recorded for this patient yet.")
        for entry in recorded:
            with st.container(horizontal=True, wrap=False):
                st.html(bubble(f"{long_date(entry.created.astimezone())} · {entry.by}", _in_words(entry)))
                if entries.may_remove(desk, entry):
                    with st.popover("Remove", type="tertiary", key=f"remove {entry.id}"):
                        st.button(
                            "Remove for good",
                            key=f"really remove {entry.id}",
                            on_click=entries.remove,
                            args=(desk, id, entry.id),
                        )


def _in_words(entry: Entry) -> str:
    if entry.until:
        return f"Snoozed until {long_date(entry.until)}."
    if entry.kind == "estimate":
        return f"Estimated the chance of {entry.outcome} at {entry.value:.0%}."
    return f"Contacted. {entry.text}" if entry.kind == "contact" else entry.text
