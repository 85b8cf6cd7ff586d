"""Who this is, and how they stand today."""

import math
from html import escape

import pandas as pd
import streamlit as st

from coachlight.service import patient
from coachlight.service.caseload import Risk
from coachlight.service.desk import Desk
from coachlight.ui.patient_rows import change_in_words, flag_chips, inbox_link, light_chip, sign_chips
from coachlight.ui.text import in_ten
from coachlight.ui.widgets import side_by_side

_HAPPENED = {"dropout": "left early", "failure": "did not get well enough, among those who stayed"}
_ENDED = {"dropout": ("Completed", "Left early"), "failure": ("Got better", "Did not get well enough")}


def choose_patient(desk: Desk) -> str | None:
    """The patient in the address. An id that is not on offer must give an error, never somebody else."""
    ids, are_all = patient.choices(desk)
    chosen = st.query_params.get("patient") or next(iter(ids), None)
    st.session_state["chosen patient"] = chosen
    st.selectbox(
        "Patient",
        ids if chosen in ids or chosen is None else [chosen, *ids],
        key="chosen patient",
        on_change=lambda: st.query_params.update(patient=st.session_state["chosen patient"]),
        accept_new_options=not are_all,
        label_visibility="collapsed",
        width=220,
    )
    return chosen


def facts(view: patient.Overview) -> None:
    about = view.about
    state = "Overdue" if about.overdue else "Lost" if about.lost else about.status.title()
    if about.status != "finished" and not pd.isna(about.observed) and about.observed >= 0:
        state += f", week {int(about.observed) // 7} of {about.last_day // 7}"
    st.html(escape(" · ".join(filter(None, [state, about.programme, about.coach, view.remark]))))


def standing(view: patient.Overview) -> None:
    # Always there, so that the browser keeps what is below from one patient to the next.
    with st.container(horizontal=True, vertical_alignment="center"):
        if chips := flag_chips(view.flags) + sign_chips(view.signs):
            st.html(chips)
        if view.flags.urgent or view.flags.others:
            inbox_link(view.patient_id, "Read in the inbox")
    cards = (f"<b>{risk.outcome.title()}</b> &nbsp;{_standing(view, risk)}" for risk in view.risks)
    st.html(side_by_side("standing", cards))


def _standing(view: patient.Overview, risk: Risk) -> str:
    if risk.light:
        caution = " The model is often wrong at this week, so take it as a hint." * risk.is_weak
        return (
            f'{light_chip(risk, bool(view.flags.urgent))} <span class="quiet">{change_in_words(risk.change)}</span>'
            f"<div>{in_ten(risk.risk)} similar patients {_HAPPENED[risk.outcome]}.{caution}</div>"
        )
    if risk.outcome == "failure" and view.against_the_goal:
        return f"<div>{escape(view.against_the_goal)}</div>"
    if view.about.status == "finished":
        label = view.labels[risk.outcome]
        return "Outcome unknown" if math.isnan(label) else _ENDED[risk.outcome][int(label)]
    return f"<div>No risk is shown: {risk.why_not}.</div>"
