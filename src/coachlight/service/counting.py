"""Who falls where under given settings, quickly enough to follow someone's typing."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd

from coachlight.cohort.build import with_outcomes, without_outcomes
from coachlight.cohort.cohort import Cohort
from coachlight.cohort.export import EVENT_TABLES, Export
from coachlight.cohort.outcomes import Records
from coachlight.cohort.reconcile import DEFAULTS
from coachlight.cohort.settings import OUTCOMES, Outcome, Settings
from coachlight.cohort.summary import OutcomeCount, Summary, check
from coachlight.service.checking import check_languages
from coachlight.workspace.workspace import Workspace

_NO_BEARING_ON_COUNTS = (
    *("topics", "word_lists", "encoder", "urgent_phrases"),
    *("target_sensitivity", "mapping", "answer_within_days"),
)
_READ_BY_RULES = (
    *("patient", "day", "clock", "time", "by_module"),
    *("sender", "event", "module", "measure", "value", "occasion"),
)
_counting = Lock()  # or a second click would start the same work again, with its own copy of the export


@dataclass(frozen=True)
class Count:
    patients: dict[str, int]
    outcomes: dict[Outcome, OutcomeCount]
    notes: tuple[str, ...]
    """These three as in `Summary`."""
    labels: pd.DataFrame
    """Per finished patient: the programme, and each outcome's label."""

    @staticmethod
    def of(cohort: Cohort, summary: Summary) -> "Count":
        labels = cohort.patients[["programme"]].assign(**{name: own.label for name, own in cohort.outcomes.items()})
        return Count(summary.patients, summary.outcomes, summary.notes, labels[cohort.patients.status == "finished"])


def without_text(folder: Path, snapshot: str) -> Export:
    """A snapshot never changes. It has no texts here, and its other strings are codes, which sort far quicker."""
    with _counting:
        return _without_text(folder, snapshot)


def count(folder: Path, snapshot: str, settings: Settings) -> Count:
    with _counting:
        return _count(folder, snapshot, _bearing(settings))


def summary(folder: Path, snapshot: str, settings: Settings) -> Summary:
    """Slower than a count, since it also looks for columns that give an outcome away."""
    with _counting:
        return _summary(folder, snapshot, _bearing(settings))


def count_alike(one: Settings, other: Settings) -> bool:
    return _bearing(one) == _bearing(other)


def forget() -> None:
    """After an erasure, nothing of the patient should stay in memory either."""
    with _counting:
        for kept in (_without_text, _placed, _count, _summary):
            kept.cache_clear()


def _bearing(settings: Settings) -> str:
    return settings.changed(**{name: getattr(DEFAULTS, name) for name in _NO_BEARING_ON_COUNTS}).to_toml()


@lru_cache(maxsize=1)
def _without_text(folder: Path, snapshot: str) -> Export:
    export = Workspace(folder).imports.load(snapshot, _is_counted)
    tables = {name: _coded(export.table(name)) for name in EVENT_TABLES}
    # With codes of their own, the tables' file names would turn into strings again when they are joined.
    files = pd.CategoricalDtype(sorted({name for rows in tables.values() for name in rows["_file"].cat.categories}))
    return replace(export, tables=export.tables | {name: own.astype({"_file": files}) for name, own in tables.items()})


def _is_counted(table: str, column: str) -> bool:
    unused = column in ("_key", "row_id", "thread_id", "activities") or (table, column) == ("messages", "text")
    return table == "patients" or not unused


def _coded(rows: pd.DataFrame) -> pd.DataFrame:
    if "text" in rows:
        rows["text"] = pd.Categorical.from_codes(-rows.text.isna().astype("int8"), [""])
    return rows.astype(dict.fromkeys(rows.select_dtypes("str"), "category"))


@lru_cache(maxsize=32)
def _count(folder: Path, snapshot: str, toml: str) -> Count:
    cohort = _cohort(folder, snapshot, Settings.from_toml(toml))
    # Counting rows and looking for giveaways would take as long again.
    no_rows = {name: getattr(cohort, name).iloc[:0] for name in EVENT_TABLES}
    return Count.of(cohort, check(replace(cohort, baseline=cohort.baseline[[]], **no_rows)))


@lru_cache(maxsize=32)
def _summary(folder: Path, snapshot: str, toml: str) -> Summary:
    return check(_cohort(folder, snapshot, Settings.from_toml(toml)))


def _cohort(folder: Path, snapshot: str, settings: Settings) -> Cohort:
    """As `build_cohort` gives it. Most edits are to an outcome's rule, and for those no row is placed again."""
    return with_outcomes(*_placed(folder, snapshot, _without_rules(settings).to_toml()), settings)


def _without_rules(settings: Settings) -> Settings:
    """Any rule becomes an empty one: whether there is a rule at all decides if a stray date is refused."""

    def section(values: dict[str, Any]) -> dict[str, Any]:
        others = {name: value for name, value in values.items() if name not in OUTCOMES}
        return others if others == values else others | {"failure": {}}

    general = section(settings.model_dump(exclude_defaults=True, exclude={"allow_columns"}))
    everywhere = (settings, *map(settings.rules, settings.programmes))
    summed = {name for rules in everywhere for name, own in rules.measures.items() if own.items}
    totals = {name: {"items": own.items} for name, own in settings.measures.items() if name in summed}
    programmes = {name: section(own) for name, own in settings.programmes.items()}
    return DEFAULTS.changed(**general | {"measures": totals, "programmes": programmes})


@lru_cache(maxsize=2)
def _placed(folder: Path, snapshot: str, toml: str) -> tuple[Cohort, Records]:
    export = replace(_without_text(folder, snapshot), settings=Settings.from_toml(toml), word_lists={})
    cohort, records = without_outcomes(export)
    check_languages(cohort)
    tables = {name: getattr(cohort, name).filter(_READ_BY_RULES) for name in EVENT_TABLES}
    return replace(cohort, **tables), replace(records, scores=tables["scores"], activity=tables["activity"])
