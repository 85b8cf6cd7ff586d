"""The process that does one job: `python -m coachlight.service.worker WORKSPACE KIND ID`."""

import json
import multiprocessing
import os
import pkgutil
import sys
import time
import traceback
from functools import partial
from threading import Thread

from coachlight.errors import InputError
from coachlight.interpreter import tune_interpreter
from coachlight.service.jobs import TASKS
from coachlight.workspace.workspace import Workspace

_NICENESS = 10  # people's clicks come first
_UNASKED = {"mood-for-coaches": 19}  # and then the work that someone is waiting for


def work(workspace: Workspace, kind: str, id: int) -> None:
    workspace.jobs.claim(id)
    Thread(target=_stop_when_cancelled, args=[workspace, kind, id], daemon=True).start()
    try:
        pkgutil.resolve_name(TASKS[kind])(workspace, partial(workspace.jobs.progress, id), **json.load(sys.stdin))
    except InputError as error:
        workspace.jobs.finish(id, str(error))
    except Exception as error:
        # Where it happened but not the message, which could quote a patient.
        traceback.print_tb(error.__traceback__)
        workspace.jobs.finish(id, f"The work failed unexpectedly ({type(error).__name__}). No data were lost.")
    else:
        workspace.jobs.finish(id)


def _stop_when_cancelled(workspace: Workspace, kind: str, id: int) -> None:
    while (job := workspace.jobs.latest(kind)) and job.id == id and job.state == "running":
        time.sleep(0.5)
    # A study's model fits would otherwise keep the cores busy.
    for child in multiprocessing.active_children():
        child.terminate()
    os._exit(0)


if __name__ == "__main__":
    tune_interpreter()
    if hasattr(os, "nice"):
        os.nice(_UNASKED.get(sys.argv[2], _NICENESS))
    work(Workspace.open(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
