"""The three jobs on a workspace's diaries, and what they store. Each result knows what it was worked out from."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from coachlight.cohort.cohort import Cohort
from coachlight.mood.categories import CATEGORIES
from coachlight.mood.coding import Assignment, Coding
from coachlight.mood.diary import Diary, read_diary
from coachlight.mood.results import MoodStudy
from coachlight.mood.second_step import LEARNERS
from coachlight.progress import Progress, silently
from coachlight.workspace.workspace import Workspace

READING, STUDY, COACHES_FIT = "diary-reading", "mood-study", "mood-for-coaches"
"""Each names a kind of job and its result."""
ASSIGNMENTS = "assigned phrases"
_PER_PERSON_FORM = 4


@dataclass(frozen=True)
class Basis:
    """Digests, so that an import which leaves the diaries as they were costs no new fit."""

    diaries: str
    phrases: str


@dataclass(frozen=True, eq=False)
class Activities:
    table: pd.DataFrame
    """As `activity_counts` gives it."""
    numbers: tuple[str, ...]
    sentences: dict[str, int]


@dataclass(frozen=True, eq=False)
class Reading:
    activities: Activities
    phrases: pd.DataFrame
    """As `frequent_phrases` gives them."""


@dataclass(frozen=True, eq=False)
class Fitted:
    study: MoodStudy
    activities: pd.DataFrame
    shipped: bool


@dataclass(frozen=True, eq=False)
class Kept:
    value: Any
    basis: Basis
    snapshot: str
    created: datetime


def read_diaries(workspace: Workspace, progress: Progress = silently) -> None:
    from coachlight.mood.frequent import frequent_phrases

    def work(cohort: Cohort, coding: Coding) -> Reading:
        progress(0.2, "Reading activities")
        diary = read_diary(cohort, coding)
        progress(0.6, "Counting phrases")
        found = Activities(activity_counts(diary, cohort), tuple(diary.numbers), diary.sentences)
        return Reading(found, frequent_phrases(cohort))

    _keep(workspace, READING, work)


def fit_study(
    workspace: Workspace,
    progress: Progress = silently,
    *,
    forms: Sequence[int],
    learner: str | None = None,
    shipped: bool = True,
    name: str = STUDY,
) -> None:
    from coachlight.mood.study import study_mood

    def work(cohort: Cohort, coding: Coding) -> Fitted:
        study = study_mood(
            cohort,
            forms,
            coding=Coding(coding.assignments, shipped),
            learner=LEARNERS[learner] if learner else None,
            progress=progress,
        )
        return Fitted(study, activity_counts(study.diary, cohort), shipped)

    _keep(workspace, name, work)


def fit_for_coaches(workspace: Workspace, progress: Progress = silently) -> None:
    """Kept apart from the researchers' study, so that their trying out options never changes what a coach is told."""

    def plainly(fraction: float, _: str) -> None:
        progress(fraction, "Going through all patients' diaries")

    fit_study(workspace, plainly, forms=[_PER_PERSON_FORM], name=COACHES_FIT)


def activity_counts(diary: Diary, cohort: Cohort) -> pd.DataFrame:
    """By name: entries, share, patients, and `own_words` for a tick, whose name a patient may have typed."""
    done = diary.activities.astype(bool)
    counts = {
        "entries": done.sum(),
        "share": done.mean(),
        "patients": done.groupby(diary.entries.patient_id).any().sum(),
    }
    table = pd.DataFrame(counts).assign(own_words=~done.columns.isin([*CATEGORIES, *cohort.diary]))
    return table.rename_axis("name").sort_values("entries", ascending=False, kind="stable")


def stored_coding(workspace: Workspace) -> Coding:
    return Coding(tuple(Assignment(*each) for each in workspace.preferences.get(ASSIGNMENTS, [])))


def diaries_digest(cohort: Cohort) -> str:
    """The order of the rows, and the files that they came in, do not count."""
    whose = cohort.patients.language.reset_index().iloc[cohort.diary.patient].set_axis(cohort.diary.index)
    rows = pd.concat([whose, cohort.diary.drop(columns=["patient", "_file", "_row", "_key"])], axis=1)
    return _digest([list(rows), int(pd.util.hash_pandas_object(rows, index=False).sum())])


def phrases_digest(coding: Coding) -> str:
    """Of the shipped rules and the assignments that count. One that waits for a second coder changes nothing."""
    from coachlight.mood.activities import rules_version

    decided = {language: coding.decisions(language) for language in {each.language for each in coding.assignments}}
    return _digest([rules_version(), {language: phrases for language, phrases in decided.items() if phrases}])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _keep(workspace: Workspace, name: str, work: Callable[[Cohort, Coding], object]) -> None:
    from coachlight.cohort.build import build_cohort

    while snapshot := workspace.imports.current():
        cohort, coding = build_cohort(workspace.imports.load(snapshot.id)), stored_coding(workspace)
        value, basis = work(cohort, coding), Basis(diaries_digest(cohort), phrases_digest(coding))
        with workspace.writing():
            # An import or an erasure may have come in meanwhile.
            if workspace.imports.is_current(snapshot.id):
                workspace.derived.save(name, Kept(value, basis, snapshot.id, datetime.now(UTC)))
                return
