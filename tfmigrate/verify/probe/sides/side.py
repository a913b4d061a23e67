"""What the old and the new side have in common: they watch a program, and end by writing down what they saw."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from typing import Any, Callable, NoReturn

import tensorflow as tf

from ..records.places import Places
from ..records.recording import Writer
from ..steadying.draws import Draw, Draws
from ..steadying.shuffles import Shuffles
from ..steadying.threads import Threads
from ..watching import suites
from ..watching.sessions import Run, Sessions
from ..watching.writes import Writes


class Side:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.places = Places(job["root"])
        self.writer = Writer(job["out"])
        self.draws = Draws(self.places, self.choose)
        self.shuffles = Shuffles(self.places)
        self.threads = Threads(self.places)
        self.writes = Writes(job["root"], job["layer"])
        self.sessions = Sessions(self.places, self.draws, self.threads, self.repeat)
        # Grows with each step, and with whatever stands for one in eager code.
        self.activity = 0
        # The error that ended the program after loops were left, perhaps for that reason.
        self.broke: dict[str, Any] | None = None
        self.printed: list[dict[str, Any]] = []
        self.seeded: set[str] = set()
        # The parts of a rehearsal add what they did to the recording.
        self.reporters: list[Callable[[], dict[str, Any]]] = []
        self._ending = threading.Lock()

    def choose(self, draw: Draw) -> int:
        raise NotImplementedError

    def repeat(self) -> None:
        raise NotImplementedError

    def on_run(self, run: Run) -> list[Any]:
        raise NotImplementedError

    def on_line(self, text: str, stack: list[Any]) -> None:
        raise NotImplementedError

    def events(self, end: str) -> dict[str, Any]:
        raise NotImplementedError

    def finish(self, end: str, error: dict[str, Any] | None = None) -> NoReturn:
        """`end` is "finished", "cut" (stopped on purpose), "crash", "timeout" or "fault" (of verify itself)."""
        self._ending.acquire()
        try:
            common = {
                "tensorflow": tf.__version__,
                "end": end,
                "legacy_keras": os.environ.get("TF_USE_LEGACY_KERAS"),
                "error": error,
                "printed": self.printed,
                "seeded": sorted(self.seeded),
                "broke": self.broke,
                "shuffles": self.shuffles.requests,
                "orders": list(self.shuffles.orders),
                "threads": len(self.threads.stepping),
                "unordered": self.threads.unordered,
                "unwatched": self.sessions.unwatched[:1],
                "tests": suites.outcomes,
                "written": self.writes.files() if end == "finished" or self.broke else {},
                "samples": {key: value for report in self.reporters for key, value in report().items()},
                "packages": sorted({name.partition(".")[0] for name in list(sys.modules)}),
            }
            self.writer.close({**self.events(end), **common})
        except BaseException:
            sys.excepthook(*sys.exc_info())
        with contextlib.suppress(Exception):
            sys.stderr.flush()
        os._exit(0)
