"""A cohort in a few figures: before an import, after it, and under other settings."""

from collections.abc import Iterable
from datetime import date
from functools import partial

import streamlit as st

from coachlight.cohort.merge import listed
from coachlight.cohort.summary import Summary
from coachlight.service.counting import Count
from coachlight.ui.text import bullets, long_date

any_date = partial(
    st.date_input, value=None, min_value=date(1990, 1, 1), max_value=date(2100, 1, 1), format="YYYY-MM-DD"
)


def sentences(said: Iterable[str]) -> None:
    st.markdown(bullets(said))


def overview(summary: Summary) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        day = long_date(date.fromisoformat(summary.export_date)) if summary.export_date else None
        st.markdown(f"**In all:** {listed(summary.rows)}" + (f", as of {day}." if day else ", without dates."))
        states(summary)
    with right:
        outcomes(summary)


def states(summary: Summary | Count) -> None:
    count = summary.patients
    parts = [f"{count['active']:,} active" + (f" ({count['lost']:,} of them lost)" if count["lost"] else "")]
    parts += [
        f"{count[state]:,} {words}"
        for state, words in (("paused", "paused"), ("waiting", "yet to start"))
        if count[state]
    ]
    overdue = f" Past their time, but still taking part: {count['overdue']:,}." if count["overdue"] else ""
    st.markdown(f"**Patients:** {', '.join(parts)}, {count['finished']:,} finished.{overdue}")


def outcomes(summary: Summary | Count) -> None:
    finished = summary.patients["finished"]
    for outcome, count in summary.outcomes.items():
        if known := count.yes + count.no:
            unknown = f" For {count.unknown:,} it is unknown." if count.unknown else ""
            early = f" The model learns from the {count.trainable:,} who had their full time." * (
                count.trainable != known
            )
            said = f"{count.yes:,} of {known:,} finished patients ({count.yes / known:.0%}).{unknown}{early}"
        else:
            said = "known for nobody. A rule in Settings can define it." if finished else "nobody has finished yet."
        st.markdown(f"**{outcome.title()}:** {said}")


def remarks(summary: Summary) -> None:
    excluded = (f"The model leaves out '{name}', because {why}." for name, why in summary.excluded_columns.items())
    if said := [*summary.notes, *excluded]:
        st.markdown("**Masked, left out or worth a look**")
        sentences(said)
