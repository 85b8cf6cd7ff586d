"""Fitting the mood models, how they compare, and their effects."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from coachlight.charts import mood as charts
from coachlight.mood.better_days import label
from coachlight.mood.forms import FORMS
from coachlight.mood.results import OWN_MEAN, TEXT_ALONE, TEXT_AND_LEVEL, Effects, Fit
from coachlight.mood.second_step import elman_estimate
from coachlight.mood.verdicts import convergence_verdict, proportional_odds_verdict
from coachlight.service.desk import Desk
from coachlight.service.mood import jobs as mood_jobs
from coachlight.service.mood import mood
from coachlight.service.mood.work import COACHES_FIT, STUDY
from coachlight.ui import frame
from coachlight.ui.mood.activities import download_table
from coachlight.ui.text import figure_or_dash, long_date, verbatim
from coachlight.ui.widgets import chart

_LEARNERS = {"": "None", "logistic": "Logistic regression", "elman": "Elman network"}
_SECOND_STEP = (
    "Learns from the sentences that phrases assigned, and labels the rest. The effects"
    " use its labels only if they clearly lower the held-out error."
)
_POINTS, _LOG_ODDS = "Mood points", "Log-odds"
# Column -> its heading and format.
_COMPARISON = {
    "model": ("Model", None),
    "rmse": ("RMSE", "%.3f"),
    "mae": ("MAE", "%.3f"),
    "dic": ("DIC", "%,.0f"),
    "effective_parameters": ("Effective parameters", "%,.0f"),
    "r_hat": ("R-hat", "%.3f"),
    "converged": ("Converged", None),
}
_EFFECTS = {
    "name": ("Activity", None),
    "label": ("In the charts", None),
    "entries": ("Entries", "%,d"),
    "points": ("Mood points", "%+.2f"),
    "points_interval": ("95% interval", None),
    "log_odds": ("Log-odds (95% interval)", None),
    "between": ("Its SD between people", None),
}
_TESTS = {
    "name": ("Activity", None),
    "chi_squared": ("χ²", "%.1f"),
    "df": ("df", "%d"),
    "p": ("p", "%.2g"),
    "adjusted_p": ("Adjusted p", "%.2g"),
    "breaks": ("Breaks proportional odds", None),
}
_BY_THRESHOLD = {
    "name": ("Activity", None),
    "above": ("Mood above", "%d"),
    "mean": ("Log-odds", "%+.2f"),
    "low": ("From", "%+.2f"),
    "high": ("To", "%+.2f"),
}


def models(desk: Desk) -> None:
    _options(desk)
    if (found := _findings(desk, "Nothing is fitted yet. Choose the forms above and fit them.")) is None:
        return
    comparison = found.comparison
    _table(comparison, _COMPARISON)
    st.caption(
        f"RMSE and MAE are in mood points, on the same {found.held_out:,} held-out entries. Lower is better, also for"
        " DIC. A fit that has not converged gives no figures."
    )
    for sentence in filter(None, [*_verdicts(comparison), found.second_step]):
        st.write(verbatim(sentence))
    chart(charts.comparison_chart(comparison), "comparison")
    download_table(desk, comparison, "comparison")


def effects(desk: Desk) -> None:
    if (found := _findings(desk, "Nothing is fitted yet. Start a fit under Models.")) is None:
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    forms = [_form_name(number) for number in found.fits]
    form = row.selectbox("Form", forms, index=len(forms) - 1, key="form", bind="query-params", width=300)
    fit = list(found.fits.values())[forms.index(form)]
    (st.caption if fit.effects else st.warning)(verbatim(convergence_verdict(fit.convergence)))
    for note in filter(None, [found.second_step, *fit.notes]):
        st.caption(verbatim(note))
    if fit.effects and len(fit.effects.cohort):
        unit = row.segmented_control(
            "Unit", [_POINTS, _LOG_ODDS], default=_POINTS, required=True, key="unit", bind="query-params"
        )
        _effects(desk, fit.effects, log_odds=unit == _LOG_ODDS)
    if len(fit.proportional_odds):
        _proportional_odds(desk, fit)


def _options(desk: Desk) -> None:
    reading = mood.activities(desk)
    sentences = reading.sentences["assigned"] if reading else mood.size(desk).entries
    learners = mood_jobs.learners()
    with st.form("mood options"):
        forms = st.pills(
            "Forms", list(FORMS), selection_mode="multi", wrap=True, default=list(FORMS), format_func=_form_name
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        learner = row.selectbox(
            "Second step",
            ["", *learners],
            format_func=lambda name: _LEARNERS.get(name, name),
            help=_SECOND_STEP,
            width=330,
        )
        shipped = row.checkbox("Use the shipped phrases", True, help="Without them, only the coders' phrases count.")
        asked = row.form_submit_button(
            "Fit the models", type="primary", disabled=mood_jobs.standing(desk, STUDY).is_running
        )
        network = elman_estimate(sentences) if "elman" in learners else "An Elman network needs the deep extra."
        st.caption(f"A second step fits every form again. {network}")
    if asked:
        with frame.showing_errors():
            mood_jobs.start_study(desk, forms, learner or None, shipped)
            st.rerun()


def _findings(desk: Desk, otherwise: str) -> mood.Findings | None:
    """Also shows what is running, what failed, and what the findings rest on."""
    study, for_coaches = (mood_jobs.standing(desk, kind) for kind in (STUDY, COACHES_FIT))
    found = mood.findings(desk)
    with st.container():
        _job(desk, study, "Your fit goes on if you leave this page. It takes a few minutes.")
        _job(desk, for_coaches, "Form 4 is being fitted for the coaches' Mood tab.")
        if found is None:
            if not (study.is_running or for_coaches.is_running):
                st.info(otherwise)
            return None
        shown = study if found.kind == STUDY else for_coaches
        if not shown.is_current:
            changed = {"diaries": shown.diaries_changed, "shipped or the assigned phrases": shown.phrases_changed}
            what = " and the ".join(name for name, has in changed.items() if has)
            st.warning(f"The {what} have changed since this fit. Fit again under Models to take that in.")
        st.caption(
            f"Fitted on {long_date(found.created.astimezone())} to {found.entries:,} entries by {found.patients:,}"
            " patients"
            + ("." if found.shipped else ", with the coders' phrases alone.")
            + ("" if found.kind == STUDY else " This is the fit made for coaches; fit all four forms to compare them.")
        )
    return found


def _job(desk: Desk, work: mood_jobs.Standing, while_running: str) -> None:
    whose = "The fit" if work.kind == STUDY else "The fit for coaches"
    if work.is_running:
        frame.show_job_with_cancel(desk, work.kind, partial(mood_jobs.cancel, desk, work.kind))
        st.caption(while_running)
    elif work.was_cancelled:
        st.caption(f"{whose} was cancelled.")
    elif work.failure:
        st.error(verbatim(work.failure), title=f"{whose} failed")


def _verdicts(comparison: pd.DataFrame) -> list[str]:
    rmse = comparison.set_index("model").rmse
    forms, sentences = rmse[comparison.form.notna().to_numpy()].dropna(), []
    if len(forms):
        which = f"“{forms.idxmin()}” has " + ("the lowest RMSE of the forms," if len(forms) > 1 else "an RMSE of")
        sentences.append(f"{which} {forms.min():.3f}, against {rmse[OWN_MEAN]:.3f} for each person's own mean.")
    if TEXT_ALONE in rmse:
        sentences.append(
            f"Predicting mood directly from the text gives {rmse[TEXT_ALONE]:.3f}, and {rmse[TEXT_AND_LEVEL]:.3f} with"
            " each person's own level. That uses every word, but does not say which activities matter."
        )
    return sentences


def _effects(desk: Desk, effects: Effects, *, log_odds: bool) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        chart(charts.forest_chart(effects, log_odds=log_odds), "forest")
    with right:
        if len(effects.patients):
            chart(charts.spread_chart(effects), "spread")
        else:
            st.info("In this form all people share their effects. Forms 3 and 4 show how they differ.")
    cohort = effects.cohort.sort_values("points", ascending=False)
    _table(pd.DataFrame([_effect_row(row) for _, row in cohort.reset_index().iterrows()]), _EFFECTS)
    st.caption(
        "These are associations, not causes. Mood points are the expected mood with an activity less that without; for"
        " a number, per standard deviation. Log-odds and their SD are per 1 of the column."
    )
    download_table(desk, cohort, "effects")


def _effect_row(row: pd.Series) -> dict[str, Any]:
    form = ".2f" if row.yes_or_no else ".2g"  # one more step a day has a tiny effect
    return dict(row) | {
        "label": label(row["name"], row.yes_or_no, row.unit),
        "points_interval": f"{row.points_low:+.2f} to {row.points_high:+.2f}",
        "log_odds": f"{row['mean']:+{form}} ({row.low:+{form}} to {row.high:+{form}})",
        "between": figure_or_dash(row.spread, form),
    }


def _proportional_odds(desk: Desk, fit: Fit) -> None:
    st.header("Likelihood-ratio tests of proportional odds", anchor=False)
    st.write(verbatim(proportional_odds_verdict(fit)))
    if len(tested := fit.proportional_odds.dropna(subset="p")):
        _table(tested.reset_index(), _TESTS)
        st.caption("In the pooled model, at a false discovery rate of 5%. Numbers and rare activities are not tested.")
        download_table(desk, tested, "tests")
    if fit.effects and len(by_threshold := fit.effects.by_threshold):
        with st.expander("Effects per threshold, with 95% intervals"):
            _table(by_threshold, _BY_THRESHOLD)
            download_table(desk, by_threshold, "thresholds")


def _table(rows: pd.DataFrame, columns: dict[str, Any]) -> None:
    in_words = {name: rows[name].map({True: "yes", False: "no"}) for name in rows.select_dtypes("bool")}
    config: dict[str, Any] = {
        name: st.column_config.NumberColumn(heading, format=form) if form else heading
        for name, (heading, form) in columns.items()
    }
    st.dataframe(
        rows.assign(**in_words)[list(columns)], column_config=config, hide_index=True, height="content", placeholder="–"
    )


def _form_name(number: int) -> str:
    return f"{number}: {FORMS[number].label}"
