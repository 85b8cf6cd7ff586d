"""One patient's page: their risks and what they rest on, their symptoms, their activity and their messages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import own_rows, rows_of
from coachlight.cohort.outcomes import deciding_scores, meets_goal, modules_done
from coachlight.cohort.scores import baseline_scores, measure_label, reliable_change
from coachlight.cohort.settings import OUTCOMES, Outcome, Rules
from coachlight.features.bands import active_days
from coachlight.features.intake import yes_or_no_columns
from coachlight.risk.explanation import Explanation
from coachlight.risk.signs import SIGNS
from coachlight.service.budget import Lights, budget_in_use
from coachlight.service.caseload import Risk, risk_today
from coachlight.service.desk import Desk
from coachlight.service.entries import resting
from coachlight.service.inbox.state import OpenFlags, open_flags
from coachlight.service.remembering import remembered
from coachlight.service.results import Results
from coachlight.service.topic_names import topic_names

_CHOICES = 1_000


@dataclass(frozen=True)
class Overview:
    patient_id: str
    about: pd.Series
    """Their row of `Cohort.patients`."""
    risks: tuple[Risk, ...]
    labels: dict[Outcome, float]
    signs: tuple[str, ...]
    flags: OpenFlags
    remark: str
    against_the_goal: str
    """Once failure is being measured, the latest score against the rule."""
    has_diary: bool


@dataclass(frozen=True)
class RiskStory:
    history: pd.DataFrame
    explanation: Explanation | None
    lights: Lights | None
    why_none: str
    times_shown: int
    model_version: str


@dataclass(frozen=True)
class Symptom:
    label: str
    scores: pd.DataFrame
    band: pd.DataFrame
    higher_is_better: bool


def choices(desk: Desk) -> tuple[list[str], bool]:
    """Patients to offer in a list, those in treatment first, and whether those are all."""
    coach = _in_treatment_first(desk.results("coach", "lead"))
    own = np.flatnonzero(desk.looks_after(coach))
    return coach.index[own[:_CHOICES]].tolist(), len(own) <= _CHOICES


@remembered
def _in_treatment_first(results: Results) -> pd.Series:
    """Those with a risk lead, since the page opens on the first."""
    coach = results.cohort.patients.coach
    with_risk = [id for each in results.assessments.values() for id in each.today.risk.dropna().index]
    return coach.iloc[np.lexsort((~coach.index.isin(with_risk), ~coach.index.isin(results.signs.index)))]


def overview(desk: Desk, patient_id: str) -> Overview:
    results, position = desk.open_patient(patient_id, "view patient")
    budget, cohort = budget_in_use(desk, results), results.cohort
    return Overview(
        patient_id=patient_id,
        about=cohort.patients.iloc[position],
        risks=tuple(risk_today(results, budget, outcome, patient_id) for outcome in OUTCOMES),
        labels={outcome: table.label.iloc[position] for outcome, table in cohort.outcomes.items()},
        signs=tuple(filter(None, results.signs.loc[patient_id, list(SIGNS)]))
        if patient_id in results.signs.index
        else (),
        flags=open_flags(desk.workspace, results, [position])[position],
        remark=resting(desk).get(patient_id, ""),
        against_the_goal=_against_the_goal(results, position),
        has_diary=not rows_of(cohort.diary, position).empty,
    )


def _against_the_goal(results: Results, position: int) -> str:
    cohort = results.cohort
    patient, measured_day = cohort.patients.iloc[position], cohort.outcomes["failure"].measured_day.iloc[position]
    rules = cohort.settings.rules(patient.programme)
    if patient.status == "finished" or patient.observed < measured_day or not (rules.failure and rules.failure.decides):
        return ""
    measure, scores = rules.failure.measure or "", deciding_scores(rows_of(cohort.scores, position), rules.failure)
    label, latest = measure_label(measure, cohort.settings), scores[scores.measure == measure]
    baselines = _baselines(results)[patient.programme]
    goal = _goal(rules, reliable_change(measure, rules, baselines))
    if latest.empty:
        return f"No score on {label} has come in for the deciding weeks yet. The goal: {goal}."
    met = meets_goal(rules, baselines, np.full(len(baselines), latest.value.iloc[-1]))[position]
    start = "" if np.isnan(baselines[position]) else f", from {baselines[position]:g} at the start"
    verdict = {1.0: "This meets", 0.0: "This does not yet meet"}.get(
        met, "With no first score it cannot be held against"
    )
    return f"{label} is {latest.value.iloc[-1]:g}{start}. {verdict} the goal: {goal}."


@remembered
def _baselines(results: Results) -> dict[str, np.ndarray]:
    """By programme, its own patients' first scores on the measure that decides failure, and NaN for the others."""
    cohort, found = results.cohort, {}
    for programme in cohort.patients.programme.unique():
        rules = cohort.settings.rules(programme)
        if rules.failure and rules.failure.decides:
            scores = baseline_scores(cohort.scores, rules.failure.measure or "", rules, cohort.baseline)
            found[programme] = np.where(cohort.patients.programme == programme, scores, np.nan)
    return found


