"""Python's own settings, for Coachlight's commands and jobs. A program that imports Coachlight keeps its own."""

import atexit
import gc

_OBJECTS_PER_COLLECTION = 100_000


def tune_interpreter() -> None:
    # The libraries' million objects would otherwise be searched for cycles again and again, and once more at exit.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
