"""A threshold that fits the hours there are, and what it catches and misses."""

import streamlit as st

from coachlight.service import budget, model
from coachlight.ui import budget_views, fairness, frame
from coachlight.ui.budget_controls import Controls
from coachlight.ui.text import verbatim
from coachlight.ui.widgets import choose_outcome, open_tab

ALL_WEEKS = "All weeks"


def show() -> None:
    desk = frame.begin("Budget", "lead", "researcher")
    version, saved = model.version(desk), budget.current(desk)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = choose_outcome(label_visibility="collapsed")
        why_not = version.why_no_risks(outcome)
        if not why_not:
            validation = version.validations[outcome]
            weeks = {ALL_WEEKS: None} | {f"Week {week}": week for week in validation.weeks_with_risks()}
            week = weeks[
                st.selectbox(
                    "Week", list(weeks), key="when", bind="query-params", label_visibility="collapsed", width=150
                )
            ]
    if why_not:
        st.info(verbatim(why_not) + " There is no threshold to set, but the caseload is still cut at the places.")
        budget_views.places_only(desk)
        budget_views.capacity(desk)
        return

    patients, caseloads = budget.size(desk)
    tradeoff = validation.tradeoff(week)
    controls = Controls(desk, saved, outcome, tradeoff, patients)
    threshold = controls.draw().red
    places, affordable = st.session_state.places, controls.places_in_budget()
    served = f"{patients:,} patients who take part now" if len(caseloads) else f"{patients} patients at a time"
    over = f" :orange[**That is {places - affordable} more than the hours allow.**]" if places > affordable else ""
    st.caption(f"The hours give {affordable} places a week. This threshold takes about {places}, for {served}.{over}")

    open_tab(
        {
            "What it catches": lambda: budget_views.consequences(validation, week, tradeoff, threshold),
            "Replay week by week": lambda: budget_views.replay(desk, outcome, threshold),
            "Fairness": lambda: fairness.show(desk, validation, week, threshold),
            "Places per coach": lambda: budget_views.capacity(desk),
        },
        key="view",
    )


frame.quick(show)
