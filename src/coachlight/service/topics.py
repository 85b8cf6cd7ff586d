"""The cohort's topics, and any word across it. Nothing here names a patient."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coachlight.cohort.settings import OUTCOMES, Outcome
from coachlight.errors import AccessDenied
from coachlight.features.bands import ENOUGH_PATIENTS, week_of
from coachlight.service.desk import Desk
from coachlight.service.remembering import remembered
from coachlight.service.results import Results
from coachlight.service.topic_names import given_names, topic_names, unplaced_names
from coachlight.service.writing.norms import EVERYONE
from coachlight.text.evidence import Passage, passages
from coachlight.text.index import Query
from coachlight.workspace.members import RESEARCHERS

_GROUPS = {
    EVERYONE: "Everyone",
    "dropout 0": "Completed",
    "dropout 1": "Left early",
    "failure 0": "Got better",
    "failure 1": "Did not get well enough",
}
_WORDS_SHOWN, _WORDS_MARKED = 10, 30
_TYPICAL, _TEXTS_TRIED = 5, 15
_FORMS_SHOWN = 8


@dataclass(frozen=True)
class TopicList:
    model: str
    table: pd.DataFrame
    """By topic: name, given (the name that someone gave it, or ""), words, share and coherence."""
    unplaced_names: list[str]
    outcomes: tuple[Outcome, ...]
    """Those that enough finished writers have had, either way."""


@dataclass(frozen=True)
class Excerpt:
    heading: str
    passage: Passage


@dataclass(frozen=True)
class WordUse:
    uses: int
    patients: int
    writers: int
    forms: list[str]
    """How a single word was written. Only for those who may read passages."""
    weekly: pd.Series
    """Uses per 100 words."""
    texts: np.ndarray
    """Every writer's first use, then every second one, and so on."""
    phrase: list[frozenset[str]]


def topic_list(desk: Desk) -> TopicList:
    results = desk.results(*RESEARCHERS)
    topics, totals, given = results.topics, results.writing_norms.topic_totals, given_names(desk, results)
    numbers = range(topics.number)
    table = pd.DataFrame(
        {
            "name": topic_names(desk, results),
            "given": [given.get(topic, "") for topic in numbers],
            "words": [", ".join(topics.words(topic, _WORDS_SHOWN)) for topic in numbers],
            "share": totals[totals.group == EVERYONE].set_index("topic").share.reindex(numbers),
            "coherence": topics.coherence,
        }
    )
    outcomes = tuple(outcome for outcome in OUTCOMES if {f"{outcome} 0", f"{outcome} 1"} <= set(totals.group))
    return TopicList(results.model.id, table, unplaced_names(desk, results), outcomes)


def shares_by_week(desk: Desk, topic: int, outcome: Outcome | None) -> pd.DataFrame:
    """group, week, patients, share, low and high: for everyone, or for the two ends of an outcome."""
    weeks = desk.results(*RESEARCHERS).writing_norms.topic_weeks
    return _of_groups(weeks[weeks.topic == topic], outcome)


def shares_by_outcome(desk: Desk, outcome: Outcome) -> pd.DataFrame:
    """group, topic, patients, share, low and high."""
    return _of_groups(desk.results(*RESEARCHERS).writing_norms.topic_totals, outcome)


def _of_groups(table: pd.DataFrame, outcome: Outcome | None) -> pd.DataFrame:
    chosen = table[table.group.str.startswith(outcome or EVERYONE)]
    return chosen.assign(group=chosen.group.map(_GROUPS))


def topic_query(results: Results, topic: int) -> Query:
    """The words that are marked for a topic."""
    stems = [results.vocabulary.stems[column] for column in results.topics.ranking[topic, :_WORDS_MARKED]]
    return results.writing_norms.index.any_of(stems)


def typical_passages(desk: Desk, topic: int) -> list[Excerpt]:
    """From the texts that are most about the topic, each by another patient: the sentence with most of its words."""
    results = for_reading(desk, f"topic {topic + 1}")
    norms, found = results.writing_norms, dict[str, Excerpt]()
    texts = norms.typical[topic][results.topic_shares[norms.typical[topic], topic] > 0]
    phrase = norms.index.spellings(topic_query(results, topic))
    for _, row in results.writing.rows.iloc[texts].drop_duplicates("patient").head(_TEXTS_TRIED).iterrows():
        new = [each for each in passages(row.text, row.language, phrase=phrase) if each.text not in found]
        if new and len(found) < _TYPICAL:
            best = max(new, key=lambda sentence: len(sentence.marks))
            found[best.text] = Excerpt(heading(row), best)
    return list(found.values())


def search(desk: Desk, asked: str) -> WordUse | None:
    """None if nobody wrote it. Without the right to passages also if few did, since a rare word can identify."""
    return _search(desk.results(*RESEARCHERS), asked, desk.may_read_passages)


@remembered
def _search(results: Results, asked: str, may_read: bool) -> WordUse | None:
    norms, patient = results.writing_norms, results.writing.rows.patient.to_numpy()
    languages = norms.languages.index.tolist()
    if not languages:
        return None
    query = norms.index.query(asked, languages)
    uses = norms.index.count(query)
    texts = np.flatnonzero(uses)
    turn = pd.Series(texts).groupby(patient[texts]).cumcount().to_numpy()
    patients = np.count_nonzero(turn == 0)
    if patients < (1 if may_read else ENOUGH_PATIENTS):
        return None
    forms = norms.index.forms[query[0]].sort_values("uses", ascending=False, kind="stable").drop_duplicates("folded")
    # Shuffled, because the cohort's order would tell whose text is whose.
    order = np.lexsort((np.random.default_rng(0).random(len(texts)), turn))
    return WordUse(
        uses=int(uses.sum()),
        patients=int(patients),
        writers=int(norms.languages.patients.sum()),
        forms=forms.written.head(_FORMS_SHOWN).tolist() if may_read and len(query) == 1 else [],
        weekly=100 * norms.weekly_rate(uses, forms.language.unique().tolist()),
        texts=texts[order],
        phrase=norms.index.spellings(query) if may_read else [],
    )


def in_context(desk: Desk, use: WordUse, places: Sequence[int]) -> list[Excerpt]:
    """The first sentence with the word from some of the texts that have it."""
    rows = for_reading(desk, "word search").writing.rows.iloc[use.texts[list(places)]]
    return [
        Excerpt(heading(row), passage)
        for _, row in rows.iterrows()
        for passage in passages(row.text, row.language, phrase=use.phrase)[:1]
    ]


def for_reading(desk: Desk, what: str) -> Results:
    results = desk.results(*RESEARCHERS)
    if not desk.may_read_passages:
        raise AccessDenied("You have not been granted patients' own words. A programme lead can grant them.")
    desk.record("view passages", detail=what)
    return results


def heading(row: pd.Series) -> str:
    return f"{row.kind.title()} · week {week_of(pd.Series([row.day])).iloc[0]}"
