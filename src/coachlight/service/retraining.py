"""Replace the model in use, deliberately: train a candidate, compare, then adopt or discard it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from coachlight.cohort.settings import OUTCOMES, Outcome
from coachlight.errors import InputError
from coachlight.risk.validation import Validation
from coachlight.service import jobs
from coachlight.service.budget import budget_in_use
from coachlight.service.desk import Desk
from coachlight.service.results import Results
from coachlight.service.stored import (
    CANDIDATE_MODEL,
    CANDIDATE_RESULTS,
    MODEL,
    RESULTS,
    discard_candidate,
    publish,
    stored,
)

_NOT_COMPARED = ("Results.writing", "Results.writing_norms", "Results.flags", "Results.hindsight", "Cohort.messages")


@dataclass(frozen=True)
class Comparison:
    table: pd.DataFrame
    sentences: tuple[str, ...]


def newly_finished(desk: Desk) -> int:
    """Patients who have finished since the model was trained."""
    results = desk.results("lead", "researcher")
    patients = results.cohort.patients
    is_new = results.hindsight.fingerprints.index.get_indexer(patients.index) < 0
    return int(((patients.status == "finished") & is_new).sum())


def start(desk: Desk) -> None:
    desk.require("lead")
    jobs.start(desk.workspace, "retrain", as_candidate=True)


def compare(desk: Desk, *, once: bool = False) -> Comparison | None:
    """None while there is no candidate. A command, which asks `once`, need not hold all that the pages share."""
    desk.require("lead")
    load = partial(desk.workspace.derived.load, without=_NOT_COMPARED) if once else partial(stored, desk.workspace)
    if (new := load(CANDIDATE_RESULTS)) is None or (old := load(RESULTS)) is None:
        return None
    rows = [
        {"Outcome": outcome.title(), "Model": name, **_record(results.model.validations.get(outcome))}
        for outcome in OUTCOMES
        for name, results in (("In use", old), ("New", new))
    ]
    return Comparison(
        pd.DataFrame(rows), tuple(filter(None, (_changes_today(desk, old, new, outcome) for outcome in OUTCOMES)))
    )


def _record(validation: Validation | None) -> dict[str, float]:
    weeks = [validation.quality(week).without_lost for week in validation.weeks_with_risks()] if validation else []
    means = pd.DataFrame(
        [(week.auc, week.brier) for week in weeks], columns=["Mean AUC", "Mean Brier score"], dtype=float
    ).mean()
    return {
        "Patients": validation.predictions.patient_id.nunique() if validation else 0,
        "Weeks with risks": len(weeks),
        **means,
    }


def _changes_today(desk: Desk, old: Results, new: Results, outcome: Outcome) -> str:
    if outcome not in new.assessments:
        return f"{outcome.title()}: {new.model.why_none[outcome]}"
    risks, lights = [], []
    for results in (old, new):
        risk = (
            results.assessments[outcome].today.risk.dropna()
            if outcome in results.assessments
            else pd.Series(dtype=float)
        )
        own = budget_in_use(desk, results).lights.get(outcome)
        risks.append(risk)
        lights.append(set(risk.index[risk >= own.red]) if own else set())
    shift = (risks[1] - risks[0]).abs().mean()
    moved = "" if np.isnan(shift) else f"today's risks move by {100 * shift:.1f} points on average; "
    return (
        f"{outcome.title()}: {moved}{len(lights[1] - lights[0])} patients would gain a red light and"
        f" {len(lights[0] - lights[1])} lose it."
    )


def adopt(desk: Desk) -> None:
    desk.require("lead")
    workspace = desk.workspace
    with workspace.writing():
        model, results = (workspace.derived.load(name) for name in (CANDIDATE_MODEL, CANDIDATE_RESULTS))
        if not (model and results and workspace.imports.is_current(results.snapshot)):
            discard_candidate(workspace)
            raise InputError("The data have changed since this model was trained. Train it again.")
        workspace.derived.save(MODEL, model)
        publish(workspace, results)
    desk.record("adopt model", detail=results.model.id)


def discard(desk: Desk) -> None:
    desk.require("lead")
    discard_candidate(desk.workspace)
