"""A fitted model of one outcome: its risks, their explanations and its record."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.cohort.settings import Outcome
from coachlight.errors import InputError
from coachlight.features.activity import SILENCE
from coachlight.features.timeline import Moments
from coachlight.features.writing import Writing, read_writing
from coachlight.learning.blend import Rows
from coachlight.learning.metrics import expit, logit
from coachlight.learning.nested import EVERYONE, Calibrated
from coachlight.risk.cases import is_lost, is_open
from coachlight.risk.explanation import Explanation, Explanations, as_probability
from coachlight.risk.policy import Policy
from coachlight.risk.quality import Quality
from coachlight.risk.recipe import Recipe
from coachlight.risk.validation import Validation

BATCH_MOMENTS = 80_000
_STANDS_OUT = 0.25  # standard deviations


@dataclass(frozen=True, repr=False)
class RiskModel:
    recipe: Recipe
    fitted: tuple[Calibrated, ...]
    folds: pd.Series
    """By patient_id, for those it learned from: the fold whose model never saw them."""
    reference: Rows
    """A sample of patients who took part, which explanations are measured from."""
    usual_rates: pd.Series
    """By day."""
    topics: tuple[str, ...]
    validation: Validation

    @property
    def outcome(self) -> Outcome:
        return self.recipe.outcome

    def __repr__(self) -> str:
        return f"<RiskModel of {self.outcome}, learned from {len(self.folds):,} patients>"

    def can_be_loaded(self) -> bool:
        """False for a stored model that the installed XGBoost cannot read."""
        try:
            return all(model.blend.booster for model in self.fitted)
        except ValueError:
            return False

    def quality(self, week: int) -> Quality:
        return self.validation.quality(week)

    def policy(
        self,
        week: int | None = None,
        *,
        share: float | None = None,
        threshold: float | None = None,
        recall: float | None = None,
    ) -> Policy:
        """What flagging by one of these would have done, lost patients aside. With none: the best balanced accuracy."""
        if sum(choice is not None for choice in (share, threshold, recall)) > 1:
            raise InputError("Give only one of share, threshold and recall.")
        tradeoff = self.validation.tradeoff(week)
        if share is not None:
            return tradeoff.for_share(share)
        if recall is not None:
            return tradeoff.for_recall(recall)
        return tradeoff.most_accurate() if threshold is None else tradeoff.at(threshold)

    def explain(self, cohort: Cohort, patient_id: str, day: int | None = None) -> Explanation:
        """The patient's risk on that day, by default the export day, and what it rests on."""
        patient = np.array([cohort.position(patient_id)])
        observed = cohort.patients.observed.iloc[patient[0]]
        if day is None and cohort.patients.status.iloc[patient[0]] != "active":
            raise InputError(f"Patient '{patient_id}' is not active. Say which day of their programme to explain.")
        moments = Moments(patient, np.array([observed if day is None else day], dtype=int))
        if moments.day[0] < 0 or moments.day[0] > observed:
            raise InputError(f"Patient '{patient_id}' has not been observed on day {day}.")
        if why_not := self.why_no_risk(cohort, moments)[0]:
            raise InputError(f"Patient '{patient_id}' has no {self.outcome} risk on day {moments.day[0]}: {why_not}.")
        writing = read_writing(cohort.up_to(patient, np.array([np.inf])))
        return self.explain_all(cohort, writing, moments).of(patient_id, self.topics)

    def why_no_risk(self, cohort: Cohort, moments: Moments) -> np.ndarray:
        """A few words per moment, or "" where a risk is shown."""
        patients, weeks = cohort.patients.iloc[moments.patient], moments.day // 7
        untrusted = [week for week in np.unique(weeks) if self.quality(week).verdict == "none"]
        causes = {
            "past the end of the programme": moments.day >= np.fmin(patients.last_day, patients.end_day),
            "being measured now": moments.day >= cohort.outcomes[self.outcome].measured_day.iloc[moments.patient],
            "already decided": ~is_open(cohort, self.outcome, moments),
            "cannot be estimated while lost": is_lost(cohort, moments) & (self.outcome == "failure"),
            "not predictable this week": np.isin(weeks, untrusted),
        }
        return np.select([np.asarray(applies) for applies in causes.values()], list(causes), "")

    def risks(self, cohort: Cohort, writing: Writing, moments: Moments) -> np.ndarray:
        """The model's answer for each moment, whether or not it is fit to be shown."""
        return self.risks_explained(cohort, writing, moments, np.zeros(0, int))[0]

    def risks_explained(
        self, cohort: Cohort, writing: Writing, moments: Moments, asked: np.ndarray
    ) -> tuple[np.ndarray, Explanations | None]:
        """`risks` and, from the same pass over the features, the explanations of the moments at the `asked` places."""
        risk, kept = np.zeros(len(moments)), np.zeros((len(asked), len(self.recipe.features)), np.float32)
        for batch in moments.batches(BATCH_MOMENTS) if len(moments) else ():
            some, places = moments[batch], np.flatnonzero(batch)
            values = self.recipe.values(cohort, writing, some)
            kept[batch[asked]] = values[places.searchsorted(asked[batch[asked]])]
            rows = self.recipe.rows(cohort, some, values)
            for model, chosen in self._models_for(cohort, some):
                risk[places[chosen]] = expit(model.log_odds(rows[chosen]))
        return risk, self._explained(cohort, moments[asked], kept) if len(asked) else None

    def explain_all(self, cohort: Cohort, writing: Writing, moments: Moments) -> Explanations:
        return self._explained(cohort, moments, self.recipe.values(cohort, writing, moments))

    def _explained(self, cohort: Cohort, moments: Moments, values: np.ndarray) -> Explanations:
        features, rows = self.recipe.features, self.recipe.rows(cohort, moments, values)
        log_odds, shap_values = np.zeros(len(moments)), np.zeros(values.shape)
        for model, chosen in self._models_for(cohort, moments):
            log_odds[chosen] = model.log_odds(rows[chosen])
            shap_values[chosen] = model.shap_values(rows[chosen], self.reference)
        risk, usual_rate = expit(log_odds), np.interp(rows.day, self.usual_rates.index, self.usual_rates)
        # A lost patient is calibrated on a line of their own, and only their silence puts them there.
        for column in (column for column, feature in enumerate(features) if feature.name == SILENCE):
            shap_values[:, column] += rows.lost * (log_odds - logit(usual_rate) - shap_values.sum(axis=1))
        used = np.flatnonzero(shap_values.any(axis=0))
        cases = {"day": moments.day, "risk": risk, "usual_rate": usual_rate}
        return Explanations(
            features=tuple(features[column] for column in used),
            cases=pd.DataFrame(cases, index=cohort.patients.index[moments.patient]),
            effects=as_probability(shap_values[:, used], risk, usual_rate),
            values=values[:, used],
            usual=self.recipe.usual(cohort, moments)[:, used],
            stands_out=np.abs(np.hstack([rows.core, *rows.text])[:, used]) >= _STANDS_OUT,
        )

    def _models_for(self, cohort: Cohort, moments: Moments) -> Iterator[tuple[Calibrated, np.ndarray]]:
        fold = self.folds.reindex(cohort.patients.index, fill_value=EVERYONE).to_numpy()[moments.patient]
        return ((self.fitted[number], fold == number) for number in np.unique(fold))
