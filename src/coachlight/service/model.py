"""Whether the model deserves trust. Nothing here names a patient to the page, so researchers may see it all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.settings import OUTCOMES, Outcome
from coachlight.features.feature import name_topics
from coachlight.risk.monitoring import track_record, with_outcomes
from coachlight.risk.validation import Validation
from coachlight.service.desk import Desk
from coachlight.service.remembering import remembered
from coachlight.service.results import ModelVersion, Results
from coachlight.service.topic_names import topic_names
from coachlight.workspace.predictions import Predictions

_FEATURES = 12


@dataclass(frozen=True)
class Importance:
    """SHAP values of a sample of one week's patients, for the features that matter most."""

    labels: list[str]
    effects: np.ndarray
    ranks: np.ndarray
    """Each value's place among these patients, from 0 to 1; NaN where it is missing."""
    groups: pd.Series


def version(desk: Desk) -> ModelVersion:
    return desk.results("lead", "researcher").model


def drift(desk: Desk) -> tuple[str, ...]:
    return desk.results("lead", "researcher").drift


def importance(desk: Desk, outcome: Outcome, week: int) -> Importance | None:
    results = desk.results("lead", "researcher")
    sample = results.hindsight.samples.get(outcome)
    if sample is None or not (rows := (sample.cases.day == 7 * week).to_numpy()).any():
        return None
    effects, names = sample.effects[rows], topic_names(desk, results)
    top = np.argsort(-np.abs(effects).mean(axis=0), kind="stable")[:_FEATURES]
    by_group = pd.DataFrame(effects.T).groupby([feature.group for feature in sample.features]).sum()
    return Importance(
        labels=[name_topics(sample.features[column].label, names) for column in top],
        effects=effects[:, top],
        ranks=pd.DataFrame(sample.values[rows][:, top]).rank(pct=True).to_numpy(),
        groups=by_group.abs().mean(axis=1).sort_values(ascending=False),
    )


def figures_table(validation: Validation, week: int) -> pd.DataFrame:
    quality = validation.quality(week)
    groups = {"Still taking part": quality.without_lost, "With lost patients": quality}
    return pd.DataFrame(
        {
            "Patients": [group.n for group in groups.values()],
            f"With {validation.outcome}": [group.events for group in groups.values()],
            "AUC": [group.auc for group in groups.values()],
            "AUC from": [group.auc_low for group in groups.values()],
            "AUC to": [group.auc_high for group in groups.values()],
            "Balanced accuracy": [group.balanced_accuracy for group in groups.values()],
            "Brier score": [group.brier for group in groups.values()],
            "Calibration slope": [group.calibration_slope for group in groups.values()],
        },
        index=list(groups),
    )


def past_risks(desk: Desk, outcome: Outcome) -> pd.DataFrame:
    """The risks that coaches were shown, for patients whose outcome is known by now: model_version, risk and label."""
    return _past_risks(desk.results("lead", "researcher"), desk.workspace.predictions)[outcome]


@remembered
def _past_risks(results: Results, predictions: Predictions) -> dict[Outcome, pd.DataFrame]:
    """The log grows only as new results are published."""
    log, patients = predictions.all(), results.cohort.patients
    log = log[patients.had_full_time.reindex(log.patient_id, fill_value=False).to_numpy()]
    if log.empty:  # spares putting every patient's rows in order
        return dict.fromkeys(OUTCOMES, log.assign(label=np.nan))
    return {outcome: with_outcomes(log[log.outcome == outcome], results.cohort, outcome) for outcome in OUTCOMES}


def record_by_version(past: pd.DataFrame) -> pd.DataFrame:
    records = {version: track_record(rows) for version, rows in past.groupby("model_version", sort=False)}
    return pd.DataFrame.from_dict(records, orient="index").rename_axis("Model version")


def coaches_against_model(desk: Desk, outcome: Outcome, past: pd.DataFrame) -> tuple[int, pd.DataFrame]:
    """How many estimates coaches gave, and both sides' record on those with a known outcome and a risk of that day."""
    desk.require("lead", "researcher")
    given = [entry for entry in desk.workspace.entries.all() if entry.kind == "estimate" and entry.outcome == outcome]
    estimates = pd.DataFrame(
        [(entry.patient_id, entry.day, entry.by, entry.value) for entry in given],
        columns=["patient_id", "day", "by", "estimate"],
    )
    estimates = estimates.astype({"patient_id": "str", "day": float, "estimate": float}).drop_duplicates(
        ["patient_id", "day", "by"], keep="last"
    )
    both = estimates.merge(past.drop_duplicates(["patient_id", "day"], keep="last"), on=["patient_id", "day"])
    sides = {"Coaches": "estimate", "Model": "risk"} if len(both) else {}
    return len(estimates), pd.DataFrame.from_dict(
        {side: track_record(both, column) for side, column in sides.items()}, orient="index"
    )
