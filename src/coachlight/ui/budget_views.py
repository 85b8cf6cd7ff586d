"""What the chosen threshold would do."""

import math
from functools import partial
from html import escape

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from coachlight.charts import budget as charts
from coachlight.charts.markup import to_html
from coachlight.cohort.settings import Outcome
from coachlight.risk.policy import Tradeoff, places_for
from coachlight.risk.validation import Validation
from coachlight.service import budget
from coachlight.service.desk import Desk
from coachlight.ui.frame import showing_errors
from coachlight.ui.text import figure_or_dash, unknown_outcomes
from coachlight.ui.widgets import caption, chart, download, side_by_side


def consequences(validation: Validation, week: int | None, tradeoff: Tradeoff, threshold: float) -> None:
    policy, outcome = tradeoff.at(threshold), validation.outcome
    counts = {
        "Flagged": policy.flagged,
        "Caught": policy.caught,
        "Missed": policy.missed,
        "Contacted needlessly": policy.needless,
    }
    if policy.caught:
        more = (
            f"the same hours could serve <b>{policy.reach - 1:.0%} more patients</b> than"
            if policy.reach > 1
            else "it does no better than"
        )
        verdict = (
            f"This catches <b>{policy.recall:.0%}</b> of all cases of {outcome}. For that, {more} choosing whom to"
            " contact at random."
        )
    else:
        verdict = f"This catches no case of {outcome}."
    figures = {
        "histogram": charts.histogram(tradeoff, outcome, threshold),
        "curve": charts.recall_against_budget(tradeoff, policy),
    }
    with_lost = validation.tradeoff(week, with_lost=True).at(threshold)
    basis = (
        "From finished patients who still took part at the time, each scored by a model that never saw them. Balanced"
        f" accuracy: {figure_or_dash(policy.balanced_accuracy)}. Counting lost patients too: {with_lost.flagged:.0f}"
        f" flagged per 100, {with_lost.recall:.0%} caught, balanced accuracy"
        f" {figure_or_dash(with_lost.balanced_accuracy)}.{unknown_outcomes(validation.unknown_share)}"
    )
    st.html(
        side_by_side("counts", (f"{name}, per 100 <b>{count:.1f}</b>" for name, count in counts.items()))
        + f"<p>{verdict}</p>{side_by_side('plots', map(to_html, figures.values()))}{caption(escape(basis))}"
    )
    with st.container(horizontal=True):
        for name, figure in figures.items():
            download(f"Download the {name}", partial(_as_svg, figure), f"{outcome}-{name}.svg", type="tertiary")


def _as_svg(figure: go.Figure) -> str:
    from coachlight.charts.svg import to_svg  # Matplotlib is slow to import

    return to_svg(figure)


def replay(desk: Desk, outcome: Outcome, threshold: float) -> None:
    played = budget.replay_threshold(desk, outcome, threshold)
    with st.container(horizontal=True):
        st.metric("Contacts in all, per 100", f"{played.weeks.contacts.sum():.0f}")
        st.metric(f"Cases of {outcome} reached", f"{played.reached:.0%}")
        st.metric("Reached before going quiet", f"{played.reached_in_time:.0%}")
        st.metric("Median days before", figure_or_dash(played.days_before_quiet, ".0f"))
    left, right = st.columns(2, gap="medium")
    with left:
        chart(charts.replayed_contacts(played.weeks), "replayed contacts")
    with right:
        chart(charts.replayed_reach(played.weeks, outcome), "replayed reach")
    st.caption(
        "Everyone at or above the threshold is contacted each week, until they are lost. What a contact changes is not"
        " known."
    )


def capacity(desk: Desk) -> None:
    saved, (_, caseloads) = budget.current(desk), budget.size(desk)
    if caseloads.empty:
        st.info("Nobody is in treatment in this export, so there is nothing to share out.")
        return
    st.caption(
        "Give a coach their own number of places, or leave it empty: the others share the rest by their number of"
        " patients."
    )
    table = pd.DataFrame(
        {
            "Coach": [name or "No coach" for name in caseloads.index],
            "Patients": caseloads.to_numpy(),
            "Places now": saved.places_per_coach(caseloads).to_numpy(),
            "Own places": [saved.coach_places.get(name, math.nan) for name in caseloads.index],
        }
    )
    own = {"Own places": st.column_config.NumberColumn(min_value=0, step=1)}
    fixed = True if desk.viewer.role != "lead" else list(table.columns[:-1])
    edited = st.data_editor(table, hide_index=True, disabled=fixed, column_config=own, width="content", placeholder="")
    if desk.viewer.role == "lead" and st.button("Save the places"):
        with showing_errors():
            absent = {name: places for name, places in saved.coach_places.items() if name not in caseloads.index}
            budget.save_coach_places(
                desk, absent | edited["Own places"].set_axis(caseloads.index).dropna().astype(int).to_dict()
            )
            st.rerun()


def places_only(desk: Desk) -> None:
    """Without a model there is no threshold, but the list is still cut at the places."""
    saved = budget.current(desk)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hours = st.number_input("Coaching hours a week", 0.0, 100_000.0, float(saved.hours), 0.25)
        minutes = st.number_input("Minutes per extra contact", 1, 600, saved.minutes, 5)
        places = places_for(hours, minutes)
        if desk.viewer.role == "lead" and st.button(f"Save {places} places", type="primary"):
            budget.save(desk, hours=hours, minutes=minutes, places=places, lights={})
            st.toast("Saved.")
