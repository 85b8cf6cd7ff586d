"""Everything about a set of patients' risks that a page may ask for, worked out ahead of the click."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.features.timeline import Moments
from coachlight.features.writing import Writing
from coachlight.risk.cases import is_lost
from coachlight.risk.explanation import Explanations

if TYPE_CHECKING:
    from coachlight.risk.model import RiskModel

_BEESWARM_PATIENTS = 200


@dataclass(frozen=True)
class Assessment:
    history: pd.DataFrame
    """patient_id (sorted), day and risk, for the days that have one. An active patient's days count back from today."""
    today: pd.DataFrame
    """By patient_id, for active patients: risk, change (in seven days), verdict, why_not and reasons (one a line)."""
    explanations: Explanations | None
    """Of today's risk or, for a finished patient, of the last one from before they were lost."""

    def history_of(self, patient_id: str) -> pd.DataFrame:
        ids = self.history.patient_id
        return self.history.iloc[ids.searchsorted(patient_id) : ids.searchsorted(patient_id, side="right")]


def assess(model: "RiskModel", cohort: Cohort, writing: Writing, patient: np.ndarray) -> Assessment:
    patient = patient[cohort.patients.status.isin(["active", "finished"]).to_numpy()[patient]]
    patients = cohort.patients.iloc[patient]
    is_active = (patients.status == "active").to_numpy()
    first_day = np.where(is_active, patients.observed.fillna(0) % 7, 0).astype(int)
    days = first_day[:, None] + np.arange(0, cohort.patients.last_day.max(), 7)
    observed = ~(days > patients.observed.to_numpy()[:, None])
    moments = Moments(np.broadcast_to(patient[:, None], days.shape)[observed], days[observed])
    moments = moments[model.why_no_risk(cohort, moments) == ""]
    if model.recipe.from_day_0:
        moments = moments[(moments.day == 0) | (cohort.patients.status == "active").to_numpy()[moments.patient]]
    risk, explanations = model.risks_explained(cohort, writing, moments, _to_explain(cohort, moments))
    history = pd.DataFrame({"patient_id": cohort.patients.index[moments.patient], "day": moments.day, "risk": risk})

    now = Moments(patient[is_active], patients.observed[is_active].to_numpy(dtype=int))
    today = pd.DataFrame({"day": now.day, "why_not": model.why_no_risk(cohort, now)}, patients.index[is_active])
    risks = history.set_index(["patient_id", "day"]).risk
    today["risk"], before = (
        risks.reindex(pd.MultiIndex.from_arrays([today.index, today.day - back])).to_numpy() for back in (0, 7)
    )
    today["change"] = today.risk - before
    today["verdict"] = [model.quality(day // 7).verdict for day in now.day]
    today["reasons"] = [
        "\n".join(explanations.reasons(id)) if explanations and not why_not else ""
        for id, why_not in today.why_not.items()
    ]
    return Assessment(history.sort_values(["patient_id", "day"], ignore_index=True), today, explanations)


def _to_explain(cohort: Cohort, moments: Moments) -> np.ndarray:
    """The places of active patients' todays, and of finished patients' last moments from before they were lost."""
    is_active = (cohort.patients.status == "active").to_numpy()[moments.patient]
    today = np.flatnonzero(is_active & (moments.day == cohort.patients.observed.to_numpy()[moments.patient]))
    past = np.flatnonzero(~is_active & ~is_lost(cohort, moments))
    return np.append(today, past[~pd.Series(moments.patient[past]).duplicated(keep="last")])


def explain_sample(model: "RiskModel", cohort: Cohort, writing: Writing) -> Explanations | None:
    """Some of each week's finished patients, for what matters across the cohort."""
    cases = model.validation.cases().sample(frac=1, random_state=0)
    # The same patients in every week, as far as they stay, so that few need their features worked out.
    cases = (
        cases.iloc[np.argsort(pd.factorize(cases.patient_id)[0], kind="stable")]
        .groupby("week")
        .head(_BEESWARM_PATIENTS)
    )
    moments = Moments(cohort.patients.index.get_indexer(cases.patient_id), 7 * cases.week.to_numpy())
    return model.explain_all(cohort, writing, moments) if len(moments) else None
