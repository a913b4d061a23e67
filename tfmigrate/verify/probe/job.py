"""Runs one side of one comparison, in a process of its own."""

from __future__ import annotations

import os
import sys
import threading
import traceback
from typing import Any, NoReturn

import tensorflow as tf

from . import emulation, loading, ordering, surroundings
from .absent import Absent
from .eager import Eager
from .follower import Follower
from .models import Exercise, Unmatched
from .recorder import Recorder
from .rehearsal import Following, Leading, Rehearsal, involves_absent_data
from .side import Side
from .transcript import Transcript

_FOLDER = os.path.dirname(__file__)
# These only pass the program's own calls and errors along.
_RELAYS = (
    "absent",
    "draws",
    "eager",
    "emulation",
    "filling",
    "loading",
    "models",
    "ordering",
    "rehearsal",
    "surroundings",
)


def run(job: dict[str, Any]) -> NoReturn:
    try:
        log = os.open(os.path.join(job["out"], "log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.dup2(log, 1)
        os.dup2(log, 2)
        _watch(job)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def _watch(job: dict[str, Any]) -> None:
    os.chdir(os.path.join(job["root"], job["cwd"]))
    side = Recorder(job) if job["side"] == "old" else Follower(job)
    if isinstance(side, Follower):
        Eager(side.places, side).install()
    elif not tf.__version__.startswith("1."):
        emulation.install(side.places, job["mnist_loader"])
    # tfmigrate 0.1 recorded without what `steady` turns on, and the new side has to match such a recording.
    steady = isinstance(side, Recorder) or side.old.events.get("steady_input", False)
    side.draws.install(by_contest=steady)
    if steady:
        ordering.install(side.draws.note_shuffle)
    side.sessions.install(side.on_run, skips_chores=steady)
    side.seeded = surroundings.pin_seeds(side.old["seeded"] if isinstance(side, Follower) else ())
    surroundings.pin_clocks(side.places)
    surroundings.copy_on_write(job["root"])
    loading.install(side.places, _rehearsal(side).change if job["samples"] else None)
    transcript = sys.stdout = Transcript(side.places, side.on_line)
    transcript.capture_logs()
    sys.path[:0] = [os.path.dirname(os.path.abspath(job["script"]))]
    sys.path.append(job["root"])
    watchdog = threading.Timer(job["timeout"], side.finish, ["timeout"])
    watchdog.daemon = True
    watchdog.start()
    process = os.getpid()
    try:
        _run_program(side)
    except BaseException as error:
        if os.getpid() == process and (not isinstance(error, SystemExit) or error.code):
            _report(side, error)
    if os.getpid() == process:
        transcript.end_line()
        side.finish("finished")


def _rehearsal(side: Recorder | Follower) -> Rehearsal:
    rehearsal: Rehearsal
    if isinstance(side, Recorder):
        rehearsal = Leading(side.places, lambda: len(side.runs))
        side.reporters.append(lambda: {"unused": sorted(side.maker.unused)})
    else:
        rehearsal = Following(side.places, side.old["samples"])
        tf.register_tensor_conversion_function(
            Absent, lambda value, dtype=None, **_: tf.constant(side.finder.sample(value, side.position()), dtype)
        )
    side.reporters.append(rehearsal.events)
    rehearsal.install()
    return rehearsal


def _run_program(side: Side) -> None:
    script, build = side.job["script"], side.job["build"]
    if not build:
        loading.run(script, side.job["arguments"], "__main__")
        return
    exercise = Exercise(side.places, side.old["samples"]["members"] if isinstance(side, Follower) else None)
    side.reporters.append(lambda: {"members": exercise.members})
    exercise.run(build, loading.run(script, [], os.path.splitext(script)[0]))


def _report(side: Side, error: BaseException) -> NoReturn:
    entries = traceback.extract_tb(error.__traceback__)
    stack = side.places.stack((entry.filename, entry.lineno or 0) for entry in reversed(entries))
    lines = [line.strip() for line in str(getattr(error, "message", None) or error).splitlines() if line.strip()]
    text = f"{type(error).__name__}: {lines[-1 if 'in user code' in str(error) else 0] if lines else ''}"[:400]
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    traceback.print_exc()
    folder, file = os.path.split(entries[-1].filename)
    ours = folder == _FOLDER and os.path.splitext(file)[0] not in _RELAYS
    from_samples = side.job["samples"] and (isinstance(error, Unmatched) or involves_absent_data(error, side.places))
    described = {"text": text, "stack": stack[:1], "missing": missing, "from_samples": from_samples}
    side.finish("fault" if ours else "crash", described)
