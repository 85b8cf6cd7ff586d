"""The log of risks shown. A later model cannot reproduce them, so they are kept like anything a user enters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from coachlight.workspace.database import Database, now
from coachlight.workspace.erased import erased_among

if TYPE_CHECKING:
    import pandas as pd

_GIVEN = {
    "patient_id": "str",
    "outcome": "str",
    "day": "float64",
    "risk": "float64",
    "model_version": "str",
    "export_date": "datetime64[us]",
}


class Predictions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, rows: pd.DataFrame | Iterable[Mapping[str, Any]]) -> None:
        """Log rows of patient_id, outcome, day, risk, model_version and export_date (which may be None).

        The first risk for a patient, outcome, day and model version stays. A row without a risk showed none.
        """
        import pandas as pd

        given = pd.DataFrame(rows)
        if given.empty:
            return
        shown = given[list(_GIVEN)].astype(_GIVEN).dropna(subset="risk")
        shown = shown.assign(export_date=shown["export_date"].dt.strftime("%Y-%m-%d"), recorded=now())
        with self._database.transaction() as connection:
            shown = shown[~shown["patient_id"].isin(erased_among(connection, shown["patient_id"].unique()))]
            connection.executemany(
                "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                shown.itertuples(index=False, name=None),
            )

    def count(self, patient_id: str, outcome: str) -> int:
        query = "SELECT count(*) FROM predictions WHERE patient_id = ? AND outcome = ?"
        return self._database.read(query, patient_id, outcome)[0][0]

    def all(self, patient_id: str | None = None) -> pd.DataFrame:
        """The columns given to `record` and the time `recorded`, oldest first."""
        import pandas as pd

        rows = self._database.read(
            f"SELECT * FROM predictions WHERE {'? IS NULL' if patient_id is None else 'patient_id = ?'} ORDER BY rowid",
            patient_id,
        )
        log = pd.DataFrame(map(tuple, rows), columns=[*_GIVEN, "recorded"]).astype(_GIVEN)
        return log.assign(recorded=pd.to_datetime(log["recorded"], utc=True).dt.as_unit("us"))
