"""Spread numerical work over the cores."""

import atexit
import gc
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_THREADS = 8
_OBJECTS_PER_COLLECTION = 100_000


def tune_interpreter() -> None:
    """For Coachlight's own processes. A program that imports it keeps its settings."""
    # The libraries' million objects would otherwise be searched for cycles again and again, and once more at exit.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. NumPy, pandas and XGBoost let go of the interpreter, and threads need no copy of the data."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        yield from pool.map(work, items)
