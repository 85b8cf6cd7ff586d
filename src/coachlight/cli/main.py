"""The `coachlight` command. Each subcommand imports what it needs when it runs."""

import sys

import typer

from coachlight.cli import analyse, dashboard, flag, keep, members, mood, report, study
from coachlight.cli.common import tell
from coachlight.errors import InputError
from coachlight.interpreter import tune_interpreter

app = typer.Typer(
    help="Who needs a coach's time this week, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(dashboard.demo, dashboard.serve),
    *(analyse.check, analyse.score, analyse.evaluate, analyse.features, analyse.simulate),
    *(study.study, report.report),
    *(flag.flag, mood.mood),
    *(keep.import_, keep.undo, keep.retrain, keep.erase, keep.backup, keep.restore),
):
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(members.app, name="member")


def main() -> None:
    if sys.argv[1:2] not in (["demo"], ["serve"]):  # a server must let go of old results promptly
        tune_interpreter()
    try:
        app(prog_name="coachlight")
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(2)
