"""The risk week by week, and the steps that lead to it."""

from html import escape
from typing import Any

import streamlit as st

from coachlight.charts import patient as charts
from coachlight.charts.markup import to_html
from coachlight.cohort.settings import Outcome
from coachlight.service import patient
from coachlight.service.desk import Desk
from coachlight.ui.patient.writing_evidence import link_reasons
from coachlight.ui.text import verbatim
from coachlight.ui.widgets import caption, choose_outcome


def show(desk: Desk, view: patient.Overview) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        # The outcome that has a risk today is the one that the coach came for.
        in_order = sorted(view.risks, key=lambda risk: ("red", "amber", "green", None).index(risk.light))
        outcome = choose_outcome(first=in_order[0].outcome, key="risk", label_visibility="collapsed")
        story = patient.risk_story(desk, view.patient_id, outcome)
        if story.history.empty or story.lights is None:
            st.info(verbatim(story.why_none or f"This patient has had no {outcome} risk in any week so far."))
            return
        history = charts.risk_history(story.history, outcome, story.lights.red, story.lights.amber)
        version = escape(story.model_version)
        st.html(to_html(history) + caption(f"Each point uses only what was known by then. Model version {version}."))
        if story.times_shown > 1:
            _log(desk, view.patient_id, outcome)
    with right:
        if (explanation := story.explanation) is None:
            st.info("There is no risk today to explain.")
            return
        detail = st.segmented_control(
            "Detail",
            ["Each reason", "By kind"],
            default="Each reason",
            required=True,
            key="detail",
            bind="query-params",
            label_visibility="collapsed",
        )
        when = f"As of week {explanation.day // 7}, the last with a risk before they left or finished. " * (
            view.about.status == "finished"
        )
        st.html(
            charts.waterfall(explanation, explanation.by_group if detail == "By kind" else explanation.by_feature)
            + caption(f"{when}These steps (SHAP values) show what the model used, not what causes {outcome}.")
        )
        link_reasons([*explanation.main, *explanation.by_feature])


def _log(desk: Desk, patient_id: str, outcome: Outcome) -> None:
    log = st.expander("Risks as they were shown at the time", key="log", on_change="rerun")
    if log.open:
        columns: dict[str, Any] = {
            "export_date": st.column_config.DateColumn("Export"),
            "day": "Day",
            "risk": st.column_config.NumberColumn("Risk", format="percent", step=0.01),
            "model_version": "Model version",
        }
        # Streamlit would cut the risks off, not round them.
        shown = patient.shown_before(desk, patient_id, outcome).round({"risk": 2})
        log.dataframe(shown, hide_index=True, column_config=columns)
