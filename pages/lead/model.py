"""Whether the model deserves trust."""

from functools import partial

import streamlit as st

from coachlight.service import model
from coachlight.ui import fairness, frame, model_views
from coachlight.ui.navigation import page_file
from coachlight.ui.text import verbatim
from coachlight.ui.widgets import choose_outcome, open_tab

desk = frame.begin("Model", "lead", "researcher")
version = model.version(desk)
if drift := model.drift(desk):
    differences = "\n".join(f"- {verbatim(sentence)}" for sentence in drift)
    st.warning(
        f"{differences}\n\nCheck the export, and consider retraining.",
        title="New patients differ from those the model learned from",
    )

with st.container(horizontal=True, vertical_alignment="bottom"):
    outcome = choose_outcome(label_visibility="collapsed")
    if validation := version.validations.get(outcome):
        weeks = {f"Week {week}": week for week in validation.qualities}
        week = weeks[
            st.selectbox(
                "Week",
                list(weeks),
                index=list(weeks.values()).index(model_views.opening_week(validation)),
                key="week",
                bind="query-params",
                label_visibility="collapsed",
                width=150,
            )
        ]
    st.space("stretch")
    model_views.report_button(desk)
if validation is None:
    st.info(verbatim(version.why_none[outcome]), title=f"{outcome.title()} cannot be predicted yet")
    if desk.viewer.role == "lead":
        st.page_link(page_file("settings"), label="Define outcomes in Settings", icon=":material/arrow_forward:")
    if version.validations:
        model_views.retrain(desk)
    st.stop()

model_views.verdict(validation, week)
open_tab(
    {
        "Quality": partial(model_views.quality, validation, week),
        "What it uses": partial(model_views.what_it_uses, desk, validation, week),
        "Fairness": partial(fairness.show, desk, validation, week),
        "Track record": partial(model_views.track_record, desk, outcome),
        "Retrain": partial(model_views.retrain, desk),
    },
    key="part",
)
