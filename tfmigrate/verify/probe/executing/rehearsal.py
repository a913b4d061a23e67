"""Takes a program through all its steps quickly and, for sample inputs, without its data.

The old side leads: it leaves each loop once that has run enough steps, and skips the statements that fail for want of
data. The new side leaves the same loops at the same turn, and may skip only what the old side skipped.
"""

from __future__ import annotations

import ast
import builtins
import collections
import itertools
import operator
import re
import socket
import sys
import threading
import traceback
from time import monotonic
from typing import Any, Iterable, Iterator, NamedTuple

from ..inputs import absent
from ..inputs.absent import Absent, NoData
from ..records.places import Places, frames
from ..sides.recorder import Recorder
from ..sides.side import Side
from .emulation import NeedsTensorFlow1
from .guarding import HOOK, Guards, Loops

_FEWEST_TURNS = 2
# A loop over so few things, such as phases or models, does something else at each turn.
_SHORT_LIST = 8
_LONGEST = 1 << 62
_LIBRARIES = ("tensorflow", "keras", "tf_keras", "tf_support", "absl")
# TensorFlow has errors of its own for these.
_NO_FILE = re.compile("; No such file or directory|not a valid checkpoint|load save_path when it is None")


class Loop(NamedTuple):
    """A loop at the start of a turn."""

    # The same on both sides.
    name: str
    key: str
    turn: int
    length: int | None
    is_short: bool
    steps: int
    began: float


class Offline(OSError):
    pass


def _refuse_network(*_: Any, **__: Any) -> Any:
    raise Offline("nothing is downloaded for sample inputs")


class Rehearsal:
    def __init__(self, side: Side) -> None:
        self.side, self.places = side, side.places
        self.skipping: bool = side.job["samples"]
        # The keys of the loops in the modules that have been loaded.
        self.keys: set[str] = set()
        self.skipped: list[dict[str, Any]] = []
        self._tried: dict[str, set[int]] = {}
        self._absences: collections.Counter[str] = collections.Counter()
        self._counts: collections.Counter[str] = collections.Counter()

    def install(self) -> None:
        setattr(builtins, HOOK, self)
        if self.skipping:
            absent.pass_through_numpy()
            absent.keep_from_open()
            absent.stand_in_for_options()
            socket.getaddrinfo = _refuse_network

    def change(self, tree: ast.Module, filename: str) -> ast.Module:
        changer = Guards() if self.skipping else Loops()
        changed: ast.Module = changer.visit(tree)
        self._tried[filename] = getattr(changer, "tried", set())
        self.keys |= changer.keys
        return changed

    def absent(self, name: str) -> Absent:
        self._absences[name] += 1
        return Absent(name, self._absences[name])

    def skips(self, key: str) -> bool:
        error: Any = sys.exc_info()[1]
        tried = any(frame.f_lineno in self._tried.get(frame.f_code.co_filename, ()) for frame in frames())
        elsewhere = threading.current_thread() is not threading.main_thread()
        if elsewhere or isinstance(error, StopIteration) or (tried and not isinstance(error, NoData)):
            return False
        return self._skips(key, error)

    def shortened(self, key: str, items: Iterable[Any]) -> Iterator[Any]:
        is_list = isinstance(items, (list, tuple, dict, type({}.items())))
        length = len(items[:_LONGEST]) if isinstance(items, range) else len(items) if is_list else None  # type: ignore[arg-type]
        turns = self.turns(key, length, is_short=is_list and (length or 0) <= _SHORT_LIST)
        return map(operator.itemgetter(1), zip(iter(turns.__next__, False), items))

    def turns(self, key: str, length: int | None = None, is_short: bool = False) -> Iterator[bool]:
        """True for each turn that a loop may take."""
        start, began = self._activity(), monotonic()
        for turn in itertools.count():
            if turn >= _FEWEST_TURNS and turn != length and self._activity() > start:
                # Only loops that take steps are counted: those that build run more often in a trace than in a graph.
                self._counts[f"{key} at {turn}"] += 1
                name = f"{key} at {turn} #{self._counts[f'{key} at {turn}']}"
                if self._leaves(Loop(name, key, turn, length, is_short, self._activity() - start, began)):
                    break
            yield True
        yield False

    def _activity(self) -> int:
        return self.side.activity + len(self.skipped) + absent.truth_tests()

    def _skips(self, key: str, error: Exception) -> bool:
        raise NotImplementedError

    def _leaves(self, loop: Loop) -> bool:
        raise NotImplementedError

    def events(self) -> dict[str, Any]:
        raise NotImplementedError


