"""The features of a study's cases."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coachlight.features.activity import Activity
from coachlight.features.family import Family, FeatureTable, tabulate
from coachlight.features.intake import Intake
from coachlight.features.mailing import Mailing
from coachlight.features.symptoms import Symptoms
from coachlight.features.writing import Writing, measure_writing
from coachlight.studies.population import CannotStudy, Cases


def core_families(cases: Cases, writing: Writing) -> list[Family]:
    """Intake, questionnaires, activity and how much was written: all but what the texts say."""
    cohort = cases.cohort
    return [Intake.fit(cohort), Symptoms.fit(cohort), Activity.fit(cohort), Mailing.fit(writing)]


def core_features(cases: Cases) -> FeatureTable:
    """The kinds of feature that the pooling study uses, as far as they differ between the cases."""
    writing = measure_writing(cases.cohort, ("metadata", "stems"))
    table = tabulate(core_families(cases, writing), cases.cohort, writing, cases.moments)
    varies = pd.DataFrame(table.values).nunique().to_numpy() > 1
    if not varies.any():
        raise CannotStudy("Nothing that is known by then differs between the patients, so there is nothing to study.")
    return with_columns(table, varies & ~repeats(table.values))


def repeats(values: np.ndarray) -> np.ndarray:
    """The columns that equal an earlier one, or mirror an earlier yes or no, and so would count twice.

    >>> repeats(np.array([[1, 0, 3, 3], [0, 1, 5, 5.0]]))
    array([False,  True, False,  True])
    """

    def fingerprint(column: np.ndarray) -> int:
        known = column[~np.isnan(column)]
        is_yes_or_no = len(known) and np.isin(known, (0, 1)).all()
        return hash(np.nan_to_num(np.abs(column - known[0]) if is_yes_or_no else column, nan=np.inf).tobytes())

    return pd.Series(map(fingerprint, values.T)).duplicated().to_numpy()


def with_columns(table: FeatureTable, chosen: np.ndarray) -> FeatureTable:
    return FeatureTable(tuple(table.features[column] for column in np.flatnonzero(chosen)), table.values[:, chosen])


def with_rows(table: FeatureTable, chosen: np.ndarray) -> FeatureTable:
    return replace(table, values=table.values[chosen])
