"""The way in: files -> an Export."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

import pandas as pd

from coachlight.cohort import masking
from coachlight.cohort.export import COLUMNS, EVENT_TABLES, Export
from coachlight.cohort.mapping import squeezed
from coachlight.cohort.reading.assemble import assemble_events, assemble_patients
from coachlight.cohort.reading.delimited import decode
from coachlight.cohort.reading.sheets import TABLE_ENDINGS, WORKBOOK_ENDINGS, Sheet, read_sheets
from coachlight.cohort.reading.sources import File, Source, list_files
from coachlight.cohort.reading.tables import read_tables
from coachlight.cohort.settings import SETTINGS_FILE, Settings
from coachlight.errors import InputError


def read_export(
    source: Source,
    settings: Settings | None = None,
    *,
    known_word_lists: dict[str, str] | None = None,
) -> Export:
    """Reads a folder, a zip, a workbook, one table's file, or uploaded files by name.

    The settings are those given, else the source's programme.toml, else the defaults.
    A word list that they name must be in the source or among `known_word_lists`.
    """
    files = list_files(source)
    settings = choose_settings(files, settings)
    word_lists = {name: _word_list(name, files, known_word_lists or {}) for name in settings.word_lists}
    notes: list[str] = []
    sheets: list[Sheet] = []
    for file in data_files(files, settings):
        mapped = settings.mapping.file(file.path.stem)
        if file.ending in WORKBOOK_ENDINGS or (file.ending in TABLE_ENDINGS and mapped and mapped.table != "ignore"):
            sheets += read_sheets(file)
        elif mapped is None or mapped.table != "ignore":
            notes.append(_left_out(file.name, is_table=file.ending in TABLE_ENDINGS))
    tables = _tables_from(sheets, settings, notes)
    return Export(settings, tables, word_lists, tuple(dict.fromkeys(notes)))


def choose_settings(files: list[File], given: Settings | None) -> Settings:
    return given or own_settings(files) or Settings()


def own_settings(files: list[File]) -> Settings | None:
    file = _find(SETTINGS_FILE, files)
    return Settings.from_toml(decode(file.read(), file.name)) if file else None


def data_files(files: list[File], settings: Settings) -> list[File]:
    others = [_find(name, files) for name in (SETTINGS_FILE, *settings.word_lists)]
    return [file for file in files if file not in others and not _is_read_me(file, settings)]


def _is_read_me(file: File, settings: Settings) -> bool:
    is_prose = file.ending == ".txt" or file.ending not in TABLE_ENDINGS
    return is_prose and squeezed(file.path.stem) == "readme" and settings.mapping.file(file.path.stem) is None


def _tables_from(sheets: Iterable[Sheet], settings: Settings, notes: list[str]) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for sheet in sheets:
        file = settings.mapping.file(sheet.name)
        if file is None:
            notes.append(_left_out(sheet.file, is_table=True))
        elif file.table == "ignore":
            continue
        elif sheet.problem:
            raise sheet.problem
        elif sheet.cells.empty and file.table == "patients":
            raise InputError("There are no patients in it.", file=sheet.file)
        elif sheet.cells.empty:
            notes.append(f"{sheet.file} has no rows.")
        else:
            for table, rows in read_tables(sheet, file, settings.mapping, notes):
                parts[table] += [rows] if len(rows) else []

    masked: Counter[str] = Counter()
    tables = {"patients": assemble_patients(parts["patients"], masked)} if parts["patients"] else {}
    tables |= {table: assemble_events(table, parts[table], masked, notes) for table in EVENT_TABLES if parts[table]}
    if not tables:
        advice = f"Name the files or sheets {', '.join(COLUMNS)}, or map them on the Data page or under [mapping]."
        raise InputError(" ".join(["No table with rows was found.", *notes[:5], advice]))
    if masked:
        notes.append(masking.describe(masked))
    return tables


def _find(name: str, files: list[File]) -> File | None:
    return next((file for file in files if file.path.name.lower() == PurePosixPath(name).name.lower()), None)


def _word_list(name: str, files: list[File], known: dict[str, str]) -> str:
    if file := _find(name, files):
        return decode(file.read(), file.name)
    if name in known:
        return known[name]
    raise InputError(f"word_lists: '{name}' is not among the export's files.", file=SETTINGS_FILE)


def _left_out(file: str, *, is_table: bool) -> str:
    if is_table:
        return f"{file} was left out: neither its name nor the mapping says which table it is."
    return f"{file} was left out: tables are read from {', '.join(TABLE_ENDINGS)}."
