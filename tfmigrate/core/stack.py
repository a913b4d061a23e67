"""Gives deep recursion room on Python's frame stack."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_room(work: Callable[[], T]) -> T:
    return work()


# CPython maps its frame stack in 16 kB pieces, and unmaps each as soon as it is left. The analysis crosses those edges
# all the time. A frame of just over 1 MB gets a piece of 2 MB, and all the calls within it fit in the rest.
with_room.__code__ = with_room.__code__.replace(co_stacksize=2**17)
