"""The parts of the Model page."""

import numpy as np
import streamlit as st

from coachlight.charts import model as charts
from coachlight.cohort.settings import Outcome
from coachlight.risk.quality import USEFUL_BALANCED_ACCURACY
from coachlight.risk.validation import Validation
from coachlight.service import model, retraining, status
from coachlight.service.desk import Desk
from coachlight.ui.frame import show_job, showing_errors
from coachlight.ui.tables import short_table
from coachlight.ui.text import bullets, figure_or_dash, long_date, unknown_outcomes, verbatim
from coachlight.ui.widgets import chart, download

_VERDICTS = {"good": (st.success, "Good"), "weak": (st.warning, "Weak"), "none": (st.error, "None")}


def report_button(desk: Desk) -> None:
    def write() -> str:
        from coachlight.service.report.report import workspace_report

        return workspace_report(desk)

    about = "One HTML file on both outcomes, with no patient's text or id. It takes a few seconds."
    download("Download the report", write, "model-report.html", help=about)


def opening_week(validation: Validation) -> int:
    """Week 4, or the last before it with figures to show: a short trial has decided its outcome by then."""
    judged = [week for week, own in validation.qualities.items() if week <= 4 and not np.isnan(own.without_lost.auc)]
    return max(judged, default=min(validation.qualities))


def verdict(validation: Validation, week: int) -> None:
    quality = validation.quality(week)
    alert, word = _VERDICTS[quality.verdict]
    measured = quality.verdict != "none" and week not in validation.weeks_with_risks()
    hidden = " By this week the outcome is being measured, so coaches see the score instead of a risk." * measured
    alert(quality.sentence + hidden, title=f"Verdict for {validation.outcome} at week {week}: {word.lower()}")


def quality(validation: Validation, week: int) -> None:
    figures = validation.quality(week).without_lost
    with st.container(horizontal=True):
        interval = f"95%: {figure_or_dash(figures.auc_low)} to {figure_or_dash(figures.auc_high)}"
        _metric(
            "AUC",
            figures.auc,
            interval,
            "How often a patient with the outcome has a higher risk than one without. 0.5 is chance.",
        )
        _metric(
            "Balanced accuracy",
            figures.balanced_accuracy,
            _against_useful(figures.balanced_accuracy),
            "The mean share called rightly, of patients with the outcome and of those without.",
        )
        usual = figures.events / max(figures.n, 1)
        _metric(
            "Brier score",
            figures.brier,
            f"Without a model: {usual * (1 - usual):.2f}",
            "The mean squared error of the risks. Lower is better.",
        )
        _metric(
            "Calibration slope",
            figures.calibration_slope,
            "Best near 1",
            "Below 1 the risks are too extreme, above 1 too timid.",
        )
    chart(charts.auc_by_week(validation), "auc by week")
    if 0 < figures.events < figures.n:
        cases = validation.tradeoff(week)
        for column, draw in zip(st.columns(3), (charts.roc, charts.calibration, charts.net_benefit), strict=True):
            with column:
                chart(draw(cases.label, cases.risk), draw.__name__)
    short_table(model.figures_table(validation, week).reset_index(names="Who"))
    st.caption(
        "Every figure comes from patients whom the model never saw. Charts and the figures at the top leave out those"
        f" who were lost by then, who are easy to predict.{unknown_outcomes(validation.unknown_share)}"
        + " Failure means: if they stay until it is measured."
        * (validation.outcome == "failure")
    )


def _against_useful(accuracy: float) -> str:
    """A figure just below the line rounds to it.

    >>> _against_useful(0.668), _against_useful(0.6)
    ('Just under the useful 0.67', 'Under the useful 0.67')
    """
    useful = USEFUL_BALANCED_ACCURACY
    how = "Reaches" if accuracy >= useful else "Just under" if round(accuracy, 2) >= useful else "Under"
    return f"{how} the useful {useful}"


def _metric(name: str, value: float, beside: str, meaning: str) -> None:
    st.metric(
        name,
        figure_or_dash(value),
        None if np.isnan(value) else beside,
        delta_color="off",
        delta_arrow="off",
        help=meaning,
    )


def what_it_uses(desk: Desk, validation: Validation, week: int) -> None:
    for name, why in validation.excluded_columns.items():
        st.warning(verbatim(f"The column '{name}' is left out, because {why}. It can be let back in under Settings."))
    if (used := model.importance(desk, validation.outcome, week)) is None:
        st.info("No risks are shown in this week, so there is nothing to explain.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            charts.importance(used.labels, np.abs(used.effects).mean(axis=0), "Which features move the risk most?"),
            "importance",
        )
    with right:
        chart(charts.beeswarm(used.labels, used.effects, used.ranks), "beeswarm")
    chart(
        charts.importance(list(used.groups.index), used.groups.to_numpy(), "Which kinds of data move it most?"),
        "groups",
    )
    text = "is used, because it improved" if validation.uses_text else "is not used, because it did not clearly improve"
    st.caption(
        f"SHAP values show what the model used, not causes. What patients write about {text} predictions for held-out"
        " patients."
    )


def track_record(desk: Desk, outcome: Outcome) -> None:
    past = model.past_risks(desk, outcome)
    st.header("How did the risks that coaches saw turn out?", anchor=False)
    if past.empty:
        st.info("None of those patients has had their full time yet. This fills as weekly exports come in.")
    else:
        short_table(model.record_by_version(past).reset_index())
        chart(charts.calibration(past.label.to_numpy(), past.risk.to_numpy()), "past calibration", width=480)
        st.caption("If contacts help, less happens than was predicted. An AUC needs five patients with each outcome.")
    st.header("Coaches' own estimates against the model", anchor=False)
    given, both = model.coaches_against_model(desk, outcome, past)
    if both.empty:
        st.info(
            f"Coaches have given {given:,} estimates of {outcome}, under Notes on the Patient page. None has a known"
            " outcome and a risk to compare with yet."
        )
    else:
        short_table(both.reset_index(names="Who"))
        st.caption("On the same patients and days. Coaches could see the model's risk when they gave theirs.")


def retrain(desk: Desk) -> None:
    version = model.version(desk)
    stays = (
        "Imports keep this model; only a change in the settings replaces it unasked."
        if any(own.weeks_with_risks() for own in version.validations.values())
        else "Since it shows no risks, each import trains a new one."
    )
    st.markdown(
        f"Version **{version.id}** has been in use since {long_date(version.created.astimezone())}. Since then"
        f" **{retraining.newly_finished(desk):,}** more patients have finished. {stays}"
    )
    if desk.viewer.role != "lead":
        return
    job = status.latest_job(desk, "retrain")
    if job and job.state == "running":
        show_job(desk, "retrain")
    elif comparison := retraining.compare(desk):
        short_table(comparison.table)
        st.markdown(bullets(comparison.sentences))
        st.caption(
            "Each model is checked on its own patients, over the weeks in which it shows risks. Saved thresholds stay."
        )
        with st.container(horizontal=True):
            st.button("Use the new model", type="primary", on_click=showing_errors()(retraining.adopt), args=(desk,))
            st.button("Keep the old one", on_click=retraining.discard, args=(desk,))
    else:
        if job and job.error:
            st.error(verbatim(job.error))
        st.button("Train a new model to compare", on_click=retraining.start, args=(desk,))
