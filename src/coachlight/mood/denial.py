"""Which mentions of an activity say that it did not happen, or not to the writer."""

import numpy as np

from coachlight.mood.categories import CATEGORIES, SHARED, UNDENIABLE, UNPLANNED
from coachlight.mood.phrase_list import Mentions
from coachlight.text.clauses import Clauses
from coachlight.text.negation import negations_and_contrasts
from coachlight.text.tokens import Tokens
from coachlight.text.words import function_words

_REACH_BACK, _REACH_AHEAD, _SHIELD_REACH, _ACTOR_REACH = 7, 3, 3, 10  # in words, and never beyond the clause


def denied(tokens: Tokens, mentions: Mentions, cues: dict[str, np.ndarray]) -> np.ndarray:
    """Mentions by categories: whether it is negated ("didn't run"), or only planned or left out ("skipped the gym")."""
    first, last = mentions.places.first, mentions.places.last
    in_mention = np.zeros(len(tokens.form), bool)
    in_mention[mentions.places.covered()] = True  # "can't stop thinking" holds a negation, and denies nothing
    is_negation, is_contrast = negations_and_contrasts(tokens)
    clauses = Clauses(tokens, is_contrast, in_mention)
    shields = cues["shields"] & ~in_mention
    is_negation &= ~(in_mention | shields | cues["denied"])

    def precedes(denier: np.ndarray) -> np.ndarray:
        """The negation of "didn't enjoy work" stops at "enjoy"."""
        return clauses.before(first, denier, _REACH_BACK) > clauses.before(first, shields, _REACH_BACK)

    # Where a negation may follow its verb ("tränade inte"). One that leads a noun ("ohne Pause") is about that noun.
    classes = function_words(tokens.language)
    trailing = is_negation & ~tokens.where(lambda word: classes.get(word) in ("preposition", "determiner"))
    negation = clauses.after(last, trailing, tokens.language.negation_after)
    negated_after = (negation >= 0) & (clauses.after(negation, shields, _SHIELD_REACH) < 0)
    unshielded = clauses.before(first, shields, _SHIELD_REACH - 1) < 0
    dropped_after = clauses.after(last, cues["denied"] & ~in_mention, _REACH_AHEAD) >= 0

    negated = precedes(is_negation) | (negated_after & unshielded)
    dropped = precedes(cues["denies"] & ~in_mention) | (dropped_after & unshielded)
    restores, places = cues["restores"].copy(), np.flatnonzero(cues["restores"])
    restores[places] = clauses.before(places, is_negation, _REACH_AHEAD) < 0
    restoring = tokens.first_in_sentence(restores)[first]  # "didn't want to run, but went anyway"
    stands = np.isinf(restoring) | (restoring < first)
    names = list(CATEGORIES)
    undone = np.where(np.isin(names, UNPLANNED), negated[:, None], ((negated | dropped) & stands)[:, None])
    return undone & ~np.isin(names, UNDENIABLE)


def someone_elses(tokens: Tokens, mentions: Mentions, cues: dict[str, np.ndarray]) -> np.ndarray:
    """Mentions by categories: whether it is another's ("my son swam", "his swim") and the writer has no part in it."""
    first, last, writer = mentions.places.first, mentions.places.last, cues["writer"]
    joined = np.r_[False, (writer & ~cues["leads"])[:-1]] & tokens.is_word  # "me and my son" is one clause
    joined[mentions.places.covered()] = True
    clauses = Clauses(tokens, negations_and_contrasts(tokens)[1], joined)

    # Only someone who opens the clause is its subject: not the son of "took my son swimming".
    subjects, people = cues["others"].copy(), np.flatnonzero(cues["others"])
    subjects[people] = clauses.before(people, tokens.is_word & ~cues["leads"], _ACTOR_REACH) < 0
    # Looking back from the mention's end also finds the writer inside it: "her cough kept me up".
    own = np.where(writer[last], last, clauses.before(last, writer, _ACTOR_REACH))
    acted = (clauses.before(first, subjects, _ACTOR_REACH) > own) & (
        clauses.after(last, cues["joins"], _REACH_AHEAD) < 0
    )

    is_function_word = tokens.among(function_words(tokens.language)) & ~cues["owners"]  # "met her at work"
    owned = clauses.before(first, cues["owners"], 2) > np.maximum(own, clauses.before(first, is_function_word, 2))
    return (acted | owned)[:, None] & ~np.isin(list(CATEGORIES), SHARED)
