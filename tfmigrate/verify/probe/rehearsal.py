"""Takes a program through all its steps quickly, and without its data.

The old side leads: it skips the statements that fail for want of data, and leaves each loop once that has run a few
steps. The new side may skip only what the old side skipped, and leaves the same loops at the same turn.
"""

from __future__ import annotations

import ast
import builtins
import collections
import socket
import sys
import traceback
from typing import Any, Callable, Iterable, Iterator

from . import absent
from .absent import Absent, NoData
from .emulation import NeedsTensorFlow1
from .guarding import HOOK, Guards
from .places import Places, frames
from .surroundings import on_main_thread

_STEPS_IN_A_LOOP = 20
_FEWEST_TURNS = 2
_LIBRARIES = ("tensorflow", "keras", "tf_keras", "tf_support", "absl")


class Offline(OSError):
    pass


def _refuse_network(*_: Any, **__: Any) -> Any:
    raise Offline("nothing is downloaded for sample inputs")


class Rehearsal:
    def __init__(self, places: Places) -> None:
        self.places = places
        self._tried: dict[str, set[int]] = {}
        self._absences: collections.Counter[str] = collections.Counter()
        self._loops: collections.Counter[str] = collections.Counter()

    def install(self) -> None:
        setattr(builtins, HOOK, self)
        absent.pass_through_numpy()
        socket.getaddrinfo = _refuse_network

    def change(self, tree: ast.Module, filename: str) -> ast.Module:
        guards = Guards()
        self._tried[filename] = guards.tried
        changed: ast.Module = guards.visit(tree)
        return changed

    def absent(self, name: str) -> Absent:
        self._absences[name] += 1
        return Absent(name, self._absences[name])

    def skips(self, key: str) -> bool:
        error: Any = sys.exc_info()[1]
        tried = any(frame.f_lineno in self._tried.get(frame.f_code.co_filename, ()) for frame in frames())
        if not on_main_thread() or isinstance(error, StopIteration) or (tried and not isinstance(error, NoData)):
            return False
        return self._skips(key, error)

    def shortened(self, key: str, items: Iterable[Any]) -> Iterator[Any]:
        return (item for _, item in zip(iter(self.turns(key).__next__, False), items))

    def turns(self, key: str) -> Iterator[bool]:
        """True for each turn that a loop may take."""
        self._loops[key] += 1
        return self._turns(f"{key} {self._loops[key]}")

    def _skips(self, key: str, error: Exception) -> bool:
        raise NotImplementedError

    def _turns(self, loop: str) -> Iterator[bool]:
        raise NotImplementedError

    def events(self) -> dict[str, Any]:
        raise NotImplementedError


class Leading(Rehearsal):
    def __init__(self, places: Places, steps: Callable[[], int]) -> None:
        super().__init__(places)
        self._steps = steps
        self._skipped: list[dict[str, Any]] = []
        self._left: dict[str, dict[str, Any]] = {}

    def _skips(self, key: str, error: Exception) -> bool:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if isinstance(error, NeedsTensorFlow1) or (missing or "").partition(".")[0] in _LIBRARIES:
            return False
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        in_library = any(module.startswith((*_LIBRARIES, __name__.partition(".")[0])) for module in modules)
        # Skipped statements and shortened loops make later ones fail, such as a plot of every step's loss.
        follows = (self._skipped or self._left) and not in_library
        if not (missing or follows or isinstance(error, (NoData, OSError))):
            return False
        text = f"{type(error).__name__}: {error}".splitlines()[0][:200]
        place = {"stack": self.places.here()[:1], "step": self._steps()}
        self._skipped.append({"key": key, "kind": type(error).__name__, "text": text, "missing": missing, **place})
        return True

    def _activity(self) -> int:
        return self._steps() + len(self._skipped) + absent.truth_tests()

    def _turns(self, loop: str) -> Iterator[bool]:
        start, turn = self._activity(), 0
        while turn < _FEWEST_TURNS or self._activity() - start < _STEPS_IN_A_LOOP or not on_main_thread():
            turn += 1
            yield True
        self._left[loop] = {"turns": turn, "stack": self.places.here()[:1], "step": self._steps()}
        yield False

    def events(self) -> dict[str, Any]:
        return {"skipped": self._skipped, "left": self._left}


class Following(Rehearsal):
    def __init__(self, places: Places, old: dict[str, Any]) -> None:
        super().__init__(places)
        self._to_skip, self._to_leave = list(old["skipped"]), dict(old["left"])
        self._missing = {skip["missing"] for skip in self._to_skip}

    def install(self) -> None:
        super().install()
        sys.meta_path.insert(0, self)  # type: ignore[arg-type,unused-ignore]

    def find_spec(self, name: str, *_: Any) -> None:
        """A package that the old side lacked must not supply data here."""
        if name in self._missing:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def _skips(self, key: str, error: Exception) -> bool:
        fitting = [skip for skip in self._to_skip if skip["key"] == key]
        if isinstance(error, NoData):
            # The rewrite changes the words of a statement that ran a step.
            fitting += [skip for skip in self._to_skip if skip["kind"] == NoData.__name__]
        if fitting:
            self._to_skip.remove(fitting[0])
        return bool(fitting)

    def _turns(self, loop: str) -> Iterator[bool]:
        while loop not in self._to_leave:
            yield True
        yield from [True] * self._to_leave[loop]["turns"]
        del self._to_leave[loop]
        yield False

    def events(self) -> dict[str, Any]:
        """Where the old side skipped or left something and this side did not."""
        return {"unfollowed": sorted([*self._to_skip, *self._to_leave.values()], key=lambda each: each["step"])[:1]}


def involves_absent_data(error: BaseException, places: Places) -> bool:
    library = (f for f, _ in traceback.walk_tb(error.__traceback__) if not places.path_of(f.f_code.co_filename))
    handed = any(absent.token_of(value) for frame in library for value in frame.f_locals.values())
    return isinstance(error, (NoData, Offline)) or "absent" in str(error).lower() or handed
