"""One language's phrases for the activities: those that ship with Coachlight, under those that coders agreed on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coachlight.mood.categories import CATEGORIES, NO_CATEGORY
from coachlight.text.categories import Categories
from coachlight.text.language import Language, read_entries
from coachlight.text.phrases import Matches, Phrases
from coachlight.text.tokens import Tokens
from coachlight.text.words import function_words, lemma

LANGUAGES_FOLDER = Path(__file__).parent / "languages"
_DENIALS = ("denies", "denied", "shields", "passes", "restores")
_PERSONS = ("others", "owners", "writer", "joins", "leads", "names")
_SENSES = (*CATEGORIES, *(f"{name}?" for name in CATEGORIES), NO_CATEGORY)
_SUPPORTS = tuple(f"{name}+" for name in CATEGORIES)
LABELS = (*_SENSES, *_SUPPORTS, *_DENIALS, *_PERSONS)
_SUPPORT_REACH = 6  # in tokens, and never beyond the sentence


class Mentions(NamedTuple):
    places: Matches
    categories: np.ndarray  # mentions by categories
    listed: np.ndarray  # the tokens of these, and of what only looked like an activity


class PhraseList:
    def __init__(self, language: Language, coded: Mapping[str, str | None], shipped: bool) -> None:
        senses = _bits(language, _SENSES) if shipped else {}
        if coded:
            senses = {each: bits for each, bits in senses.items() if not {each, _lemmas(each, language)} & coded.keys()}
        for phrase, category in coded.items():
            # A disputed word must not come back as part of a prefix. A disputed pair leaves its words as they were.
            if category or " " not in phrase:
                senses[phrase] = 1 << _SENSES.index(category or NO_CATEGORY)
        self._phrases = Phrases({phrase: bits for phrase, bits in senses.items() if not phrase.endswith("*")})
        self._word_parts = Categories({name: _words(senses, place) for place, name in enumerate(_SENSES)})
        self._supports, self._denials = Phrases(_bits(language, _SUPPORTS)), Phrases(_bits(language, _DENIALS))
        persons = _bits(language, _PERSONS)
        self._persons = {name: _words(persons, place) for place, name in enumerate(_PERSONS)}
        self._before_names = self._persons["names"] if shipped else []

    def find(self, tokens: Tokens) -> Mentions:
        """The longest phrase wins. A word in none may still match by its beginning, or as the end of a compound."""
        whole = self._phrases.find(tokens)
        bits, members = np.zeros(len(tokens.form), int), dict(self._word_parts.members(tokens))
        for place, name in enumerate(_SENSES):
            bits[members[name]] |= 1 << place
        bits[(bits == 0) & self._is_name(tokens)] = 1 << _SENSES.index("social")
        bits[members[NO_CATEGORY]] = 1 << _SENSES.index(NO_CATEGORY)
        bits[whole.covered()] = 0
        parts = np.flatnonzero(bits)
        found = Matches(*map(np.concatenate, zip(whole, (parts, np.ones_like(parts), bits[parts]), strict=True)))
        categories, weak = np.hsplit(_unpack(found.value, 2 * len(CATEGORIES)), 2)
        doubtful = np.flatnonzero(weak.any(axis=1))
        categories[doubtful] |= weak[doubtful] & self._supported(tokens, found.select(doubtful))
        counts = np.flatnonzero(categories.any(axis=1))
        return Mentions(found.select(counts), categories[counts], found.covered())

    def cues(self, tokens: Tokens) -> dict[str, np.ndarray]:
        """For each kind of cue, whether each token is part of one."""
        bits = _per_token(self._denials, tokens)
        denials = {name: bits & 1 << place > 0 for place, name in enumerate(_DENIALS)}
        return denials | {name: tokens.among(words) for name, words in self._persons.items()}

    def _is_name(self, tokens: Tokens) -> np.ndarray:
        """The "Priya" of "with Priya"."""
        introduced = np.r_[False, tokens.among(self._before_names)[:-1] & (np.diff(tokens.text) == 0)]
        capitalised = tokens.spread(map(str.istitle, tokens.forms), bool) & tokens.is_word
        return introduced & capitalised & ~tokens.among(function_words(tokens.language))

    def _supported(self, tokens: Tokens, places: Matches) -> np.ndarray:
        """Places by categories: whether a word that speaks for it stands nearby."""
        supports, near = _per_token(self._supports, tokens), np.zeros(len(places.first), int)
        for step in range(1, _SUPPORT_REACH + 1):
            for wanted in (places.first - step, places.last + step):
                at = wanted.clip(0, len(supports) - 1)
                near |= supports[at] * ((at == wanted) & (tokens.sentence[at] == tokens.sentence[places.first]))
        return _unpack(near, len(CATEGORIES))


def phrase_list(language: Language, coded: Mapping[str, str | None] = {}, *, shipped: bool = True) -> PhraseList:
    """`coded` gives a phrase its category, or None where the coders disagree."""
    return _built(language, tuple(coded.items()), shipped)


@lru_cache(maxsize=16)  # a patient's page reads their diary on every click
def _built(language: Language, coded: tuple[tuple[str, str | None], ...], shipped: bool) -> PhraseList:
    return PhraseList(language, dict(coded), shipped)


def shipped_entries(language: Language) -> Iterator[tuple[str, str]]:
    """Each label with each phrase, "make/prepare lunch" being two. A language without a list has none."""
    path = LANGUAGES_FOLDER / language.code / "activities.txt"
    entries: Iterable[tuple[str, str]] = read_entries(path) if path.exists() else ()
    sets: dict[str, list[str]] = defaultdict(list)

    def choices(word: str) -> Iterator[str]:
        for choice in word.split("/"):
            name, sign, ending = choice.partition(">")
            yield from (member + ending for member in sets.get(name + sign, [name + sign]))

    for label, entry in entries:
        phrases = [" ".join(filter(None, words)) for words in product(*map(choices, entry.split()))]
        if label.startswith("<"):
            sets[label] += phrases
        else:
            yield from ((label, phrase) for phrase in phrases)


def _bits(language: Language, names: tuple[str, ...]) -> dict[str, int]:
    """The phrases under any of these labels, with a bit for each."""
    bits: dict[str, int] = defaultdict(int)
    for place, name in enumerate(names):
        for phrase in _by_label(language)[name]:
            bits[phrase] |= 1 << place
    return bits


@cache
def _by_label(language: Language) -> dict[str, list[str]]:
    phrases: dict[str, list[str]] = {name: [] for name in LABELS}
    for label, phrase in shipped_entries(language):
        for name in label.split():
            phrases[name].append(phrase)
    return phrases


def _words(bits: Mapping[str, int], place: int) -> list[str]:
    return [phrase for phrase, value in bits.items() if value & 1 << place and " " not in phrase]


def _lemmas(phrase: str, language: Language) -> str:
    return " ".join(lemma(word, language) for word in phrase.split())


def _per_token(phrases: Phrases, tokens: Tokens) -> np.ndarray:
    found, bits = phrases.find(tokens), np.zeros(len(tokens.form), int)
    bits[found.covered()] = np.repeat(found.value, found.length)
    return bits


def _unpack(bits: np.ndarray, count: int) -> np.ndarray:
    return (bits.astype(int)[:, None] >> np.arange(count)) & 1 == 1