class Leading(Rehearsal):
    def __init__(self, side: Recorder) -> None:
        super().__init__(side)
        self._recorder = side
        self.left: dict[str, dict[str, Any]] = {}

    def _skips(self, key: str, error: Exception) -> bool:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if isinstance(error, NeedsTensorFlow1) or (missing or "").partition(".")[0] in _LIBRARIES:
            return False
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        ours = __name__.partition(".")[0]
        in_library = any(module.startswith((*_LIBRARIES, ours)) and module != absent.__name__ for module in modules)
        # Skipped statements and shortened loops make later ones fail, such as a plot of every step's loss.
        follows = (self.skipped or self.left) and not in_library
        if not (missing or follows or _wants_input(key, error)):
            return False
        text = f"{type(error).__name__}: {error}".splitlines()[0][:200]
        self.skipped.append(
            {"key": key, "kind": type(error).__name__, "text": text, "missing": missing, **self._here()}
        )
        return True

    def _here(self) -> dict[str, Any]:
        return {"stack": self.places.here()[:1], "step": len(self._recorder.runs)}

    def _leaves(self, loop: Loop) -> bool:
        job = self.side.job
        slow = job["loop_seconds"] and monotonic() - loop.began > job["loop_seconds"]
        large = self.side.writer.size > job["bytes"] / 4
        enough = job["loop_steps"] and (loop.steps >= job["loop_steps"] or slow or large)
        if not enough or loop.is_short or not self.side.threads.is_alone():
            return False
        self.left[loop.name] = {"key": loop.key, "turns": loop.turn, "length": loop.length, **self._here()}
        return True

    def events(self) -> dict[str, Any]:
        return {"skipped": self.skipped, "left": self.left, "keys": sorted(self.keys)}


class Following(Rehearsal):
    def __init__(self, side: Side, old: dict[str, Any]) -> None:
        super().__init__(side)
        self._to_skip, self._to_leave = list(old.get("skipped", ())), dict(old.get("left", {}))
        self._missing = {skip["missing"] for skip in self._to_skip}
        self._old_keys = old.get("keys")
        self._other_lengths: list[dict[str, Any]] = []

    def install(self) -> None:
        super().install()
        sys.meta_path.insert(0, self)  # type: ignore[arg-type,unused-ignore]

    def find_spec(self, name: str, *_: Any) -> None:
        """A package that the old side lacked must not supply data here."""
        if name in self._missing:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def _skips(self, key: str, error: Exception) -> bool:
        fitting = [skip for skip in self._to_skip if skip["key"] == key]
        # The rewrite changes the words of a statement that ran a step, or restored a checkpoint.
        if isinstance(error, NoData):
            fitting += [skip for skip in self._to_skip if skip["kind"] == NoData.__name__]
        elif _NO_FILE.search(str(error)):
            fitting += [skip for skip in self._to_skip if _NO_FILE.search(skip["text"])]
        if fitting:
            self._to_skip.remove(fitting[0])
            self.skipped.append(fitting[0])
        return bool(fitting)

    def turns(self, key: str, length: int | None = None, is_short: bool = False) -> Iterator[bool]:
        if self._old_keys is not None:
            return super().turns(key, length, is_short)
        # Version 1 of the recording names a loop by how often it has been entered.
        self._counts[key] += 1
        left = self._to_leave.pop(f"{key} {self._counts[key]}", None)
        return iter([True] * left["turns"] + [False]) if left else itertools.repeat(True)

    def _leaves(self, loop: Loop) -> bool:
        name = loop.name
        if loop.key not in self._old_keys and self._to_leave:  # type: ignore[operator]
            # The migration may have reworded the loop that is next to be left.
            name, left = next(iter(self._to_leave.items()))
            lengths = {left["length"], loop.length} - {None}
            if left["key"] in self.keys or left["turns"] != loop.turn or len(lengths) > 1:
                return False
        left = self._to_leave.pop(name, None)
        if left and len({left["length"], loop.length} - {None}) > 1:
            self._other_lengths.append({**left, "new_length": loop.length, "new_stack": self.places.here()[:1]})
        return left is not None

    def events(self) -> dict[str, Any]:
        """Where the old side skipped or left something and this side did not."""
        unfollowed = sorted([*self._to_skip, *self._to_leave.values()], key=lambda each: each["step"])
        return {"unfollowed": unfollowed[:1], "other_lengths": self._other_lengths[:1]}


def _wants_input(key: str, error: Exception) -> bool:
    if isinstance(error, AssertionError):
        return not {"exists", "isfile", "isdir", "Exists"}.isdisjoint(key.split())
    return isinstance(error, (NoData, OSError, EOFError)) or bool(_NO_FILE.search(str(error)))


def involves_absent_data(error: BaseException, places: Places) -> bool:
    library = (f for f, _ in traceback.walk_tb(error.__traceback__) if not places.path_of(f.f_code.co_filename))
    handed = any(absent.token_of(value) for frame in library for value in frame.f_locals.values())
    return isinstance(error, (NoData, Offline)) or "absent" in str(error).lower() or handed
