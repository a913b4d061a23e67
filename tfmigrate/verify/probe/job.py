"""Runs one side of one comparison, in a process of its own."""

from __future__ import annotations

import os
import sys
import tempfile
import threading
import traceback
from typing import Any, NoReturn

import tensorflow as tf

from . import protection
from .executing import emulation, loading
from .executing.models import Exercise, Unmatched
from .executing.rehearsal import Following, Leading, Rehearsal, involves_absent_data
from .files import artifacts
from .inputs.absent import Absent
from .records.places import PROBE
from .records.recording import VERSION
from .sides.follower import Follower
from .sides.recorder import Recorder
from .sides.side import Side
from .steadying import ordering, surroundings
from .watching import suites
from .watching.eager import Eager
from .watching.transcript import Transcript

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
    "shuffles",
    "surroundings",
    "threads",
    "traced",
    "writes",
)


def run(job: dict[str, Any]) -> NoReturn:
    try:
        log = os.open(os.path.join(job["out"], "log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.dup2(log, 1)
        os.dup2(log, 2)
        if job["protection"]:
            protection.enter(job["protection"], job["scratch"], job["layer"])
        os.environ["TMPDIR"] = tempfile.tempdir = job["temporary"]
        if "written" in job:
            artifacts.describe(job)
        else:
            _watch(job)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def _watch(job: dict[str, Any]) -> None:
    os.chdir(os.path.join(job["root"], job["cwd"]))
    side = Recorder(job) if job["side"] == "old" else Follower(job)
    watchdog = threading.Timer(job["timeout"], side.finish, ["timeout"])
    watchdog.daemon = True
    watchdog.start()
    _steady(side)
    rehearsal = _rehearsal(side)
    side.writes.install()
    suites.install()
    loading.install(side.places, [*_relocation(job), rehearsal.change], side.writes.on_import)
    transcript = sys.stdout = Transcript(side.places, side.on_line, job["layer"])
    transcript.capture_logs()
    sys.path[:0] = [os.getcwd() if job["module"] else os.path.dirname(os.path.abspath(job["script"]))]
    sys.path.append(job["root"])
    process = os.getpid()
    try:
        _run_program(side)
    except BaseException as error:
        if os.getpid() == process and (not isinstance(error, SystemExit) or error.code):
            _report(side, rehearsal, error)
    if os.getpid() == process:
        side.threads.finish(lambda: side.activity)
        side.writes.flush()
        transcript.end_line()
        side.finish("finished")


def _steady(side: Recorder | Follower) -> None:
    """Takes chance out of the run. The new side has to match a recording that an earlier release made with less."""
    old: Any = (
        side.old.events if isinstance(side, Follower) else {"steady_input": True, "version": VERSION, "seeded": ()}
    )
    if isinstance(side, Follower):
        Eager(side.places, side).install()
    elif not tf.__version__.startswith("1.") and not side.job["on_floor"]:
        emulation.install(side.places, side.job["mnist_loader"])
    steady_input = old.get("steady_input", False)
    side.draws.install(by_contest=steady_input)
    side.shuffles.install()
    if steady_input:
        ordering.install(side.shuffles.note)
    side.sessions.install(side.on_run, skips_chores=steady_input)
    side.seeded = surroundings.pin_seeds(old["seeded"])
    surroundings.pin_clocks(side.places)
    surroundings.pin_identifiers(side.places)
    if old["version"] > 1:
        surroundings.pin_dates(side.places)
        side.threads.install()


def _relocation(job: dict[str, Any]) -> list[loading.Change]:
    if not job["relocated"]:
        return []
    relocation = loading.Relocation(job["relocated"], job["layer"])
    job["arguments"] = list(map(relocation.moved, job["arguments"]))
    os.environ["HOME"] = relocation.moved(os.path.expanduser("~"))
    return [relocation.change]


def _rehearsal(side: Recorder | Follower) -> Rehearsal:
    rehearsal: Rehearsal
    if isinstance(side, Recorder):
        rehearsal = Leading(side)
        side.reporters.append(lambda: {"unused": sorted(side.maker.unused)})
    else:
        rehearsal = Following(side, side.old["samples"])
        tf.register_tensor_conversion_function(
            Absent, lambda value, dtype=None, **_: tf.constant(side.finder.sample(value, side.position()), dtype)
        )
    side.reporters.append(rehearsal.events)
    rehearsal.install()
    return rehearsal


def _run_program(side: Side) -> None:
    script, build = side.job["script"], side.job["build"]
    if side.job["module"]:
        loading.run_module(side.places, side.job["module"], side.job["arguments"])
        return
    if not build:
        loading.run(script, side.job["arguments"], "__main__")
        return
    exercise = Exercise(side.places, side.old["samples"]["members"] if isinstance(side, Follower) else None)
    side.reporters.append(lambda: {"members": exercise.members})
    exercise.run(build, loading.run(script, [], os.path.splitext(script)[0]))


def _report(side: Side, rehearsal: Rehearsal, error: BaseException) -> NoReturn:
    entries = traceback.extract_tb(error.__traceback__)
    stack = side.places.stack((entry.filename, entry.lineno or 0) for entry in reversed(entries))
    lines = [line.strip() for line in str(getattr(error, "message", None) or error).splitlines() if line.strip()]
    text = f"{type(error).__name__}: {lines[-1 if 'in user code' in str(error) else 0] if lines else ''}"[:400]
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    traceback.print_exc()
    file = entries[-1].filename
    ours = file.startswith(PROBE) and os.path.splitext(os.path.basename(file))[0] not in _RELAYS
    from_samples = side.job["samples"] and (isinstance(error, Unmatched) or involves_absent_data(error, side.places))
    described = {"text": text, "stack": stack[:1], "missing": missing, "from_samples": from_samples}
    if not ours and _follows_from_short_loops(side, rehearsal, error):
        side.broke = described
        side.writes.flush()
        side.finish("cut")
    side.finish("fault" if ours else "crash", described)


def _follows_from_short_loops(side: Side, rehearsal: Rehearsal, error: BaseException) -> bool:
    """Such as a plot of every step's loss, or a check that training has converged."""
    if isinstance(side, Follower):
        broke = side.old["broke"]
        return bool(broke) and broke["text"].partition(":")[0] == type(error).__name__ and side.is_through()
    lacks_something = isinstance(error, (ImportError, AttributeError, SystemExit, NameError, TypeError))
    return isinstance(rehearsal, Leading) and bool(rehearsal.left) and not lacks_something
