"""Spreads independent work over processes, which inherit the syntax trees instead of being sent them."""

import gc
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# In a worker: does the work for the item at an index.
_work: Callable[[int], Any]


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """The results, in order. They must be fit for pickling, and whatever else `work` changes may be lost."""
    jobs = min(jobs, len(items))
    if jobs < 2 or not hasattr(os, "fork"):
        return list(map(work, items))
    # Slow to import, and small runs do not get here.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(jobs, get_context("fork"), _start, (lambda index: work(items[index]),)) as pool:
        return list(pool.map(_do, range(len(items))))


def _start(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    # A collection would copy every page of the trees that this process shares.
    gc.freeze()


def _do(index: int) -> Any:
    return _work(index)
