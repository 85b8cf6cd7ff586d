"""The cohort's frequent phrases, for researchers to assign."""

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.mood.activities import tokenise_entries
from coachlight.mood.categories import CATEGORIES
from coachlight.mood.diary import written_entries
from coachlight.mood.phrase_list import phrase_list
from coachlight.text.tokens import Tokens, tokenise

FEWEST_USES = 10
_COLUMNS = ["language", "phrase", "uses", "patients", "shipped"]


def frequent_phrases(cohort: Cohort, fewest_uses: int = FEWEST_USES) -> pd.DataFrame:
    """Lemmas and pairs of lemmas, most used first: language, phrase, uses, patients, and the `shipped` categories."""
    entries, tables = written_entries(cohort), []
    for rows, tokens in tokenise_entries(entries.text.tolist(), entries.language.tolist()):
        uses = _uses(tokens, entries.patient.to_numpy()[rows])
        table = uses.groupby("phrase").patient.agg(uses="size", patients="nunique").reset_index()
        table = table[table.uses >= fewest_uses]
        if len(table):
            shipped = _shipped_categories(tokenise(table.phrase.tolist(), tokens.language))
            tables.append(table.assign(language=tokens.language.code, shipped=shipped)[_COLUMNS])
    table = pd.concat(tables) if tables else pd.DataFrame(columns=_COLUMNS)
    return table.sort_values(["uses", "phrase"], ascending=[False, True], ignore_index=True)


def phrases_of_others(cohort: Cohort, patient_id: str) -> set[tuple[str, str]]:
    """Each language and phrase that anyone but this patient used, however seldom."""
    entries, used = written_entries(cohort), set[tuple[str, str]]()
    entries = entries[cohort.patients.index[entries.patient] != patient_id]
    for rows, tokens in tokenise_entries(entries.text.tolist(), entries.language.tolist()):
        phrases = _uses(tokens, entries.patient.to_numpy()[rows]).phrase.unique()
        used.update((tokens.language.code, phrase) for phrase in phrases)
    return used


def _uses(tokens: Tokens, patient: np.ndarray) -> pd.DataFrame:
    """No pair spans a sign or two entries, and stop words alone make no phrase."""
    written = tokens.among(tokens.language.negations)  # the lemma of "didn't" has lost its point
    words = np.where(written, *(np.array(each, dtype=object)[tokens.form] for each in (tokens.folded, tokens.lemmas)))
    telling = tokens.spread(map(bool, tokens.stems), bool)
    pair = tokens.is_word[:-1] & tokens.is_word[1:] & (np.diff(tokens.text) == 0) & (telling[:-1] | telling[1:])
    singles, firsts = np.flatnonzero(telling), np.flatnonzero(pair)
    phrases = np.r_[words[singles], words[firsts] + " " + words[firsts + 1]]
    return pd.DataFrame({"phrase": phrases, "patient": patient[tokens.text[np.r_[singles, firsts]]]})


def _shipped_categories(phrases: Tokens) -> list[str]:
    mentions = phrase_list(phrases.language).find(phrases)
    listed = np.zeros((len(phrases.texts), len(CATEGORIES)), bool)
    np.logical_or.at(listed, phrases.text[mentions.places.first], mentions.categories)
    return [", ".join(np.array(list(CATEGORIES))[row]) for row in listed]
