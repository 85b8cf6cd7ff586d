"""Dropout and failure by the rules in the settings. Unknown is NaN, never 0."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import per_patient
from coachlight.cohort.days import DAY
from coachlight.cohort.scores import at_occasion, baseline_scores, reliable_change
from coachlight.cohort.settings import OUTCOMES, FailureRule, Outcome, Rules, Settings

_COVERAGE_SLACK_DAYS = 14
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Records:
    """What the rules look at."""

    patients: pd.DataFrame
    baseline: pd.DataFrame
    scores: pd.DataFrame
    activity: pd.DataFrame
    own_rows: pd.DataFrame
    latest_date: pd.Timestamp

    def first_day(self, rows: pd.DataFrame) -> np.ndarray:
        return per_patient(rows.groupby("patient").day.min(), len(self.patients))

    def last_value(self, rows: pd.DataFrame) -> np.ndarray:
        return per_patient(rows.groupby("patient").value.last(), len(self.patients))


def derive_outcomes(records: Records, settings: Settings) -> dict[Outcome, pd.DataFrame]:
    patients = records.patients
    blank = {"label": np.nan, "closed_day": np.inf, "measured_day": np.inf}
    outcomes = {outcome: pd.DataFrame(blank, index=patients.index) for outcome in OUTCOMES}
    for programme in patients.programme.unique():
        rules, members = settings.rules(programme), (patients.programme == programme).to_numpy()
        for outcome, derive in zip(OUTCOMES, (_dropout, _failure), strict=True):
            for column, values in derive(records, rules, members).items():
                outcomes[outcome].loc[members, column] = values[members]
    for outcome, table in outcomes.items():
        stated = patients[outcome]
        # Platforms fill the column with zeros, so only a 1 counts before the patient has finished.
        table["label"] = stated.fillna(table.label).where((patients.status == "finished") | (stated == 1))
        table.loc[(patients.status != "finished") & (stated == 1), "closed_day"] = -np.inf
    return {
        outcome: table.fillna({"closed_day": np.inf, "measured_day": np.inf}) for outcome, table in outcomes.items()
    }


def modules_done(activity: pd.DataFrame) -> pd.DataFrame:
    """The first completion of each module. Rows that name no module each count as another one."""
    done = activity[activity.event == "module_done"]
    return done[done.module.isna() | ~done.duplicated(["patient", "module"])]


def _dropout(records: Records, rules: Rules, members: np.ndarray) -> dict[str, np.ndarray]:
    rule, last_day = rules.dropout, 7 * rules.weeks
    if rule is None:
        return {}
    if rule.min_modules:
        done = modules_done(records.activity[["patient", "day", "event", "module", "by_module"]])
        done = done[(done.day <= last_day) | done.by_module]
        proof = done[done.groupby("patient").cumcount() == rule.min_modules - 1]
        table = records.activity if members[done.patient].any() else done.iloc[:0]
    elif rule.missing:
        scores = records.scores
        is_baseline = at_occasion(scores, rules.failure.baseline) if rules.failure and rules.failure.baseline else False
        proof = scores[(scores.day > 0) & ~np.asarray(is_baseline)]
        if rule.missing != "any":
            proof = scores[at_occasion(scores, rule.missing)]
        table = scores if members[proof.patient].any() else proof.iloc[:0]
    else:
        table = records.own_rows
        proof = table[table.day > last_day - (rule.silent_days or 0)]
        table = table if (table.day > 0).any() else proof.iloc[:0]
    safe_day = records.first_day(proof)
    label = np.isnan(safe_day).astype(float)
    if rule.unless_improved and rules.failure:
        later = records.scores[(records.scores.measure == rules.failure.measure) & (records.scores.day > 0)]
        label[_succeeded(records, rules, members, records.last_value(later)) == 1] = 0
    return {"label": np.where(_covered(records, table, rules, members), label, np.nan), "closed_day": safe_day}


def _covered(records: Records, table: pd.DataFrame, rules: Rules, members: np.ndarray) -> np.ndarray:
    """Whose time in the programme the table spans. Outside it, no rows does not mean that nothing was done."""
    if not members[table.patient].any():
        return np.zeros(len(members), bool)
    dates = table.time.dt.normalize()
    start = records.patients.start_date
    usual_first_day = max(np.nanmedian(records.first_day(table)), 0)
    too_early = (dates.min() - start) / DAY > usual_first_day + _COVERAGE_SLACK_DAYS
    end = (start + 7 * rules.weeks * DAY).clip(upper=records.latest_date)
    too_late = ((end - dates.max()) / DAY > _COVERAGE_SLACK_DAYS) & (not rules.all_finished)
    return ~(too_early | too_late).to_numpy()


def deciding_scores(scores: pd.DataFrame, rule: FailureRule) -> pd.DataFrame:
    """The scores, of any measure, from the occasion or the weeks that the rule names. None if it names neither."""
    if rule.occasion:
        return scores[at_occasion(scores, rule.occasion)]
    return scores[scores.day.between(7 * (rule.from_week or np.inf), 7 * (rule.to_week or np.inf))]


def _failure(records: Records, rules: Rules, members: np.ndarray) -> dict[str, np.ndarray]:
    rule, scores = rules.failure, records.scores
    if rule is None:
        return {}
    derived, deciding = {}, deciding_scores(scores, rule)
    if rule.occasion:
        derived["closed_day"] = derived["measured_day"] = records.first_day(deciding)
    elif rule.from_week:
        derived["measured_day"] = np.full(len(members), 7.0 * rule.from_week)
        if rule.to_week:
            derived["closed_day"] = np.full(len(members), 7.0 * rule.to_week)
    if rule.decides:
        final = records.last_value(deciding[deciding.measure == rule.measure])
        derived["label"] = 1 - _succeeded(records, rules, members, final)
    return derived


def _succeeded(records: Records, rules: Rules, members: np.ndarray, final: np.ndarray) -> np.ndarray:
    assert rules.failure and rules.failure.measure
    baselines = baseline_scores(records.scores, rules.failure.measure, rules, records.baseline)
    return meets_goal(rules, np.where(members, baselines, np.nan), final)


def meets_goal(rules: Rules, baselines: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """1 where a score meets any criterion of success, 0 where it meets none, NaN where that cannot be told."""
    rule = rules.failure
    assert rule and rule.measure
    worse = -1 if rules.measure(rule.measure).higher_is_better else 1
    gain = worse * (baselines - scores)
    margins = []
    if rule.reliable_change or rule.reliability:
        margins.append(gain - (reliable_change(rule.measure, rules, baselines) or np.nan))
    if rule.response:
        margins.append(gain - np.maximum(rule.response * np.abs(baselines), 2 * _ROUNDING))
    if rule.remission is not None:
        margins.append(worse * (rule.remission - scores) - 2 * _ROUNDING)
    met = (np.array(margins) >= -_ROUNDING).any(axis=0)
    return np.where(met, 1.0, np.where(np.isnan(margins).any(axis=0), np.nan, 0.0))
