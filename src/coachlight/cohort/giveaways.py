"""Baseline columns that cannot have been known at intake. A model that used them would look perfect and be useless."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import Cohort, per_patient
from coachlight.cohort.mapping import column_name
from coachlight.cohort.outcomes import modules_done
from coachlight.cohort.scores import baseline_scores
from coachlight.cohort.settings import OUTCOMES

# Names are kept in lower case, so the words of a camelCase name can only be found with no gap between them.
_UNITS, _DONE = "(module|session|lesson)s?", "(done|completed|finished|attended)"
_POST = re.compile(
    r"\bpost(?! ?(code|trauma|partum|natal|grad|secondary|menopaus|covid|operative)|(al|ure|ing|ed|s)\b)"
    r"|(?<!\be )post$|post ?(test|treatment|score)|change ?from ?baseline"
)
_AFTERWARDS = re.compile(
    r"\b(fu|eot|dropped|withdrawn|remitted)\b|\bfinal(?! ?(year|exam|grade))|final$|\bdischarge|outcome(?! ?quest)"
    r"|follow ?up|endpoint|drop(ped)? ?out|completer|(?<!first )responder|remission|end ?of ?(treatment|therapy)"
    rf"|{_UNITS} ?{_DONE}|{_DONE} ?{_UNITS}|^(date ?(of)? ?)?complet(ed|ion) ?(date|day|at|on|rate)?$"
    r"|last ?(login|seen|activ)"
)
_BEFOREHAND = re.compile(r"previous|prior(?!it)|past|earlier|\bpre|pre$|expect|baseline|intake|history|school")
_ENOUGH_ACTIVE, _ENOUGH_PER_CLASS = 20, 10
_SAME, _GAPS_TELL = 0.95, 0.85
# Correlations that nothing known at intake reaches: with later use, and with a last score beyond what the first tells.
_LIKE_USE, _LIKE_PROGRESS = 0.9, 0.8
_BY_CHANCE = 0.003


class _Fact(NamedTuple):
    """Something about finished patients that was not known at their start."""

    name: str
    values: np.ndarray
    bound: float
    at_start: np.ndarray | None = None


def find_giveaways(cohort: Cohort) -> dict[str, str]:
    """Column -> why it is left out. `allow_columns` in the settings lets one back in."""
    allowed = set(map(column_name, cohort.settings.allow_columns))
    columns = [name for name in cohort.baseline if name not in allowed]
    later = list(_later_facts(cohort)) if columns else []
    reasons = {name: _reason(cohort, name, later) for name in columns}
    return {name: reason for name, reason in reasons.items() if reason}


def _reason(cohort: Cohort, name: str, later: list[_Fact]) -> str | None:
    values, status = cohort.baseline[name], cohort.patients.status
    words = " ".join(re.findall(r"[a-z]+", name))
    if _POST.search(words) or (_AFTERWARDS.search(words) and not _BEFOREHAND.search(words)):
        return "its name says that it was recorded after the start"
    if _only_finished_have(values[status == "active"].notna(), values[status == "finished"].notna()):
        return "only finished patients have it"
    numeric = pd.api.types.is_numeric_dtype(values)
    if numeric:
        of_finished = values.where(status == "finished").to_numpy(dtype=float)
        if repeated := next((fact for fact in later if _repeats(of_finished, fact)), None):
            return f"it closely follows {repeated.name}"
    for outcome in OUTCOMES:
        label = cohort.outcomes[outcome].label
        if _separation(values.isna().astype(float), label) >= _GAPS_TELL:
            return f"whether it is filled in gives {outcome} away"
        if _separation(values if numeric else _rate_per_level(values, label), label) >= _SAME:
            return f"it gives {outcome} away"
    return None


def _only_finished_have(active: pd.Series, finished: pd.Series) -> bool:
    if len(active) < _ENOUGH_ACTIVE:
        return False
    if finished.mean() > 0.25:
        return bool(active.mean() <= 0.05)
    # A reason for leaving, say. The rarer it is, the more active patients it takes to miss it.
    return bool(not active.any() and (1 - finished.mean()) ** len(active) < _BY_CHANCE)


def _later_facts(cohort: Cohort) -> Iterator[_Fact]:
    count, log = len(cohort), cohort.activity[["patient", "day", "event", "module"]]
    counted = {
        "modules done": modules_done(log),
        "logins": log[log.event == "login"],
        "messages": cohort.messages[["patient", "day"]][cohort.messages.sender == "patient"],
    }
    for name, rows in counted.items():
        if (rows.day > 0).any():
            yield _Fact(f"the number of {name}", np.bincount(rows.patient, minlength=count), _LIKE_USE)
    yield _Fact("the last day of activity", cohort.patients.last_seen.to_numpy(), _LIKE_USE)
    for measure, rows in cohort.scores[cohort.scores.day > 7].groupby("measure"):
        name = f"the last {cohort.settings.label(measure)} score"
        last = per_patient(rows.groupby("patient").value.last(), count)
        first = baseline_scores(cohort.scores, measure, cohort.settings, cohort.baseline)
        if np.isfinite(first + last).sum() < 2 * _ENOUGH_PER_CLASS:
            yield _Fact(name, last, _SAME)
        else:
            yield _Fact(f"{name} or its change", last, _LIKE_PROGRESS, at_start=first)


def _repeats(values: np.ndarray, fact: _Fact) -> bool:
    """By the partial correlation: an intake score goes with the last one too, but only through the first."""
    table = np.column_stack([values, fact.values, np.zeros(len(values)) if fact.at_start is None else fact.at_start])
    table = table[np.isfinite(table).all(axis=1)]
    if len(table) < 2 * _ENOUGH_PER_CLASS:
        return False
    table -= table.mean(axis=0)
    pair, start = table[:, :2], table[:, 2:]
    left = pair - start @ np.linalg.lstsq(start, pair, rcond=None)[0]
    spread = left.std(axis=0)
    varies = (spread > 1e-6 * np.maximum(pair.std(axis=0), 1e-3)).all()
    return bool(varies and abs(left.prod(axis=1).mean()) >= fact.bound * spread.prod())


def _rate_per_level(values: pd.Series, label: pd.Series) -> pd.Series:
    """A rare level fits any outcome by chance, so it tells nothing."""
    levels = label.groupby(values)
    return levels.transform("mean").where(levels.transform("count") >= _ENOUGH_PER_CLASS, label.mean())


def _separation(values: pd.Series, label: pd.Series) -> float:
    """The AUC of one column, whichever way round is higher."""
    known = values.notna() & label.notna()
    ranks, bad = values[known].rank(), label[known] == 1
    events, others = bad.sum(), (~bad).sum()
    if min(events, others) < _ENOUGH_PER_CLASS:
        return 0.5
    auc = (ranks[bad].mean() - (events + 1) / 2) / others
    return float(max(auc, 1 - auc))
