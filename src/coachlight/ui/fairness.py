"""The Fairness tab of Model and of Budget."""

from dataclasses import replace

import streamlit as st

from coachlight.charts.fairness import figures
from coachlight.risk.validation import Validation
from coachlight.service import budget, fairness
from coachlight.service.desk import Desk
from coachlight.ui.tables import short_table
from coachlight.ui.text import bullets
from coachlight.ui.widgets import chart, page_of

_SENTENCES, _GROUPS_PER_PAGE = 6, 12


def show(desk: Desk, validation: Validation, week: int | None, threshold: float | None = None) -> None:
    """Without a threshold, at the one that the caseload uses."""
    if week is not None and week not in validation.weeks_with_risks():
        st.info("No risks are shown in this week, so nobody is flagged. Choose another week.")
        return
    if not (names := fairness.variables(desk)):
        st.info("No variable splits the patients into two groups of 10 or more. Add gender or age to the export.")
        return
    if threshold is None:
        threshold = budget.current(desk).lights[validation.outcome].red
    name = st.selectbox("Compare patients by", names, key="by", bind="query-params", width=260)
    with st.spinner("Working out the intervals …"):
        found = fairness.by_group(desk, validation.outcome, week, name, threshold)
    st.markdown(bullets(found.sentences[:_SENTENCES]))
    if more := found.sentences[_SENTENCES:]:
        with st.expander(f"{len(more):,} more. Among {len(found.groups):,} groups, some differ by chance alone."):
            st.markdown(bullets(more))
    # A programme can have hundreds of coaches.
    shown = page_of(range(len(found.groups)), _GROUPS_PER_PAGE, f"groups by {name}")
    found = replace(found, groups=found.groups.iloc[list(shown)])
    # Row by row, so that the order stays when a tablet puts one below the other.
    charts = list(figures(found).items())
    for start in range(0, len(charts), 2):
        for column, (measure, figure) in zip(st.columns(2, gap="medium"), charts[start : start + 2], strict=False):
            with column:
                chart(figure, f"fairness {measure}")
    if len(found.groups):
        # An interval moves to the next line as a whole.
        short_table(found.for_reading().replace(r"(?<=[\d%]) to (?=[-+\d][^ ]*\)$)", "\u00a0to\u00a0", regex=True))
    st.caption(
        f"Finished patients {'in all weeks with risks' if week is None else f'in week {week}'}, lost ones aside, each"
        f" scored by a model that never saw them and flagged from {threshold:.1%}. Brackets hold 95% intervals. A group"
        " may be flagged more because it has the outcome more; a lower recall means that more of it are missed."
    )
