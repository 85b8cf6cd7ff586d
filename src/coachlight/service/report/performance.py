"""How well each outcome is predicted, for whom, and at which threshold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from coachlight.charts import model as charts
from coachlight.charts.budget import recall_against_budget
from coachlight.cohort.settings import Outcome
from coachlight.learning import metrics
from coachlight.learning.folds import FOLDS
from coachlight.risk.fairness import SMALLEST_GROUP, Fairness, fairness, grouping, groupings, is_quartered
from coachlight.risk.quality import RIVALS
from coachlight.risk.validation import Validation
from coachlight.service.report.page import Block, Heading
from coachlight.service.report.subject import Subject


def method() -> Iterator[Block]:
    yield (
        "Each outcome has one model for all days: a strongly regularised logistic regression and boosted trees, "
        "averaged and then calibrated. It sees only what was known on the day, and never the scores that decide the "
        "outcome. It uses no class weights or oversampling."
    )
    yield (
        f"Every figure comes from {FOLDS}-fold cross-validation that splits by patient, with tuning and calibration"
        " inside the folds. A week counts only patients whose outcome was still open. Lost patients are easy to"
        " predict, so figures leave them out unless they say otherwise. Brackets hold 95% intervals. The vocabulary,"
        " topics and scaling see no outcome, and are fitted once."
    )


def headline(subject: Subject, outcome: Outcome) -> str:
    if outcome not in subject.validations:
        return f"There is no {outcome} model. {subject.why_none[outcome]}"
    if outcome not in subject.lights:
        return f"{outcome.title()}: {subject.validations[outcome].quality(0).sentence}"
    quality = subject.validations[outcome].quality(subject.main_week(outcome))
    own = quality.without_lost
    return (
        f"{outcome.title()} at week {quality.week}: AUC {own.auc:.2f} ({own.auc_low:.2f} to {own.auc_high:.2f}) and "
        f"balanced accuracy {own.balanced_accuracy:.2f} among {own.n:,} patients, {own.events:,} of whom had the "
        f"outcome. The verdict is {quality.verdict}. {quality.sentence}"
    )


def of_outcome(subject: Subject, outcome: Outcome, groups: list[Fairness]) -> Iterator[Block]:
    yield headline(subject, outcome)
    if (validation := subject.validations.get(outcome)) is None:
        return
    yield from _by_week(validation)
    if outcome not in subject.lights:
        yield "With no risks to show, there is no calibration, threshold or fairness to report."
        return
    week, lights = subject.main_week(outcome), subject.lights[outcome]
    cases = validation.tradeoff(week)
    yield Heading(f"Calibration at week {week}")
    yield (
        f"The mean risk is {cases.risk.mean():.1%}, and {cases.label.mean():.1%} had the outcome. The calibration slope"
        f" is {validation.quality(week).without_lost.calibration_slope:.2f}; below 1, risks are too extreme."
    )
    yield charts.calibration(cases.label, cases.risk)
    yield Heading(f"Net benefit at week {week}")
    benefit = metrics.net_benefit(cases.label, cases.risk, np.array([min(lights.red, 0.999)])).iloc[0]
    yield (
        f"At the threshold of {lights.red:.1%}, the net benefit per 100 patients is {100 * benefit.model:.1f}, against "
        f"{100 * benefit.everyone:.1f} for contacting all and 0 for contacting none."
    )
    yield charts.net_benefit(cases.label, cases.risk)
    yield Heading("The threshold and its reason")
    yield f"A patient is red from a risk of {lights.red:.1%}, and amber from {lights.amber:.1%}. {lights.reason}"
    yield consequences(subject, outcome)
    yield recall_against_budget(validation.tradeoff(), validation.tradeoff().at(lights.red))
    yield Heading("Fairness")
    yield (
        "Over all weeks with risks, at that threshold. With many comparisons, a few differences arise by chance."
        if groups
        else f"No variable splits the patients into two groups of {SMALLEST_GROUP} or more."
    )
    for own in groups:
        yield f"By {own.by}: {' '.join(own.sentences)}"
        if len(own.groups):
            yield own.for_reading()


def _by_week(validation: Validation) -> Iterator[Block]:
    shown, weeks, rivals = validation.weeks_with_risks(), [], []
    for week, quality in validation.qualities.items():
        own, is_measured = quality.without_lost, quality.verdict != "none" and week not in shown
        weeks.append(
            {
                "Week": week,
                "Patients": own.n,
                "With the outcome": own.events,
                "AUC": "–" if np.isnan(own.auc) else f"{own.auc:.2f} ({own.auc_low:.2f} to {own.auc_high:.2f})",
                "AUC with lost patients": quality.auc,
                "Balanced accuracy": own.balanced_accuracy,
                "Brier score": own.brier,
                "Calibration slope": own.calibration_slope,
                "Verdict": quality.verdict + " (being measured, not shown)" * is_measured,
            }
        )
        aucs = {name: getattr(own, f"auc_{key}") for key, name in RIVALS.items()}
        rivals.append({"Week": week, "The model": own.auc, **aucs})
    yield from (Heading("Validation by week"), pd.DataFrame(weeks))
    yield "No risks are shown in a week whose verdict is none. With few patients left, its figures mean little."
    yield from (Heading("AUC against simple rivals"), charts.auc_by_week(validation), pd.DataFrame(rivals))
    text = "is used, because it improved" if validation.uses_text else "is not used, because it did not clearly improve"
    yield f"What patients write about {text} predictions for held-out patients."


def consequences(subject: Subject, outcome: Outcome) -> str:
    policy = subject.validations[outcome].tradeoff().at(subject.lights[outcome].red)
    return (
        f"Of 100 patients in a week, the {outcome} threshold flags {policy.flagged:.1f}: {policy.caught:.1f} who go on "
        f"to have the outcome and {policy.needless:.1f} who do not. It misses {policy.missed:.1f}, so its recall is "
        f"{policy.recall:.0%}."
    )


def by_group(subject: Subject) -> dict[Outcome, list[Fairness]]:
    """Not by coach, who can be named, nor by quarters, whose limits are single patients' values."""
    cohort = subject.cohort
    names = groupings(cohort, subject.summary.excluded_columns)
    groups = [grouping(cohort, name) for name in names if name != "coach" and not is_quartered(cohort, name)]
    return {
        outcome: [fairness(subject.validations[outcome].cases(), own, lights.red) for own in groups]
        for outcome, lights in subject.lights.items()
    }
