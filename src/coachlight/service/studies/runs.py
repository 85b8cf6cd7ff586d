"""The job that runs a study, and the runs that a workspace keeps."""

import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from coachlight.errors import InputError
from coachlight.progress import Progress
from coachlight.studies.registry import find_study
from coachlight.studies.result import StudyResult
from coachlight.workspace.workspace import Workspace

KEPT_RUNS = 20
ID, ROW = "patient_id", "patient_row"


@dataclass(frozen=True)
class Run:
    id: str
    study: str
    settings: dict[str, Any]
    finished: datetime
    snapshot: str
    imported: datetime


@dataclass(frozen=True)
class Kept:
    result: StudyResult
    """With row numbers in place of ids, so that whatever forgets to ask who is looking shows no id."""
    ids: np.ndarray
    """The id of row number 1, 2 and so on."""

    def with_ids(self, table: pd.DataFrame) -> pd.DataFrame:
        if ROW not in table:
            return table
        # Each id is sorted once, and not once for each of a patient's rows.
        ids = pd.Categorical(pd.array(self.ids, "str"))[table[ROW].to_numpy() - 1]
        named = table.assign(**{ROW: ids}).rename(columns={ROW: ID})
        return named.sort_values(ID, kind="stable", ignore_index=True).astype({ID: "str"})


def list_name(study: str) -> str:
    """Of the study's runs among the derived results, newest first."""
    return f"study {study}"


def result_name(run: Run) -> str:
    return f"study {run.study} {run.id}"


def run_study(workspace: Workspace, progress: Progress, *, study: str, settings: dict[str, Any]) -> None:
    from coachlight.cohort.build import build_cohort
    from coachlight.service.inbox.building import clicked_labels

    progress(0, "Reading the import")
    if (snapshot := workspace.imports.current()) is None:
        raise InputError("There are no data to study.")
    cohort, chosen = build_cohort(workspace.imports.load(snapshot.id)), find_study(study)
    options = {"clicks": clicked_labels(workspace, cohort)} if study == "flags" else {}
    result = chosen.run(cohort, chosen.settings(**settings), progress, **options)
    run = Run(secrets.token_hex(4), study, result.settings, datetime.now(UTC), snapshot.id, snapshot.created)
    kept = _numbered(result)
    with workspace.writing():
        # An erasure gives imports new ids. One weekly import meanwhile need not cost hours of work.
        if snapshot.id not in {each.id for each in workspace.imports.kept()}:
            raise InputError("The data that this run used were erased, undone or replaced meanwhile. Run it again.")
        runs = (run, *(workspace.derived.load(list_name(study)) or ()))
        workspace.derived.save(result_name(run), kept)
        workspace.derived.save(list_name(study), runs[:KEPT_RUNS])
        for old in runs[KEPT_RUNS:]:
            workspace.derived.remove(result_name(old))


def _numbered(result: StudyResult) -> Kept:
    """Numbers and rows are in an order that no seed repeats: the order of ids would give P-0007 the number 7."""
    named = {name: table for name, table in result.tables.items() if ID in table}
    ids = pd.Index(np.random.default_rng().permutation(list({id for own in named.values() for id in own[ID].unique()})))
    numbered = {
        name: table.assign(**{ID: ids.get_indexer(table[ID]) + 1})
        .rename(columns={ID: ROW})
        .sort_values(ROW, kind="stable", ignore_index=True)
        for name, table in named.items()
    }
    return Kept(replace(result, tables=result.tables | numbered), ids.to_numpy(object))
