"""Measure only the texts that the workspace has not seen before."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from coachlight.cohort.cohort import Cohort
from coachlight.features.writing import Writing, measure_rows, measure_writing, written_texts
from coachlight.service.results import Results


@dataclass(frozen=True)
class Measured:
    writing: Writing
    known: np.ndarray
    """Per text, its row in the earlier results, or -1 if it was measured now."""


def measure_new(cohort: Cohort, earlier: Results | None) -> Measured:
    """`earlier` must have been measured on the same `Basis.text`."""
    if earlier is None or earlier.writing.rows.empty or (rows := written_texts(cohort)).empty:
        writing = measure_writing(cohort)
        return Measured(writing, np.full(len(writing.rows), -1))
    before = earlier.writing
    known = _places(rows.language + " " + rows.text, before.rows.language + " " + before.rows.text)
    is_new = known < 0
    parts = [before.word_measures.assign(stems=before.stems)]
    if is_new.any():
        parts.append(measure_rows(rows[is_new], cohort.word_lists))
    places = np.where(is_new, len(before.rows) + is_new.cumsum() - 1, known)
    return Measured(Writing.of(rows, pd.concat(parts).iloc[places]), known)


def _places(texts: pd.Series, among: pd.Series) -> np.ndarray:
    """Arrow looks them up without making a Python string of each."""
    return pc.index_in(pa.array(texts), pa.array(among)).fill_null(-1).to_numpy().astype(int)
