"""Add an export to a workspace, take it back, or erase a patient."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from coachlight.cohort import ageing
from coachlight.cohort.cohort import Cohort
from coachlight.cohort.export import Export
from coachlight.cohort.mapping import Mapping
from coachlight.cohort.merge import lagging_tables, listed, merge, without_patients
from coachlight.cohort.reading.propose import Proposal, propose
from coachlight.cohort.reading.read import read_export
from coachlight.cohort.reading.sources import Source
from coachlight.cohort.reconcile import differences
from coachlight.cohort.settings import Settings
from coachlight.cohort.summary import Summary, check
from coachlight.errors import InputError
from coachlight.service import checking, counting, export_settings
from coachlight.service.desk import Desk
from coachlight.service.mood.coding import forget_words_of
from coachlight.service.stored import MODEL
from coachlight.workspace import emptying
from coachlight.workspace.imports import Snapshot
from coachlight.workspace.workspace import Workspace

_SAMPLE_GOES = (
    "This workspace holds made-up patients. They will be removed for good, with their notes, model and settings, "
    "and the export takes their place."
)
_MODEL_IS_TRAINED = "The model will be trained anew."


@dataclass(frozen=True)
class Choices:
    """What someone decided on the page. The defaults are right for a weekly export."""

    mapping: Mapping | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    prefer: export_settings.Prefer = "changes"
    replaces_rows: bool = False


@dataclass(frozen=True)
class Pending:
    """An import that has been read, masked, merged and checked, but not stored."""

    onto: str | None
    export: Export
    cohort: Cohort
    sentences: tuple[str, ...]
    questions: tuple[str, ...]
    """Someone has to agree to these first."""
    summary: Summary
    changes_anything: bool
    own_settings: Settings | None
    replaces_rows: bool
    replaces_sample: bool


@dataclass(frozen=True)
class Holdings:
    history: list[Snapshot]
    """Newest first."""
    current: Snapshot | None
    can_undo: bool
    undo_empties: bool
    is_sample: bool


def holdings(desk: Desk) -> Holdings:
    desk.require("lead")
    history = desk.workspace.imports.history()
    current = next((snapshot for snapshot in history if snapshot.state == "current"), None)
    is_only = sum(snapshot.state != "undone" for snapshot in history) == 1
    can_undo = is_only or any(snapshot.state == "previous" for snapshot in history)
    return Holdings(history, current, can_undo, is_only, bool(current) and _holds_sample(desk.workspace))


def settings_for(desk: Desk, source: Source, prefer: export_settings.Prefer = "changes") -> export_settings.Chosen:
    desk.require("lead")
    return export_settings.choose(desk.workspace, _real_snapshot(desk.workspace), source, prefer)


def inspect(desk: Desk, source: Source, prefer: export_settings.Prefer = "changes") -> Proposal:
    """How each file would be read: as the remembered mapping says, else as it looks."""
    settings = settings_for(desk, source, prefer).reconciled.settings
    desk.record("view upload")
    return propose(source, settings, has_patients=_real_snapshot(desk.workspace) is not None)


def prepare(desk: Desk, source: Source, choices: Choices | None = None) -> Pending:
    desk.require("lead")
    workspace, choices = desk.workspace, choices or Choices()
    current = workspace.imports.current()
    replaces_sample = current is not None and _holds_sample(workspace)
    onto = None if replaces_sample else current
    old = workspace.imports.load(onto.id) if onto else None
    chosen = export_settings.choose(workspace, onto, source, choices.prefer)
    settings = chosen.reconciled.settings
    settings = checking.as_stored(settings.changed(mapping=choices.mapping or settings.mapping, **choices.settings))
    new = read_export(source, settings, known_word_lists=old.word_lists if old else None)

    ids = {id for table in new.tables.values() for id in table.patient_id.unique()}
    erased = set() if replaces_sample and not emptying.held_others_before(workspace) else workspace.erased(ids)
    new = without_patients(new, erased) if erased else new
    earlier_rows = None if choices.replaces_rows else old
    merged, changes = merge(earlier_rows, new)
    if "export_date" not in choices.settings:
        day = chosen.own.export_date if chosen.own else None
        if earlier_rows:
            day = ageing.export_date_after(earlier_rows, merged, changes, chosen.newly_stated_date)
        merged = replace(merged, settings=settings.changed(export_date=day))
    observed = (
        ageing.renew_days_observed(earlier_rows, new, merged, changes) if earlier_rows else ageing.Observed(merged)
    )
    merged = observed.export

    sentences = [*changes.sentences(), *observed.sentences]
    if erased:
        sentences.append(f"Left out {listed({'patients': len(erased)})} who had been erased.")
    questions = [*[_SAMPLE_GOES] * replaces_sample, *(lag.sentence() for lag in lagging_tables(merged))]
    questions += observed.questions
    if old:
        sentences += _about_settings(old, merged, chosen, choices.replaces_rows)
        questions += _about_earlier_imports(old, merged, chosen, choices.replaces_rows)
    other_settings = old is not None and (merged.settings, merged.word_lists) != (old.settings, old.word_lists)
    changes_anything = other_settings or not changes.is_empty
    cohort = checking.checked_cohort(merged)
    return Pending(
        onto=current.id if current else None,
        export=merged,
        cohort=cohort,
        sentences=tuple(sentences),
        questions=tuple(questions) if changes_anything else (),
        summary=check(cohort),
        changes_anything=changes_anything,
        own_settings=chosen.own,
        replaces_rows=choices.replaces_rows,
        replaces_sample=replaces_sample,
    )


def commit(desk: Desk, pending: Pending) -> dict[str, Cohort]:
    """Returns the cohort under its snapshot's id, if one was stored, so that a refresh need not build it again."""
    desk.require("lead")
    workspace = desk.workspace
    with workspace.writing():
        _require_current(workspace, pending.onto)
        if not pending.changes_anything:
            return {}
        if pending.replaces_sample:
            emptying.forget_all_patients(workspace)
        if pending.replaces_rows:
            # It learned from rows that were wrong, or from other patients altogether.
            workspace.derived.remove(MODEL)
        snapshot = workspace.imports.commit(pending.export, pending.sentences, desk.viewer.name)
        if pending.own_settings:
            export_settings.remember(workspace, snapshot, pending.own_settings)
        desk.record("import")
    return {snapshot.id: pending.cohort}


