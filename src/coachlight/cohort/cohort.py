"""The validated cohort that every later step reads."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from coachlight.cohort.export import EVENT_TABLES
from coachlight.cohort.settings import Outcome, Settings
from coachlight.errors import InputError


@dataclass(frozen=True, repr=False)
class Cohort:
    """An export with its days counted, its patients' states settled and its outcomes derived.

    The four event tables are sorted by patient and time. Each has `patient` (the position in `patients`) and a whole
    `day`; its index is the row's position in the export.
    """

    settings: Settings
    patients: pd.DataFrame
    """By patient_id: programme, coach, language, start_date, last_day (7 x weeks), lost_after_days, observed,
    end_day, status (active, paused, waiting, finished), silence, lost, overdue and had_full_time."""
    baseline: pd.DataFrame
    outcomes: dict[Outcome, pd.DataFrame]
    """By patient_id: label (1 is bad, NaN unknown), closed_day (from which the rule has decided) and measured_day
    (from which scores decide the outcome, so that they are withheld and no risk is shown)."""
    messages: pd.DataFrame
    scores: pd.DataFrame
    activity: pd.DataFrame
    diary: pd.DataFrame
    export_date: date | None
    word_lists: dict[str, str]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.patients)

    def __repr__(self) -> str:
        return f"<Cohort of {len(self):,} patients, {(self.patients.status == 'active').sum():,} active>"

    def position(self, patient_id: str) -> int:
        if patient_id not in self.patients.index:
            raise InputError(f"There is no patient '{patient_id}'.")
        return int(self.patients.index.get_loc(patient_id))

    def up_to(self, patient: np.ndarray, day: np.ndarray) -> "Cohort":
        """With only these patients' rows, each up to their day."""
        last_day = per_patient(pd.Series(day, patient), len(self))
        tables = {name: getattr(self, name) for name in EVENT_TABLES}
        return replace(self, **{name: rows[rows.day <= last_day[rows.patient]] for name, rows in tables.items()})

    def withholding(self, outcome: Outcome) -> "Cohort":
        """Without the scores that decide this outcome."""
        measured_day = self.outcomes[outcome].measured_day.to_numpy()
        return replace(self, scores=self.scores[self.scores.day < measured_day[self.scores.patient]])

    @cached_property
    def own_rows(self) -> pd.DataFrame:
        return own_rows(self.messages, self.scores, self.activity, self.diary)

    def writing(self) -> pd.DataFrame:
        """All that patients wrote, in messages and diaries, by patient and time."""
        columns = ["patient", "day", "clock", "kind", "category", "text", "_key"]
        messages = self.messages[columns][self.messages.sender == "patient"]
        diary = self.diary[self.diary.text.fillna("") != ""].assign(kind="diary", category=None)[columns]
        return _in_order([messages, diary.astype(messages.dtypes)]).rename_axis("source_row").reset_index()


def own_rows(messages: pd.DataFrame, *other_tables: pd.DataFrame) -> pd.DataFrame:
    """When patients did anything themselves: a coach's message is no sign of life."""
    columns = ["patient", "day", "clock", "time"]
    tables = [messages[columns][messages.sender == "patient"], *(table[columns] for table in other_tables)]
    return _in_order(tables).reset_index(drop=True)


def _in_order(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Tables that are each sorted by patient and time, as one."""
    rows = pd.concat(tables)
    if sum(not table.empty for table in tables) <= 1:
        return rows
    return rows.iloc[order_of(rows.patient.to_numpy(), rows.clock.to_numpy())]


def order_of(patient: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """By patient and then time; ties stay as they are. Complex numbers sort so, in one pass that uses sorted runs."""
    return np.argsort(patient + 1j * clock, kind="stable")


def rows_of(table: pd.DataFrame, patient: int) -> pd.DataFrame:
    """One patient's rows of a table that is sorted by patient."""
    start, stop = np.searchsorted(table["patient"].to_numpy(), [patient, patient + 1])
    return table.iloc[start:stop]


def per_patient(values: pd.Series, patients: int) -> np.ndarray:
    """Values indexed by patient position, spread over all patients with NaN for the rest."""
    return values.reindex(range(patients)).to_numpy(dtype=float, copy=True)