def _goal(rules: Rules, change: float | None) -> str:
    rule = rules.failure
    assert rule and rule.measure
    side = "above" if rules.measure(rule.measure).higher_is_better else "below"
    ways = [
        change and (rule.reliable_change or rule.reliability) and f"better by {change:.3g} or more",
        rule.response and f"better by {rule.response:.0%} or more",
        rule.remission is not None and f"{side} {rule.remission:g}",
    ]
    return ", or ".join(way for way in ways if isinstance(way, str))


def risk_story(desk: Desk, patient_id: str, outcome: Outcome) -> RiskStory:
    results, _ = desk.open_patient(patient_id)
    assessment = results.assessment(outcome, patient_id)
    explained = assessment.explanations if assessment else None
    has_one = explained is not None and patient_id in explained.cases.index
    return RiskStory(
        history=assessment.history_of(patient_id) if assessment else pd.DataFrame(),
        explanation=explained.of(patient_id, topic_names(desk, results)) if explained and has_one else None,
        lights=budget_in_use(desk, results).lights.get(outcome),
        why_none=results.model.why_no_risks(outcome),
        times_shown=desk.workspace.predictions.count(patient_id, outcome),
        model_version=results.model.id,
    )


def shown_before(desk: Desk, patient_id: str, outcome: Outcome) -> pd.DataFrame:
    """The risks as coaches saw them, the latest first."""
    desk.open_patient(patient_id)
    log = desk.workspace.predictions.all(patient_id)
    return log.loc[log.outcome == outcome, ["export_date", "day", "risk", "model_version"]].iloc[::-1]


def symptoms(desk: Desk, patient_id: str) -> list[Symptom]:
    """The questionnaire that decides failure comes first."""
    results, position = desk.open_patient(patient_id)
    cohort, bands = results.cohort, results.symptom_bands
    programme = cohort.patients.programme.iloc[position]
    rules, scores = cohort.settings.rules(programme), rows_of(cohort.scores, position)
    main = rules.failure and rules.failure.measure
    return [
        Symptom(
            label=measure_label(measure, cohort.settings),
            scores=scores.loc[scores.measure == measure, ["day", "value"]],
            band=bands[(bands.programme == programme) & (bands.measure == measure)],
            higher_is_better=rules.measure(measure).higher_is_better,
        )
        for measure in sorted(
            scores.measure.unique(), key=lambda name: (name != main, rules.measure(name).kind != "symptom", name)
        )
    ]


def activity(desk: Desk, patient_id: str) -> pd.DataFrame:
    """By week so far: days active, the usual number among those who did well, and modules finished."""
    results, position = desk.open_patient(patient_id)
    cohort, usual = results.cohort, results.usual_active_days
    patient = cohort.patients.iloc[position]
    tables = [rows_of(table, position) for table in (cohort.messages, cohort.scores, cohort.activity, cohort.diary)]
    last_day = max(patient.last_seen, np.fmin(patient.observed, patient.last_day - 1))
    weeks = {
        "days": active_days(own_rows(*tables)).droplevel("patient"),
        "usual": usual[usual.programme == patient.programme].set_index("week").days,
        "modules": (modules_done(tables[2]).day // 7).value_counts(),
    }
    return pd.DataFrame(weeks).reindex(range(int(last_day) // 7 + 1)).fillna({"days": 0, "modules": 0})


def messages(desk: Desk, patient_id: str) -> pd.DataFrame:
    """Messages both ways and diary entries, newest first: day, date, sender, kind, category, text and _key."""
    results, position = desk.open_patient(patient_id)
    diary = rows_of(results.cohort.diary, position).dropna(subset="text").assign(sender="patient", kind="diary")
    both = pd.concat([rows_of(results.cohort.messages, position), diary]).sort_values("clock", kind="stable")
    return (
        both[["day", "date", "sender", "kind", "category", "text", "_key"]]
        .fillna({"text": "", "category": ""})
        .iloc[::-1]
    )


def intake(desk: Desk, patient_id: str) -> pd.Series:
    results, position = desk.open_patient(patient_id)
    own = results.cohort.baseline.iloc[position].astype(object)
    for name in yes_or_no_columns(results.cohort.baseline):
        own[name] = {0: "no", 1: "yes"}.get(own[name])
    return own.dropna()
