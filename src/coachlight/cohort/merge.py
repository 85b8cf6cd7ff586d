"""Adds a new export, full or only the new rows, to what is already there."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

import pandas as pd

from coachlight.cohort.export import EVENT_TABLES, NUMBER, ORIGIN, TEXT, Export

LAG_DAYS = 7
_NOUNS = {
    "patients": ("patient", "patients"),
    "messages": ("message", "messages"),
    "scores": ("score", "scores"),
    "activity": ("activity row", "activity rows"),
    "diary": ("diary entry", "diary entries"),
}


@dataclass(frozen=True)
class Changes:
    """What became of the new export's rows, by table."""

    added: dict[str, int] = field(default_factory=dict)
    updated: dict[str, int] = field(default_factory=dict)
    unchanged: dict[str, int] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not any(self.added.values()) and not any(self.updated.values())

    def sentences(self) -> list[str]:
        kinds = (("Added", self.added), ("Updated", self.updated), ("Already there:", self.unchanged))
        said = [f"{verb} {listed(counts)}." for verb, counts in kinds if any(counts.values())]
        return ["Nothing is new.", *said] if self.is_empty else said


@dataclass(frozen=True)
class Lag:
    table: str
    ends: pd.Timestamp
    others_end: pd.Timestamp

    @property
    def days(self) -> int:
        return (self.others_end - self.ends).days

    def sentence(self) -> str:
        return (
            f"The {self.table} table ends on {self.ends:%Y-%m-%d}, {self.days} days before the latest of the others. "
            "If it is only seldom used, that is fine. If the export is incomplete, patients will look silent."
        )


def merge(old: Export | None, new: Export) -> tuple[Export, Changes]:
    """Nothing is ever removed. The settings, word lists and notes are the new export's."""
    tables, changes = dict(old.tables) if old else {}, Changes()
    for name, rows in new.tables.items():
        known = tables.get(name, rows.iloc[:0])
        if name == "patients" and any(file.starts_at_first_row for file in new.settings.mapping.files.values()):
            rows = _with_earliest_start(rows, known)
        tables[name], added, updated = _merge_rows(known, rows, "patient_id" if name == "patients" else "_key")
        changes.added[name], changes.updated[name] = added, updated
        changes.unchanged[name] = len(rows) - added - updated
    word_lists = (old.word_lists if old else {}) | new.word_lists
    in_use = {name: words for name, words in word_lists.items() if name in new.settings.word_lists}
    return replace(new, tables=tables, word_lists=in_use), changes


def lagging_tables(export: Export) -> list[Lag]:
    """The tables that end a week or more before the others."""
    ends = last_dates(export, up_to=export.settings.export_date)
    lags = (Lag(name, end, max(ends.values())) for name, end in ends.items())
    return [lag for lag in lags if lag.days >= LAG_DAYS]


def last_dates(export: Export, up_to: date | None = None) -> dict[str, pd.Timestamp]:
    """The day on which each table ends. Rows without a date or a known start say nothing."""
    starts = export.table("patients").set_index("patient_id")["start_date"]
    ends = {}
    for name in EVENT_TABLES:
        rows = export.table(name)[["patient_id", "time", "day"]]
        last_days = rows[rows["time"].isna()].groupby("patient_id")["day"].max()
        counted = starts.reindex(last_days.index) + pd.to_timedelta(last_days.clip(-36_500, 36_500), unit="D")
        times = pd.concat([rows["time"], counted], ignore_index=True)
        if pd.notna(end := (times[times < pd.Timestamp(up_to) + pd.Timedelta(days=1)] if up_to else times).max()):
            ends[name] = end.normalize()
    return ends


def without_patients(export: Export, patient_ids: Iterable[str]) -> Export:
    gone = list(patient_ids)
    tables = {name: rows[~rows["patient_id"].isin(gone)].reset_index(drop=True) for name, rows in export.tables.items()}
    return replace(export, tables=tables)


def stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """One below the other. A column with numbers in one frame and words in another becomes text."""
    texts = {name for frame in frames for name in frame if frame[name].dtype == TEXT}
    alike = [
        frame.assign(**{name: _as_text(frame[name]) for name in texts if name in frame and frame[name].dtype == NUMBER})
        for frame in frames
    ]
    return pd.concat(alike, ignore_index=True).astype(dict.fromkeys(texts, TEXT))


def _as_text(numbers: pd.Series) -> pd.Series:
    return numbers.astype(TEXT).str.removesuffix(".0")


def _with_earliest_start(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """The first row of a partial export is not the patient's first."""
    earlier = old.set_index("patient_id")["start_date"].reindex(new["patient_id"]).set_axis(new.index)
    return new.assign(start_date=new["start_date"].mask(earlier < new["start_date"], earlier))


def _merge_rows(old: pd.DataFrame, new: pd.DataFrame, key: str) -> tuple[pd.DataFrame, int, int]:
    """Known rows keep their place, and their values in any column that the new export lacks or leaves all empty."""
    both = stacked([old, new])
    before, incoming = both.iloc[: len(old)], both.iloc[len(old) :]
    places = pd.Index(before[key]).get_indexer(incoming[key])
    again, fresh = incoming[places >= 0].set_axis(places[places >= 0]), incoming[places < 0]
    earlier = before.loc[again.index]

    current = again.assign(**{name: earlier[name] for name in both if incoming[name].isna().all()})
    if "row_id" in both:
        # A correction states its when anew, so a `time` that became a `day` does not linger.
        current[["time", "day"]] = again[["time", "day"]]
    content = both.columns.drop(list(ORIGIN))
    same = (current[content] == earlier[content]) | (current[content].isna() & earlier[content].isna())
    changed = current[~same.all(axis="columns")]
    kept = pd.concat([before.drop(changed.index), changed]).sort_index() if len(changed) else before
    return pd.concat([kept, fresh], ignore_index=True), len(fresh), len(changed)


def listed(counts: dict[str, int]) -> str:
    """
    >>> listed({"patients": 1, "messages": 0, "diary": 2})
    '1 patient and 2 diary entries'
    """
    *first, last = (f"{count:,} {_NOUNS[table][count != 1]}" for table, count in counts.items() if count)
    return f"{', '.join(first)} and {last}" if first else last
