"""Every feature at one or two times, with the same words and topics at both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.features.content import Content
from coachlight.features.family import tabulate
from coachlight.features.feature import Columns, Feature, name_topics
from coachlight.features.timeline import Moments
from coachlight.features.writing import Writing, measure_writing
from coachlight.progress import Progress
from coachlight.studies.correlations.settings import CorrelationsSettings
from coachlight.studies.measuring import core_families
from coachlight.studies.population import Cases
from coachlight.text.measure import FAMILIES
from coachlight.text.topics import Topics
from coachlight.text.vocabulary import Vocabulary

_WORDS_AT_ONCE = 200


@dataclass(frozen=True)
class Candidates:
    about: pd.DataFrame
    """A row per feature: feature, label, family, kind, evidence and, for a word, word and stem."""
    values: list[np.ndarray]
    """For each time, cases by features."""
    topics: pd.DataFrame


def measure_candidates(times: Sequence[Cases], settings: CorrelationsSettings, progress: Progress) -> Candidates:
    writings = []
    for number, cases in enumerate(times):
        progress(0.6 * number / len(times), "Measuring the texts")
        writings.append(measure_writing(cases.cohort, FAMILIES))
    progress(0.6, "Finding words and topics")
    fullest = int(np.argmax([len(writing.rows) for writing in writings]))
    content = Content.fit(writings[fullest], topics=0, words=0)
    vocabulary = content.vocabulary
    counts, languages = vocabulary.counts(writings[fullest].stems.tolist()), writings[fullest].rows.language.tolist()
    topics = Topics.fit(counts, vocabulary, settings.topics, settings.seed, languages=languages)
    words = _Words(content, min(settings.words, len(vocabulary.stems)), settings.word_counts)
    families = [*core_families(times[fullest], writings[fullest]), replace(content, topics=topics), words]
    tables = []
    for number, (cases, writing) in enumerate(zip(times, writings, strict=True)):
        progress(0.7 + 0.3 * number / len(times), "Taking averages and trends")
        tables.append(tabulate(families, cases.cohort, writing, cases.moments))

    features, numbers = tables[fullest].features, range(topics.number)
    names = [", ".join(topics.words(topic, 4)) for topic in numbers]
    stems = dict(zip(vocabulary.words, vocabulary.stems, strict=True))
    return Candidates(
        pd.DataFrame([_about(feature, names, stems) for feature in features]),
        [table.select(features) for table in tables],
        pd.DataFrame(
            {"topic": [topic + 1 for topic in numbers], "words": [", ".join(topics.words(topic)) for topic in numbers]}
        ),
    )


@dataclass(frozen=True)
class _Words:
    """The word features of `Content`, a few at a time: texts by thousands of words would not fit into memory."""

    content: Content
    number: int
    as_counts: bool

    def transform(self, cohort: Cohort, writing: Writing, moments: Moments) -> Columns:
        # A word's share of a text that is taken to be one word long is its count.
        measures = writing.measures.assign(words=1.0) if self.as_counts else writing.measures
        vocabulary = self.content.vocabulary
        for start in range(0, self.number, _WORDS_AT_ONCE):
            part = slice(start, min(start + _WORDS_AT_ONCE, self.number))
            few = Vocabulary(vocabulary.stems[part], vocabulary.words[part])
            alone = replace(self.content, measures=(), vocabulary=few, words=len(few.stems))
            yield from alone.transform(cohort, replace(writing, measures=measures, themes={}), moments)


def _about(feature: Feature, topic_names: list[str], stems: dict[str, str]) -> dict[str, str | None]:
    source, _, thing = feature.evidence.partition(":")
    word = thing if source == "word" else None
    return {
        "feature": feature.name,
        "label": name_topics(feature.label, topic_names),
        "family": "Words" if word else "Word categories" if feature.group == "Word usage" else feature.group,
        "kind": "trend" if feature.is_trend or feature.unit == "change" else "average",
        "evidence": feature.evidence or None,
        "word": word,
        "stem": stems[word] if word else None,
    }
