"""Everything patients wrote, each text with its language and its measures."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.progress import Progress, silently
from coachlight.text.meaning import Recall, read_meaning
from coachlight.text.patient_language import patient_languages


@dataclass(frozen=True)
class Writing:
    rows: pd.DataFrame
    """`Cohort.writing()` with each text's language."""
    measures: pd.DataFrame
    """A row of numbers per text."""
    stems: pd.Series
    themes: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    """Kept by `Content.themes`, so that both outcomes and the pages share one pass."""
    vectors: np.ndarray | None = None
    """A row per text from the sentence encoder, if one is set."""
    word_tone: np.ndarray | None = None
    """With an encoder, what the sentiment is by the word lists alone."""

    @classmethod
    def of(cls, rows: pd.DataFrame, measured: pd.DataFrame) -> "Writing":
        """From `written_texts` and a row of `measure_rows` for each."""
        measured = measured.reset_index(drop=True)
        return cls(rows, measured.drop(columns="stems"), measured["stems"])

    @property
    def word_measures(self) -> pd.DataFrame:
        """The measures as they are without an encoder."""
        return self.measures if self.word_tone is None else self.measures.assign(sentiment=self.word_tone)

    def __getitem__(self, chosen: np.ndarray) -> "Writing":
        parts = (
            part.iloc[np.flatnonzero(chosen)].reset_index(drop=True) for part in (self.rows, self.measures, self.stems)
        )
        themes = {key: (topics[chosen], words[chosen]) for key, (topics, words) in self.themes.items()}
        rows, measures, stems = parts
        vectors, word_tone = (None if part is None else part[chosen] for part in (self.vectors, self.word_tone))
        return Writing(rows, measures, stems, themes, vectors, word_tone)


def written_texts(cohort: Cohort) -> pd.DataFrame:
    rows = cohort.writing().fillna({"text": ""})
    languages = patient_languages(cohort, rows[["patient", "text"]])
    return rows.assign(language=languages.array.take(rows.patient.to_numpy()))


def measure_rows(rows: pd.DataFrame, word_lists: Mapping[str, str], families: Collection[str] = ()) -> pd.DataFrame:
    """By default all families but the parts of speech, which cost much and tell a coach little."""
    from coachlight.text.measure import QUICK_FAMILIES, measure

    return measure(rows.text.tolist(), rows.language.tolist(), word_lists, families=families or QUICK_FAMILIES)


def measure_writing(cohort: Cohort, families: Collection[str] = ()) -> Writing:
    rows = written_texts(cohort)
    if rows.empty:
        return Writing(rows, pd.DataFrame(), pd.Series(dtype="str"))
    return Writing.of(rows, measure_rows(rows, cohort.word_lists, families))


def with_meaning(
    writing: Writing, encoder: str | None, progress: Progress = silently, recall: Recall | None = None
) -> Writing:
    """With each text's vector, and a sentiment in which the encoder has a say."""
    if not encoder or writing.rows.empty:
        return writing
    rows, by_words = writing.rows, writing.measures.sentiment.to_numpy()
    vectors, tone = read_meaning(rows.text.tolist(), rows.language.tolist(), by_words, encoder, progress, recall)
    return replace(writing, measures=writing.measures.assign(sentiment=tone), vectors=vectors, word_tone=by_words)


def read_writing(cohort: Cohort, progress: Progress = silently, families: Collection[str] = ()) -> Writing:
    """As daily work reads it: measured, and encoded if the settings name an encoder. The studies only measure."""
    return with_meaning(measure_writing(cohort, families), cohort.settings.encoder, progress)
