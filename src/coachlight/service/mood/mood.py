"""The diary study as a researcher sees it. Nothing here names a patient."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

import pandas as pd

from coachlight.features.bands import ENOUGH_PATIENTS
from coachlight.mood.results import Fit, MoodStudy
from coachlight.mood.verdicts import second_step_verdict
from coachlight.service.desk import Desk
from coachlight.service.mood.jobs import kept
from coachlight.service.mood.work import COACHES_FIT, READING, STUDY, Activities
from coachlight.spreadsheet import to_csv
from coachlight.workspace.members import RESEARCHERS


@dataclass(frozen=True)
class Size:
    entries: int
    patients: int
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class Findings:
    kind: str
    """The researchers' study or, until there is one, the fit that is made for coaches."""
    created: datetime
    entries: int
    patients: int
    held_out: int
    shipped: bool
    comparison: pd.DataFrame
    fits: dict[int, Fit]
    """With the second step's labels only if they helped."""
    second_step: str
    """Whether it helped, or "" if it was not run."""


def size(desk: Desk) -> Size:
    diary = desk.results(*RESEARCHERS).cohort.diary
    return Size(len(diary), diary.patient.nunique(), diary.mood.min(), diary.mood.max())


def activities(desk: Desk) -> Activities | None:
    if (result := kept(desk, READING, *RESEARCHERS)) is None:
        return None
    found: Activities = result.value.activities
    return replace(found, table=found.table.rename(_stand_ins(desk, found.table)).drop(columns="own_words"))


def findings(desk: Desk) -> Findings | None:
    kind = STUDY if kept(desk, STUDY, *RESEARCHERS) else COACHES_FIT
    if (result := kept(desk, kind, *RESEARCHERS)) is None:
        return None
    study: MoodStudy = result.value.study
    in_use = study.second_step if study.second_step and study.second_step.helped else study
    names = _stand_ins(desk, result.value.activities)
    return Findings(
        kind=kind,
        created=result.created,
        entries=len(study.diary.entries),
        patients=study.diary.entries.patient_id.nunique(),
        held_out=len(study.main.held_out.errors),
        shipped=result.value.shipped,
        comparison=study.comparison(),
        fits={number: _anonymous(fit, names) for number, fit in in_use.fits.items()},
        second_step=second_step_verdict(study) if study.second_step else "",
    )


def as_csv(desk: Desk, table: pd.DataFrame, name: str) -> str:
    """One of the tables that this module gave."""
    desk.require(*RESEARCHERS)
    desk.record("download mood table", detail=name)
    return to_csv(table.reset_index() if table.index.name else table)


def _stand_ins(desk: Desk, counts: pd.DataFrame) -> dict[str, str]:
    """A tick that few patients use can be a name or a place, so reading it needs the right to passages."""
    rare = [] if desk.may_read_passages else counts.index[counts.own_words & (counts.patients < ENOUGH_PATIENTS)]
    return {name: f"Rare activity {number}" for number, name in enumerate(rare, 1)}


def _anonymous(fit: Fit, names: dict[str, str]) -> Fit:
    effects = fit.effects and replace(
        fit.effects,
        cohort=fit.effects.cohort.rename(names),
        by_threshold=fit.effects.by_threshold.set_index("name").rename(names).reset_index(),
        # Sorted, because the cohort's order would tell whose estimate is whose.
        patients=fit.effects.patients.set_index("name")[["points"]].rename(names).sort_values("points").reset_index(),
    )
    notes = fit.notes
    if names:
        listed = re.compile(rf"(?<=[:,] )({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?=, |\.$)")
        notes = tuple(listed.sub(lambda found: names[found[0]], note) for note in notes)
    return replace(fit, effects=effects, proportional_odds=fit.proportional_odds.rename(names), notes=notes)
