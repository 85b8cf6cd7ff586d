"""The dashboard's estimator: a logistic regression and boosted trees mixed in log-odds, with text on top."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from coachlight.learning.calibration import hats
from coachlight.learning.logistic import UNPENALISED, fit_logistic
from coachlight.learning.metrics import expit

if TYPE_CHECKING:
    from xgboost import Booster

_TEXT_RIDGE = 1.0
_TREES = {"objective": "binary:logistic", "max_depth": 3, "eta": 0.12, "colsample_bytree": 0.5, "max_bin": 48}
_ROUNDS = 70


@dataclass(frozen=True)
class Rows:
    """Snapshots of patients as standard scores."""

    core: np.ndarray
    text: tuple[np.ndarray, ...]
    """A matrix per block of text features."""
    day: np.ndarray
    lost: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Rows":
        return Rows(self.core[chosen], tuple(block[chosen] for block in self.text), self.day[chosen], self.lost[chosen])

    def for_trees(self) -> np.ndarray:
        # Questionnaires come weekly, so the weekday of the programme tells how fresh they are.
        return np.column_stack([self.core, self.day, self.day % 7]).astype(np.float32)


@dataclass(frozen=True)
class Blend:
    knots: np.ndarray
    intercepts: np.ndarray
    coefficients: np.ndarray
    """Two rows: in the middle of the programme, and their drift from its first day to its last."""
    trees: bytes
    text: tuple[np.ndarray, ...]
    """Per block, coefficients for what the others leave unexplained. How far they count is decided out of fold."""

    @classmethod
    def fit(
        cls, rows: Rows, label: np.ndarray, knots: np.ndarray, subjects: np.ndarray, rows_per_patient: float
    ) -> "Blend":
        """`subjects` numbers the core features, alike for those that are shrunk together."""
        import xgboost

        drifting = [rows.core * _progress(rows.day, knots)] if len(knots) > 1 else []
        design = np.hstack([hats(rows.day, knots), rows.core, *drifting], dtype=np.float32)
        groups = np.append(np.full(len(knots), UNPENALISED), np.tile(subjects, 1 + len(drifting)))
        weights = fit_logistic(design, label, groups, rows_per_patient)
        coefficients = np.zeros((2, rows.core.shape[1]))
        coefficients.flat[: len(weights) - len(knots)] = weights[len(knots) :]

        cautious = {"min_child_weight": 4 * rows_per_patient, "lambda": 20 * rows_per_patient, "nthread": 1}
        matrix = xgboost.QuantileDMatrix(rows.for_trees(), label, max_bin=_TREES["max_bin"], nthread=1)
        booster = xgboost.train(_TREES | cautious, matrix, _ROUNDS)

        left_over = (label - expit(design @ weights)).astype(np.float32)
        text = tuple(_ridge(block, left_over) for block in rows.text)
        return cls(knots, weights[: len(knots)], coefficients, bytes(booster.save_raw()), text)

    @cached_property
    def booster(self) -> "Booster":
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.trees))

    def parts(self, rows: Rows) -> np.ndarray:
        """The log-odds of the regression and of the trees, then what each text block would add."""
        linear = np.interp(rows.day, self.knots, self.intercepts) + self._linear(rows).sum(axis=1)
        trees = self.booster.inplace_predict(rows.for_trees(), predict_type="margin")
        text = [np.einsum("ij,j->i", block, own) for block, own in zip(rows.text, self.text, strict=True)]
        return np.column_stack([linear, trees, *text])

    def shap_values(self, rows: Rows, weights: np.ndarray) -> np.ndarray:
        """Log-odds per feature, the core ones first and then each block's. The day's own share is left out."""
        import xgboost

        # What shap's TreeExplainer gives, without the half second that importing it takes.
        trees = self.booster.predict(xgboost.DMatrix(rows.for_trees(), nthread=1), pred_contribs=True)
        text = [weight * own * block for weight, own, block in zip(weights[2:], self.text, rows.text, strict=True)]
        return np.hstack([weights[0] * self._linear(rows) + weights[1] * trees[:, : rows.core.shape[1]], *text])

    def _linear(self, rows: Rows) -> np.ndarray:
        return rows.core * (self.coefficients[0] + self.coefficients[1] * _progress(rows.day, self.knots))


def _progress(day: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return (np.clip(day / max(knots[-1], 1), 0, 1) - 0.5).astype(np.float32)[:, None]


def _ridge(block: np.ndarray, target: np.ndarray) -> np.ndarray:
    gram = (block.T @ block).astype(float) / len(block) + _TEXT_RIDGE * np.eye(block.shape[1])
    return np.linalg.solve(gram, (block.T @ target) / len(block))
