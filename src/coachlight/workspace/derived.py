"""Results that can be rebuilt from the imports. Losing one costs time, never data."""

import logging
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from filelock import BaseFileLock

from coachlight.workspace.files import empty_folder, new_file

_SUFFIX = ".zip"
_UNFINISHED = "unfinished.tmp"


class Derived:
    def __init__(self, folder: Path, lock: BaseFileLock) -> None:
        self.folder, self._lock = folder, lock

    def save(self, name: str, value: Any) -> None:
        """Store a result under any name. A reader meanwhile gets the earlier one whole."""
        from coachlight.workspace import codec

        with self._lock:
            self.sweep()
            with new_file(self.folder / _UNFINISHED) as file:
                codec.write(value, file)
            (self.folder / _UNFINISHED).replace(self._path(name))

    def load(self, name: str, without: Collection[str] = ()) -> Any | None:
        """The result, or None if it has to be built: it is absent, damaged, or of a type that has changed."""
        from coachlight.workspace import codec

        try:
            with self._path(name).open("rb") as file:
                return codec.read(file, without)
        except FileNotFoundError:
            return None
        except Exception as error:
            # Only the type, since the message could quote what a patient wrote.
            logging.getLogger(__name__).info("A stored result could not be read (%s).", type(error).__name__)
            return None

    def exists(self, name: str) -> bool:
        return self._path(name).exists()

    def stamp(self, name: str) -> tuple[int, int, int] | None:
        """Changes whenever the result does, so that it can key a cache."""
        with suppress(FileNotFoundError):
            file = self._path(name).stat()
            return file.st_ino, file.st_mtime_ns, file.st_size
        return None

    def names(self) -> list[str]:
        return sorted(unquote(path.name.removesuffix(_SUFFIX)) for path in self.folder.glob(f"*{_SUFFIX}"))

    def remove(self, name: str) -> None:
        with self._lock:
            self._path(name).unlink(missing_ok=True)

    def clear(self) -> None:
        with self._lock:
            empty_folder(self.folder)

    def sweep(self) -> None:
        """Delete what a killed `save` left behind."""
        with self._lock:
            (self.folder / _UNFINISHED).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{quote(name, safe='')}{_SUFFIX}"
