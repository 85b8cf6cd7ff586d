"""What is known at the start: baseline variables, the programme and the season."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.features.feature import Columns, Feature, quoted
from coachlight.features.timeline import Moments
from coachlight.features.writing import Writing

_PATIENTS_PER_LEVEL, _LEVELS = 10, 30
_SEASONS = ("December to February", "March to May", "June to August", "September to November")
_feature = partial(Feature, group="Intake", at_intake=True)


@dataclass(frozen=True)
class Intake:
    levels: dict[str, tuple[str, ...] | None]
    """Per baseline column its common levels, or None for a number."""
    programmes: tuple[str, ...]
    answers: tuple[str, ...]

    @classmethod
    def fit(cls, cohort: Cohort, without: Collection[str] = ()) -> "Intake":
        levels = {
            name: None if pd.api.types.is_numeric_dtype(values) else _common(values)
            for name, values in cohort.baseline.items()
            if name not in without
        }
        return cls(levels, tuple(sorted(set(cohort.patients.programme) - {""})), yes_or_no_columns(cohort.baseline))

    def transform(self, cohort: Cohort, writing: Writing, moments: Moments) -> Columns:
        for feature, values in self._per_patient(cohort):
            yield feature, np.asarray(values, dtype=float)[moments.patient]

    def _per_patient(self, cohort: Cohort) -> Columns:
        baseline = cohort.baseline.reindex(columns=list(self.levels))
        for name, levels in self.levels.items():
            values, label = baseline[name], name[:1].upper() + name[1:].replace("_", " ")
            about = partial(_feature, subject=f"intake {name}")
            if levels is None:
                is_answer = name in self.answers and values.dropna().isin([0, 1]).all()
                said = f"{label}: {{value}}" + " (others: {usual})" * (not is_answer)
                feature = about(name, label=label, above=said, below=said, unit="answer" if is_answer else "number")
                yield feature, pd.to_numeric(values, errors="coerce")
            for level in levels or ():
                is_level = f"{label}: {level.replace('_', ' ')}"
                is_not = (
                    f"{label}: {levels[levels[0] == level].replace('_', ' ')}"
                    if levels and values.nunique() == len(levels) == 2
                    else f"{label} is something other than {quoted(level)}"
                )
                chosen = (values.astype("str") == level).where(values.notna())
                yield about(f"{name}={level}", label=is_level, above=is_level, below=is_not), chosen
            absent = f"{label} was not given"
            yield about(f"{name}_missing", label=absent, above=absent, below=f"{label} was given"), values.isna()
        for name in self.programmes:
            inside, outside = f"In the {quoted(name)} programme", f"Not in the {quoted(name)} programme"
            feature = _feature(f"programme={name}", label=inside, above=inside, below=outside, subject="programme")
            yield feature, cohort.patients.programme == name
        season = cohort.patients.start_date.dt.month % 12 // 3
        for number, months in enumerate(_SEASONS):
            then, other = f"Started in {months}", f"Did not start in {months}"
            feature = _feature(f"start_season_{number + 1}", label=then, above=then, below=other, subject="season")
            yield feature, (season == number).where(season.notna())


def yes_or_no_columns(baseline: pd.DataFrame) -> tuple[str, ...]:
    """
    >>> yes_or_no_columns(pd.DataFrame({"medication": [0, 1, None], "children": [0, 1, 2]}))
    ('medication',)
    """
    return tuple(name for name, values in baseline.select_dtypes("number").items() if set(values.dropna()) == {0, 1})


def _common(values: pd.Series) -> tuple[str, ...]:
    counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return tuple(counts[counts >= _PATIENTS_PER_LEVEL].index[:_LEVELS])
