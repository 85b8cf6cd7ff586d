"""Coders assign the diaries' frequent phrases to activities. Their choices are kept with what people enter."""

import time
from dataclasses import astuple

import pandas as pd

from coachlight.errors import InputError
from coachlight.features.bands import ENOUGH_PATIENTS
from coachlight.mood.coding import Agreement, Assignment, Coding
from coachlight.service.desk import Desk
from coachlight.service.mood.jobs import LAST_ASSIGNED, kept
from coachlight.service.mood.work import ASSIGNMENTS, READING, stored_coding
from coachlight.spreadsheet import to_csv
from coachlight.workspace.members import RESEARCHERS
from coachlight.workspace.workspace import Workspace

LONGEST_NAME = 40
COUNTS, WAITING, DISPUTED = "counts", "waiting", "disputed"
_KEY = ["language", "phrase"]


def coders(desk: Desk) -> list[str]:
    desk.require(*RESEARCHERS)
    return sorted({each.coder for each in stored_coding(desk.workspace).assignments})


def coder_named(desk: Desk, typed: str | None) -> str:
    """Whoever is signed in, or else the typed name. A change of case makes no second coder."""
    known = coders(desk)
    if desk.is_signed_in:
        return desk.viewer.name
    name = " ".join((typed or "").split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"A coder's name can have at most {LONGEST_NAME} characters.")
    return next((each for each in known if each.casefold() == name.casefold()), name)


def agreement(desk: Desk) -> Agreement:
    desk.require(*RESEARCHERS)
    return stored_coding(desk.workspace).agreement()


def phrases(desk: Desk, typed: str | None) -> pd.DataFrame:
    """language, phrase, uses, patients, shipped, `own` (the coder's category), `others` (theirs) and `state`.

    The last two are empty until this coder has chosen, since kappa means nothing if one copies the other.
    """
    coder, coding = coder_named(desk, typed), stored_coding(desk.workspace)
    table = _listed(desk, coding, coder)
    votes: dict[tuple[str, str], dict[str, str]] = {}
    for each in coding.assignments:
        votes.setdefault((each.language, each.phrase), {})[each.coder] = each.category
    given = [votes.get(key, {}) for key in zip(table.language, table.phrase, strict=True)]
    own = pd.Series([each.get(coder, "") for each in given], table.index, "str")
    others = [tuple(chosen for by, chosen in each.items() if by != coder and coder in each) for each in given]
    return table.assign(own=own, others=others, state=_states(table, coding).where(own != "", ""))


def assign(desk: Desk, typed: str | None, language: str, phrase: str, category: str | None) -> None:
    """Without a category, the coder takes their assignment back."""
    coder, workspace = coder_named(desk, typed), desk.workspace
    if not coder:
        raise InputError("Give your name as a coder first.")
    new = [Assignment(coder, language, phrase, category)] if category else []
    with workspace.writing():
        coding = stored_coding(workspace)
        listed = _listed(desk, coding, coder)
        if not ((listed.language == language) & (listed.phrase == phrase)).any():
            raise InputError("This phrase is no longer on the list. Reload the page.")
        rest = [each for each in coding.assignments if astuple(each)[:3] != (coder, language, phrase)]
        workspace.preferences.set(ASSIGNMENTS, [astuple(each) for each in (*rest, *new)])
        workspace.preferences.set(LAST_ASSIGNED, time.time())
    desk.record("assign phrase", detail=f"as {coder}")  # not the phrase, which is a patient's


def forget_words_of(workspace: Workspace, patient_id: str) -> None:
    """For an erasure: remove the assigned phrases that no other patient's diary holds, now or after an undo."""
    from coachlight.cohort.build import build_cohort
    from coachlight.mood.frequent import phrases_of_others

    assignments = stored_coding(workspace).assignments
    unused = {(each.language, each.phrase) for each in assignments}
    for snapshot in workspace.imports.kept():
        if unused and len((export := workspace.imports.load(snapshot.id)).tables.get("diary", ())):
            unused -= phrases_of_others(build_cohort(export), patient_id)
    if unused:
        rest = [astuple(each) for each in assignments if (each.language, each.phrase) not in unused]
        workspace.preferences.set(ASSIGNMENTS, rest)


def phrases_csv(desk: Desk, typed: str | None) -> str:
    """With a column per coder."""
    coder, coding = coder_named(desk, typed), stored_coding(desk.workspace)
    table = _listed(desk, coding, coder)
    votes = _assignments(coding).pivot(index=_KEY, columns="coder", values="category").add_prefix("coder ")
    table = table.assign(state=_states(table, coding))
    desk.record("download phrases")
    return to_csv(table.join(votes, on=_KEY) if len(votes) else table)


def _listed(desk: Desk, coding: Coding, coder: str) -> pd.DataFrame:
    """The frequent phrases, then assigned ones that are frequent no longer: they still count, and can be taken back.

    A phrase that few patients use can be a name or a place, so it needs the right to passages.
    """
    if (reading := kept(desk, READING, *RESEARCHERS)) is None:
        raise InputError("The diaries have not been read yet.")
    table, assigned = reading.value.phrases, _assignments(coding)
    if desk.may_read_passages:
        desk.record("view passages", detail="diary phrases")
    else:
        table, assigned = table[table.patients >= ENOUGH_PATIENTS], assigned[assigned.coder == coder]
    both = pd.concat([table, assigned[_KEY].assign(shipped="")]).drop_duplicates(_KEY, ignore_index=True)
    return both.astype({"uses": "Int64", "patients": "Int64"})


def _assignments(coding: Coding) -> pd.DataFrame:
    return pd.DataFrame([vars(each) for each in coding.assignments], columns=["coder", *_KEY, "category"], dtype="str")


def _states(table: pd.DataFrame, coding: Coding) -> pd.Series:
    states = {(each.language, each.phrase): WAITING for each in coding.assignments}
    for language in {language for language, _ in states}:
        states |= {
            (language, phrase): COUNTS if own else DISPUTED for phrase, own in coding.decisions(language).items()
        }
    return pd.Series(
        [states.get(key, "") for key in zip(table.language, table.phrase, strict=True)], table.index, "str"
    )
