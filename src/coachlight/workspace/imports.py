"""Immutable snapshots of the whole export. Their files are written first; one transaction then points at them."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import Row
from typing import TYPE_CHECKING, Literal

from filelock import BaseFileLock

from coachlight.cohort.settings import SETTINGS_FILE, Settings
from coachlight.errors import InputError
from coachlight.workspace.database import Database, now
from coachlight.workspace.files import empty_folder, make_folder, new_file

if TYPE_CHECKING:
    from coachlight.cohort.export import Export

_CONTENTS_FILE = "contents.json"


@dataclass(frozen=True)
class Snapshot:
    id: str
    created: datetime
    by: str
    summary: tuple[str, ...]
    state: Literal["current", "previous", "replaced", "undone"]
    """Only the current and the previous snapshot have files."""


class Imports:
    def __init__(self, folder: Path, database: Database, lock: BaseFileLock) -> None:
        self.folder, self._database, self._lock = folder, database, lock

    def current(self) -> Snapshot | None:
        return next(iter(self._select("state = 'current'")), None)

    def is_current(self, id: str) -> bool:
        """Asked inside `Workspace.writing`, this tells whether work that began on a snapshot may still be stored."""
        return (current := self.current()) is not None and current.id == id

    def was_undone(self, id: str) -> bool:
        return any(snapshot.id == id for snapshot in self._select("state = 'undone'"))

    def previous(self) -> Snapshot | None:
        """What `undo` would go back to."""
        return next(iter(self._select("state = 'previous'")), None)

    def kept(self) -> list[Snapshot]:
        return self._select("state IN ('current', 'previous')")

    def history(self) -> list[Snapshot]:
        """Every commit, newest first."""
        return self._select("TRUE")

    def settings(self, id: str) -> Settings:
        return Settings.from_toml(self._read(id, SETTINGS_FILE).decode())

    def load(self, id: str, wanted: Callable[[str, str], bool] = lambda table, column: True) -> Export:
        """With only the `wanted` columns, it is quicker but no export to store or merge."""
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        from coachlight.cohort.export import Export

        contents = json.loads(self._read(id, _CONTENTS_FILE))
        tables = {}
        for name in contents["tables"]:
            file = ParquetFile(pa.BufferReader(self._read(id, f"{name}.parquet")))
            tables[name] = file.read([column for column in file.schema_arrow.names if wanted(name, column)]).to_pandas()
        return Export(self.settings(id), tables, contents["word_lists"], tuple(contents["notes"]))

    def commit(self, export: Export, summary: Iterable[str], by: str) -> Snapshot:
        """Make this export the current one."""
        sentences = json.dumps([summary] if isinstance(summary, str) else list(summary))
        with self._lock:
            try:
                id = self._write(export)
                with self._database.transaction() as connection:
                    connection.execute("UPDATE imports SET state = 'replaced' WHERE state = 'previous'")
                    connection.execute("UPDATE imports SET state = 'previous' WHERE state = 'current'")
                    connection.execute(
                        "INSERT INTO imports (id, created, by, summary, state) VALUES (?, ?, ?, ?, 'current')",
                        (id, now(), by, sentences),
                    )
            finally:
                self.sweep()
            return self.kept()[0]

    def undo(self) -> Snapshot:
        """Go back to the previous snapshot, and return it. The one undone is deleted."""
        with self._lock:
            if self.previous() is None:
                raise InputError("There is no earlier import to go back to.")
            with self._database.transaction() as connection:
                connection.execute("UPDATE imports SET state = 'undone' WHERE state = 'current'")
                connection.execute("UPDATE imports SET state = 'current' WHERE state = 'previous'")
            self.sweep()
            return self.kept()[0]

    def rewrite(self, change: Callable[[Export], Export]) -> None:
        """Replace each kept snapshot with a changed one, under a new id so that caches miss."""
        with self._lock:
            try:
                renamed = [(self._write(change(self.load(old.id))), old.id) for old in self.kept()]
                with self._database.transaction() as connection:
                    connection.executemany("UPDATE imports SET id = ? WHERE id = ?", renamed)
            finally:
                self.sweep()

    def sweep(self) -> None:
        """Delete the files that nothing points at."""
        with self._lock:
            empty_folder(self.folder, keep={snapshot.id for snapshot in self.kept()})

    def _select(self, condition: str) -> list[Snapshot]:
        rows = self._database.read(f"SELECT * FROM imports WHERE {condition} ORDER BY number DESC")
        return [_snapshot(row) for row in rows]

    def _read(self, id: str, name: str) -> bytes:
        try:
            return (self.folder / id / name).read_bytes()
        except FileNotFoundError:
            if any(snapshot.id == id for snapshot in self.kept()):
                raise InputError("This file is missing from the workspace. Restore a backup.", file=name) from None
            raise InputError("The data changed while it was being read. Try again.") from None

    def _write(self, export: Export) -> str:
        id = secrets.token_hex(8)
        folder = self.folder / id
        make_folder(folder)
        contents = {"tables": list(export.tables), "word_lists": export.word_lists, "notes": export.notes}
        for name, text in {_CONTENTS_FILE: json.dumps(contents), SETTINGS_FILE: export.settings.to_toml()}.items():
            with new_file(folder / name) as file:
                file.write(text.encode())
        for name, table in export.tables.items():
            with new_file(folder / f"{name}.parquet") as file:
                # Tables are read whole, and these two would cost a third of the time without saving any room.
                table.to_parquet(file, index=False, use_dictionary=False, write_statistics=False)
        return id


def _snapshot(row: Row) -> Snapshot:
    created, summary = datetime.fromisoformat(row["created"]), tuple(json.loads(row["summary"]))
    return Snapshot(row["id"], created, row["by"], summary, row["state"])
