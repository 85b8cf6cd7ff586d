"""From the usual rate to one patient's risk, in steps that add up to it exactly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from coachlight.features.feature import Feature, name_topics
from coachlight.learning.metrics import logit

EVERYTHING_ELSE = "Everything else"
_REASONS = 3
# These stay in the waterfall, but give a coach nothing to talk about.
_BACKGROUND = {"programme", "season", "weekdays", "time of day"}
_WORTH_SAYING = 0.002


@dataclass(frozen=True)
class Step:
    label: str
    effect: float
    """What it adds to the probability."""
    evidence: str = ""


@dataclass(frozen=True)
class Explanation:
    """What the model used, which need not be what causes the outcome."""

    patient_id: str
    day: int
    risk: float
    usual_rate: float
    """Among finished patients who still took part at that time."""
    by_feature: tuple[Step, ...]
    by_group: tuple[Step, ...]
    main: tuple[Step, ...]
    """The strongest subjects that push the way this risk lies from the usual rate."""

    @property
    def reasons(self) -> list[str]:
        return _as_reasons(self.main)


@dataclass(frozen=True)
class Explanations:
    """Many patients' explanations as arrays, which are put into words only when asked for."""

    features: tuple[Feature, ...]
    cases: pd.DataFrame
    """By patient_id: day, risk, usual_rate."""
    effects: np.ndarray
    values: np.ndarray
    usual: np.ndarray
    stands_out: np.ndarray
    """A value that is missing or much like everyone's makes a poor reason, even where the model used it."""

    def of(self, patient_id: str, topics: Sequence[str] = (), steps: int = 10) -> Explanation:
        row = self.cases.index.get_loc(patient_id)
        day, risk, usual_rate = (self.cases[name].iloc[row] for name in ("day", "risk", "usual_rate"))
        strongest, total = self._strongest(row), risk - usual_rate
        groups: dict[str, float] = defaultdict(float)
        for column, effect in strongest.items():
            groups[self.features[column].group] += effect
        by_group = [Step(group, effect) for group, effect in sorted(groups.items(), key=lambda item: -abs(item[1]))]
        by_feature = [self._step(row, column, strongest[column], topics) for column in list(strongest)[:steps]]
        return Explanation(
            patient_id,
            int(day),
            risk,
            usual_rate,
            _completed(by_feature, total),
            _completed(by_group, total),
            self._main(row, topics),
        )

    def reasons(self, patient_id: str, topics: Sequence[str] = ()) -> list[str]:
        """Those of `of`, without the cost of its waterfalls."""
        return _as_reasons(self._main(self.cases.index.get_loc(patient_id), topics))

    @cached_property
    def _ways(self) -> np.ndarray:
        return np.where(self.cases.risk >= self.cases.usual_rate, 1, -1)

    def _strongest(self, row: int) -> dict[int, float]:
        """The effects by column, the largest first."""
        effects = self.effects[row]
        columns = np.argsort(-np.abs(effects), kind="stable")[: np.count_nonzero(effects)]
        return dict(zip(columns.tolist(), effects[columns].tolist(), strict=True))

    def _main(self, row: int, topics: Sequence[str]) -> tuple[Step, ...]:
        way, stands_out = int(self._ways[row]), self.stands_out[row].tolist()
        totals: dict[str, float] = defaultdict(float)
        to_tell: dict[str, int] = {}
        for column, effect in self._strongest(row).items():
            feature = self.features[column]
            totals[subject := feature.subject or feature.name] += effect
            if way * effect > 0 and stands_out[column] and feature.subject not in _BACKGROUND:
                to_tell.setdefault(subject, column)
        worth = [subject for subject in totals if subject in to_tell and way * totals[subject] >= _WORTH_SAYING]
        main = sorted(worth, key=lambda subject: -way * totals[subject])[:_REASONS]
        return tuple(self._step(row, to_tell[subject], totals[subject], topics) for subject in main)

    def _step(self, row: int, column: int, effect: float, topics: Sequence[str]) -> Step:
        feature = self.features[column]
        said = feature.say(float(self.values[row, column]), float(self.usual[row, column]))
        return Step(name_topics(said, topics), effect, feature.evidence)


def _as_reasons(main: Sequence[Step]) -> list[str]:
    said = [step.label if step.effect > 0 else f"In their favour: {step.label}" for step in main]
    return said or ["No single thing stands out"]


def _completed(steps: list[Step], total: float) -> tuple[Step, ...]:
    return (*steps, Step(EVERYTHING_ELSE, total - sum(step.effect for step in steps)))


def as_probability(log_odds: np.ndarray, risk: np.ndarray, usual_rate: np.ndarray) -> np.ndarray:
    """Scale SHAP values by the mean slope between the usual rate and the risk, so that their order plays no part."""
    distance = logit(risk) - logit(usual_rate)
    slope = np.divide(risk - usual_rate, distance, out=risk * (1 - risk), where=np.abs(distance) > 1e-6)
    return (log_odds * slope[:, None]).astype(np.float32)
