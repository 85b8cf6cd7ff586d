"""Vocabulary, topics, TF-IDF and word vectors: fitted on a split's training patients, applied to all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from coachlight.errors import InputError
from coachlight.features.content import Content
from coachlight.features.feature import Columns, Feature, name_topics
from coachlight.features.writing import Writing, measure_writing
from coachlight.studies.compare.blocks import column
from coachlight.studies.compare.entries import Texts
from coachlight.studies.compare.settings import BLOCKS, CompareSettings
from coachlight.studies.population import Cases
from coachlight.text.measure import FAMILIES, QUICK_FAMILIES
from coachlight.text.sentences import Sentences, patient_documents
from coachlight.text.tfidf import Tfidf
from coachlight.text.topics import Topics
from coachlight.text.vectors import WordVectors
from coachlight.text.vocabulary import Vocabulary

FITTED_BLOCKS = ("averages", "trends", "lda", "tfidf", "word2vec", "fasttext")


@dataclass(frozen=True)
class Corpus:
    """The cases' texts, measured and split into words once for all folds."""

    cases: Cases
    settings: CompareSettings

    @cached_property
    def writing(self) -> Writing:
        cohort, families = self.cases.cohort, FAMILIES if self.settings.parts_of_speech else QUICK_FAMILIES
        return measure_writing(cohort.up_to(self.cases.moments.patient, self.cases.moments.day), families)

    @cached_property
    def author(self) -> np.ndarray:
        """Of each text, as a position among the cases."""
        position = np.zeros(len(self.cases.cohort), int)
        position[self.cases.moments.patient] = np.arange(len(self.cases))
        return position[self.writing.rows.patient]

    @cached_property
    def words(self) -> list[Sentences]:
        return self._documents(lemmas=False)

    @cached_property
    def lemmas(self) -> list[Sentences]:
        return self._documents(lemmas=True)

    @cached_property
    def texts(self) -> list[Texts]:
        rows = self.writing.rows
        texts: list[Texts] = [{} for _ in range(len(self.cases))]
        for (author, category), own in rows.text.groupby([self.author, rows.category.fillna(rows.kind)]):
            texts[author][category] = tuple(own)
        return texts

    @cached_property
    def languages(self) -> list[str]:
        spoken = dict(zip(self.author, self.writing.rows.language, strict=True))
        return [spoken.get(case, "") for case in range(len(self.cases))]

    def _documents(self, lemmas: bool) -> list[Sentences]:
        rows = self.writing.rows
        documents = patient_documents(rows.text.tolist(), rows.language.tolist(), self.author.tolist(), lemmas=lemmas)
        return [documents.get(case, []) for case in range(len(self.cases))]


@dataclass(frozen=True)
class Representations:
    corpus: Corpus
    train: np.ndarray

    def block(self, block: str, other_features: int = 0) -> Columns:
        """TF-IDF leaves room for the set's other features."""
        if block not in FITTED_BLOCKS or not self._is_training.any():
            return
        if block in ("averages", "trends"):
            yield from (pair for pair in self._content if pair[0].is_trend == (block == "trends"))
        elif block == "lda":
            yield from self._patients_topics()
        elif block == "tfidf":
            yield from self._tfidf(other_features)
        else:
            yield from self._mean_vectors(block)

    @cached_property
    def _is_training(self) -> np.ndarray:
        return np.isin(self.corpus.author, self.train)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        rows, stems = self.corpus.writing.rows[self._is_training], self.corpus.writing.stems[self._is_training]
        return Vocabulary.fit(stems.tolist(), rows.text.tolist(), rows.language.tolist(), rows.patient)

    @cached_property
    def _counts(self) -> sparse.csr_matrix:
        return self._vocabulary.counts(self.corpus.writing.stems.tolist())

    def _topics(self, counts: sparse.csr_matrix, languages: list[str]) -> Topics:
        settings = self.corpus.settings
        return Topics.fit(counts, self._vocabulary, settings.topics, settings.seed, languages=languages)

    @cached_property
    def _content(self) -> list[tuple[Feature, np.ndarray]]:
        """The e-mail study's measures of each message."""
        cases, settings, writing = self.corpus.cases, self.corpus.settings, self.corpus.writing
        measures = tuple(name for name in writing.measures if name not in ("words", "characters"))
        topics = self._topics(self._counts[self._is_training], writing.rows.language[self._is_training].tolist())
        content = Content(measures, self._vocabulary, topics, len(self._vocabulary.stems[: settings.words]))
        # A word's share of a text that counts as one word long is the word's count.
        measured = writing.measures.assign(words=1) if settings.word_counts else writing.measures
        names = [content.topic_name(topic) for topic in range(topics.number)]
        return [
            (replace(feature, label=name_topics(feature.label, names)), values)
            for feature, values in content.transform(
                cases.cohort, replace(writing, measures=measured, themes={}), cases.moments
            )
            if feature.name not in ("sentiment_recent", "concern_mean", "concern_trend")
        ]

    def _patients_topics(self) -> Columns:
        """The text-and-model study's topics, of all that a patient wrote as one document."""
        author = self.corpus.author
        places = (np.ones(len(author), np.float32), (author, np.arange(len(author))))
        counts = sparse.csr_matrix(places, shape=(len(self.corpus.cases), len(author))) @ self._counts
        topics = self._topics(counts[self.train], [self.corpus.languages[case] for case in self.train])
        for topic, shares in enumerate(topics.shares(counts).T):
            yield column(f"lda_{topic + 1}", "Topics", f"Topic “{', '.join(topics.words(topic, 3))}”, overall"), shares

    def _tfidf(self, other_features: int) -> Columns:
        documents = self.corpus.lemmas
        tfidf = Tfidf.fit([documents[case] for case in self.train], other_features)
        for term, values in zip(tfidf.terms, tfidf.transform(documents).astype(np.float32).T.toarray(), strict=True):
            yield column(f"tfidf_{term}", "TF-IDF", f"Term “{term}”"), values

    def _mean_vectors(self, block: str) -> Columns:
        documents, settings = self.corpus.words, self.corpus.settings
        try:
            vectors = WordVectors.fit(
                [documents[case] for case in self.train],
                method="fasttext" if block == "fasttext" else "word2vec",
                architecture=settings.vector_architecture,
                size=settings.vector_size,
                seed=settings.seed,
            )
        except InputError:  # too little text, which the study reports as an empty block
            return
        for number, values in enumerate(vectors.average(documents).T, 1):
            yield column(f"{block}_{number}", "Word vectors", f"{BLOCKS[block]} dimension {number}"), values