def undo(desk: Desk, snapshot: str | None = None) -> None:
    """Only someone who names the `snapshot` that they saw can undo the first import, which empties the workspace."""
    desk.require("lead")
    workspace = desk.workspace
    with workspace.writing():
        if snapshot:
            _require_current(workspace, snapshot)
        if snapshot and holdings(desk).undo_empties:
            (emptying.forget_all_patients if _holds_sample(workspace) else emptying.undo_only_import)(workspace)
        else:
            workspace.imports.undo()
    desk.record("undo import")


def rows_held(desk: Desk, patient_id: str) -> str:
    """What erasing this patient would remove, in words."""
    desk.require("lead")
    for snapshot in desk.workspace.imports.kept():
        tables = desk.workspace.imports.load(snapshot.id, lambda _, column: column == "patient_id").tables
        counts = {name: int((rows.patient_id == patient_id).sum()) for name, rows in tables.items()}
        if any(counts.values()):
            return listed(counts)
    raise InputError(f"There is no patient '{patient_id}' in this workspace.")


def erase(desk: Desk, patient_id: str) -> None:
    desk.require("lead")
    with desk.workspace.writing():
        # An erased id is refused for good, so a typing slip must not get that far.
        rows_held(desk, patient_id)
        forget_words_of(desk.workspace, patient_id)
        desk.workspace.erase(patient_id, desk.viewer.name)
    counting.forget()


def _holds_sample(workspace: Workspace) -> bool:
    return bool(workspace.preferences.get("demo", False))


def _real_snapshot(workspace: Workspace) -> Snapshot | None:
    return None if _holds_sample(workspace) else workspace.imports.current()


def _require_current(workspace: Workspace, snapshot: str | None) -> None:
    current = workspace.imports.current()
    if (current and current.id) != snapshot:
        raise InputError("The workspace changed in the meantime. Look at it again, and then try once more.")


def _about_settings(old: Export, merged: Export, chosen: export_settings.Chosen, replaces_rows: bool) -> Iterator[str]:
    day = merged.settings.export_date
    if day is None and old.settings.export_date:
        yield f"The export date {old.settings.export_date} no longer holds; the latest date in the data counts."
    if chosen.newly_stated_date and day != chosen.newly_stated_date:
        yield f"The export's own date, {chosen.newly_stated_date}, is not used: the workspace is at a later one."
    if changed := differences(old.settings.changed(export_date=day), merged.settings):
        yield f"Settings changed: {', '.join(changed)}."
    if kept := chosen.reconciled.kept:
        yield f"Kept as set in the workspace, unlike in the export's programme.toml: {', '.join(kept)}."
    if replaces_rows or checking.retrains(old, merged):
        yield _MODEL_IS_TRAINED


def _about_earlier_imports(
    old: Export, merged: Export, chosen: export_settings.Chosen, replaces_rows: bool
) -> Iterator[str]:
    if disputed := chosen.reconciled.disputed:
        yield (
            f"Both the workspace and the export's programme.toml have changed {', '.join(disputed)}. "
            "The workspace's will be kept; the Data page can take the export's instead."
        )
    if replaces_rows:
        held = listed({name: len(rows) for name, rows in old.tables.items()})
        yield f"All that the workspace holds now ({held}) will be replaced. Notes stay, and this can be undone."
    elif merged.settings.mapping.reads_rows_unlike(old.settings.mapping):
        yield (
            "Columns are now read in another way than before, so rows that are already here may be added a second "
            "time. If this is a full export, replace the workspace's rows on the Data page instead."
        )
