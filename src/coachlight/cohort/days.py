"""Put every row on its patient's own calendar, and find the day of the export."""

import numpy as np
import pandas as pd

from coachlight.cohort.cohort import order_of
from coachlight.cohort.settings import Settings
from coachlight.errors import InputError

DAY = pd.Timedelta(days=1)
STRAY_GAP_DAYS = 14
_STRAY_ROWS = 5


def refuse_first(rows: pd.DataFrame, column: str, cause: str) -> None:
    """Raise for the first of these rows, if there is one. `{id}` in the cause stands for its patient."""
    if len(rows):
        first = rows.iloc[0]
        more = f" {len(rows) - 1:,} more rows are like it." if len(rows) > 1 else ""
        cause = cause.replace("{id}", f"'{first.patient_id}'") + more
        raise InputError(cause, file=first["_file"], column=column, row=int(first["_row"]))


def place_rows(table: pd.DataFrame, patients: pd.DataFrame) -> pd.DataFrame:
    """Add `patient`, a whole `day`, `clock` (the day with its fraction) and `date`; sort by patient and time."""
    number, ids = table.patient_id.factorize(use_na_sentinel=False)
    patient = patients.index.get_indexer(ids)[number]
    refuse_first(table[patient < 0], "patient_id", "Patient {id} is not in the patients table.")
    start = pd.Series(patients.start_date.to_numpy()[patient], index=table.index)
    refuse_first(
        table[table.time.notna() & start.isna() & table.day.isna()],
        "time",
        "Patient {id} has no start_date, so this date cannot be turned into a day of the programme.",
    )
    clock = ((table.time - start) / DAY).fillna(table.day)
    by_module = clock.isna()
    if by_module.any():
        clock[by_module] = 7 * pd.to_numeric(table.module[by_module], errors="coerce")
        refuse_first(table[clock.isna()], "module", "Without a time, day or week, the module must be a number.")
    refuse_first(
        table[clock.abs() > 36_500],
        "time" if table.time.notna().any() else "day",
        "This lies more than 100 years from the start of patient {id}.",
    )
    day = np.floor(clock).astype("int64")
    date = table.time.dt.normalize().fillna(start + pd.to_timedelta(day, unit="D"))
    placed = table.assign(patient=patient, day=day, clock=clock, date=date, by_module=by_module)
    return placed.iloc[order_of(patient, clock.to_numpy())]


def export_day(tables: list[pd.DataFrame], settings: Settings, needs_until: pd.Timestamp) -> pd.Timestamp:
    """The stated export date, else the latest date in the data, else NaT.

    `needs_until` is the end of the last programme whose state or outcome depends on the answer.
    """
    if settings.export_date:
        return pd.Timestamp(settings.export_date)
    rows = pd.concat([table[["time", "date", "by_module", "_file", "_row"]] for table in tables], ignore_index=True)
    timed = rows.time.notna().any()
    rows = rows[rows.time.notna() if timed else rows.date.notna() & ~rows.by_module]
    if rows.empty:
        return pd.NaT
    counts = rows.date.value_counts().sort_index(ascending=False)
    # The same slip is often made in a few rows, so look past the very last date.
    few = min(_STRAY_ROWS, len(rows) // 100)
    for late, before, rows_after in zip(counts.index, counts.index[1:], counts.cumsum(), strict=False):
        if late != counts.index[0] and rows_after > few:
            break
        if (late - before).days > STRAY_GAP_DAYS and before < needs_until:
            stray = rows[rows.date == late].iloc[0]
            raise InputError(
                f"{late:%Y-%m-%d} is {(late - before).days:,} days after the date before it, {before:%Y-%m-%d}, and "
                "would make patients look silent or finished. Correct it or, if it is right, set export_date.",
                file=stray["_file"],
                column="time" if timed else "day",
                row=int(stray["_row"]),
            )
    return counts.index[0]
