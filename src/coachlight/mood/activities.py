"""The first step: free text, sentence by sentence, to the eight kinds of activity."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from coachlight.mood.categories import CATEGORIES
from coachlight.mood.coding import Coding
from coachlight.mood.denial import denied, someone_elses
from coachlight.mood.phrase_list import LANGUAGES_FOLDER, phrase_list
from coachlight.mood.second_step import Learner, Sentence
from coachlight.text.cleaning import clean
from coachlight.text.language import group_by_language
from coachlight.text.measure import VERSION
from coachlight.text.tokens import Tokens, tokenise

COUNTS = ["sentences", "assigned", "learned"]
_RULES = ("activities.py", "categories.py", "denial.py", "phrase_list.py")


def read_activities(
    texts: Sequence[str], languages: Sequence[str], coding: Coding | None = None, learner: Learner | None = None
) -> pd.DataFrame:
    """Per text, 0 or 1 for each category; then its `sentences`, those `assigned` by phrase, and those `learned`.

    >>> found = read_activities(["Didn't go for a run. Met a friend."], ["en"])
    >>> found[["exercise", "social", "sentences", "assigned"]].to_numpy().tolist()
    [[0, 1, 2, 1]]
    """
    coding = coding or Coding()
    totals = np.zeros((len(texts), len(CATEGORIES) + len(COUNTS)), int)
    for rows, tokens in tokenise_entries(texts, languages):
        phrases = phrase_list(tokens.language, coding.decisions(tokens.language.code), shipped=coding.shipped)
        mentions, cues = phrases.find(tokens), phrases.cues(tokens)
        labels = np.zeros((len(tokens.sentence_text), len(CATEGORIES)), bool)
        done = mentions.categories & ~denied(tokens, mentions, cues) & ~someone_elses(tokens, mentions, cues)
        np.logical_or.at(labels, tokens.sentence[mentions.places.first], done)
        assigned = labels.any(axis=1)
        if learner:
            sentences = _sentences(tokens, mentions.places.covered())
            # What a rule or the coders took out is settled, or the learner would put the run back in.
            settled = np.zeros(len(sentences), bool)
            settled[tokens.sentence[mentions.places.first]] = True
            if coding.shipped:
                settled[tokens.sentence[phrase_list(tokens.language).find(tokens).listed]] = True
            rest = np.flatnonzero(~settled)
            if len(rest) and assigned.any():
                known = [sentences[number] for number in np.flatnonzero(assigned)]
                labels[rest] = learner(known, labels[assigned], [sentences[number] for number in rest])
        counts = [tokens.per_sentence(tokens.is_word) > 0, assigned, labels.any(axis=1) & ~assigned]
        np.add.at(totals, rows[tokens.sentence_text], np.column_stack([labels, *counts]))
    table = pd.DataFrame(totals, columns=[*CATEGORIES, *COUNTS])
    return table.assign(**table[list(CATEGORIES)].clip(upper=1))


@cache
def rules_version() -> str:
    """Changes with the shipped lists, the code that applies them, and the text handling beneath."""
    paths = [*sorted(LANGUAGES_FOLDER.glob("*/*.txt")), *(Path(__file__).with_name(name) for name in _RULES)]
    return hashlib.sha256(b"".join([VERSION.encode(), *(path.read_bytes() for path in paths)])).hexdigest()


def tokenise_entries(texts: Sequence[str], languages: Sequence[str]) -> Iterator[tuple[np.ndarray, Tokens]]:
    """For each language that has any words, the positions of its texts and their tokens."""
    for language, rows in group_by_language(languages).items():
        tokens = tokenise([clean(texts[row], language).body for row in rows], language)
        if len(tokens.form):
            yield np.array(rows), tokens


def _sentences(tokens: Tokens, in_phrase: np.ndarray) -> list[Sentence]:
    lemmas = np.array(tokens.lemmas, dtype=object)[tokens.form]
    outside = tokens.is_word.copy()
    outside[in_phrase] = False
    each = np.split(np.arange(len(lemmas)), np.flatnonzero(np.diff(tokens.sentence)) + 1)
    return [Sentence(tuple(lemmas[at[tokens.is_word[at]]]), tuple(lemmas[at[outside[at]]])) for at in each]
