"""Commands that change or copy a workspace."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coachlight.cli.analyse import print_summary
from coachlight.cli.common import (
    AsJson,
    Data,
    Encoder,
    WorkspaceFolder,
    encoder_setting,
    open_workspace,
    print_json,
    printable,
    show_progress,
    tell,
)
from coachlight.errors import InputError

if TYPE_CHECKING:
    from coachlight.service.desk import Desk

Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]
Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a zip file.")]


def import_(
    data: Data, workspace: WorkspaceFolder = None, encoder: Encoder = None, yes: Yes = False, as_json: AsJson = False
) -> None:
    """Add an export to a workspace and refresh the risks."""
    from coachlight.service import importing
    from coachlight.service.refresh import refresh

    desk = _desk(workspace, create=True)
    pending = importing.prepare(desk, data, importing.Choices(settings=encoder_setting(encoder)))
    if pending.questions and not yes:
        raise InputError(" ".join([*pending.questions, "Nothing was imported. If it is right, add --yes."]))
    built = importing.commit(desk, pending)
    changes, summary = pending.sentences, pending.summary
    del pending  # its export is a second copy of the data
    refresh(desk.workspace, show_progress, built=built)
    if as_json:
        print_json({"changes": changes, **asdict(summary)})
    else:
        print(printable("\n".join(changes)))
        print_summary(summary)


def undo(workspace: WorkspaceFolder = None) -> None:
    """Take back the last import or change of settings."""
    from coachlight.service import importing

    importing.undo(desk := _desk(workspace))
    _refresh(desk)
    tell("The last change was undone.")


def retrain(
    workspace: WorkspaceFolder = None,
    adopt: Annotated[bool, typer.Option("--adopt", help="Put the new model in use.")] = False,
) -> None:
    """Train on all that the workspace holds now, and show the old model against the new."""
    from coachlight.service import retraining
    from coachlight.service.refresh import refresh

    _refresh(desk := _desk(workspace))
    refresh(desk.workspace, show_progress, as_candidate=True)
    if (comparison := retraining.compare(desk, once=True)) is None:
        raise InputError("The workspace has no data to train on. Import an export first.")
    print(comparison.table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    print("\n".join(comparison.sentences))
    if adopt:
        retraining.adopt(desk)
    tell(
        "The new model is in use."
        if adopt
        else "The old model stays in use. Change that on the Model page or with --adopt."
    )


def erase(
    patient_id: Annotated[str, typer.Argument(metavar="ID")], workspace: WorkspaceFolder = None, yes: Yes = False
) -> None:
    """Remove a patient from every file, for good. Later exports do not bring them back."""
    from coachlight.service import importing

    desk = _desk(workspace)
    if not yes:
        typer.confirm(printable(f"Erase '{patient_id}'? This cannot be undone."), abort=True, err=True)
    importing.erase(desk, patient_id)
    tell("Erased. Backups made before now still hold this patient.")
    _refresh(desk)


def backup(file: Archive, workspace: WorkspaceFolder = None) -> None:
    """Copy a whole workspace into one file."""
    from coachlight.workspace.backup import backup

    desk = _desk(workspace)
    backup(desk.workspace, file)
    desk.record("backup")
    tell(f"Wrote {file}. It holds patient data and is not encrypted.")


def restore(file: Archive, workspace: WorkspaceFolder = None) -> None:
    """Turn a backup into a workspace, in a new or empty folder."""
    from coachlight.workspace.backup import restore
    from coachlight.workspace.workspace import default_folder

    tell(f"Restored to {restore(file, workspace or default_folder()).folder}.")


def _desk(folder: Path | None, create: bool = False) -> "Desk":
    from coachlight.service.desk import Desk

    return Desk(open_workspace(folder, create))


def _refresh(desk: "Desk") -> None:
    from coachlight.service.refresh import refresh

    refresh(desk.workspace, show_progress)
