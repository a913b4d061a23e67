"""Runs the old side, then the new side against it."""

import copy
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from tfmigrate.core.outcome import Program
from tfmigrate.verify.judging import attempts, judge, written
from tfmigrate.verify.launch import Launch, record_for
from tfmigrate.verify.probe.records.closeness import Tolerance
from tfmigrate.verify.probe.records.recording import EVENTS, FILES, Recording
from tfmigrate.verify.probe.watching.suites import RUNNERS
from tfmigrate.verify.result import Check, Difference, Verdict
from tfmigrate.verify.running import sandbox, workspace
from tfmigrate.verify.running.floor import Floor
from tfmigrate.verify.running.interpreter import LEGACY_KERAS, Interpreter, has_keras_2
from tfmigrate.verify.running.workspace import Tree

# A loop is left after so many steps or, unless a number was asked for, seconds.
_LOOP_STEPS, _SAMPLE_LOOP_STEPS, _LOOP_SECONDS = 100, 20, 5
# Some loops cannot be left, so the whole run may take this many times as much.
_LOOPS_IN_A_RUN = 12
_MOST_REFUSALS = 8
_RECORDING_BYTES = 4 << 30
_MNIST_LOADER = Path(__file__).parents[1] / "transforms" / "support" / "inputs" / "mnist.py"


@dataclass(frozen=True)
class Options:
    steps: int | None = None
    rtol: float | None = None
    atol: float | None = None
    timeout: float = 300
    inputs: Path | None = None


class Verifier:
    """Holds a scratch folder and the two interpreters, for any number of comparisons."""

    def __init__(self, tf1_python: str | None = None, tf2_python: str | None = None, protected: bool = True) -> None:
        self.protection = sandbox.choose() if protected else None
        # The user's environment has the project's other libraries, so it emulates TensorFlow 1 where it can.
        emulator = tf2_python if not tf1_python and tf2_python and has_keras_2(tf2_python) else sys.executable
        self._pythons = {"old": tf1_python or emulator, "new": tf2_python or sys.executable}
        self._emulates = tf1_python is None
        self._legacy_keras = {"old": self._emulates, "new": _is_on(os.environ.get(LEGACY_KERAS))}
        self._scratch = tempfile.TemporaryDirectory(prefix="tfmigrate-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).resolve()
        self._area = workspace.Area(self.folder)
        # The paths that the protection could not give a private copy of by itself.
        self._refused: set[Path] = set()
        self._floor: Floor | None = None
        # Whether the old side's working copy has been rewritten.
        self._on_floor = False
        self._interpreters: dict[tuple[str, bool], Interpreter] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for interpreter in self._interpreters.values():
            interpreter.close()
        workspace.clear(self.folder)
        self._scratch.cleanup()

    def interpreter(self, side: str, legacy_keras: bool = False) -> Interpreter:
        wants_keras_2 = self._legacy_keras[side] and not (side == "old" and self._on_floor)
        key = self._pythons[side], legacy_keras or wants_keras_2
        if key not in self._interpreters:
            self._interpreters[key] = Interpreter(key[0], self.folder / f"python-{len(self._interpreters)}", key[1])
        return self._interpreters[key]

    def _run(self, side: str, tree: Tree, launch: Launch, options: Options, **more: Any) -> Recording | str:
        recording = self._run_on(side, False, tree, launch, options, more)
        # TensorFlow was loaded before the program could choose its Keras.
        chose_keras_2 = isinstance(recording, Recording) and _is_on(recording["legacy_keras"])
        if chose_keras_2 and self.interpreter(side, True) is not self.interpreter(side):
            return self._run_on(side, True, tree, launch, options, more)
        return recording

    def _run_on(
        self, side: str, legacy_keras: bool, tree: Tree, launch: Launch, options: Options, more: dict[str, Any]
    ) -> Recording | str:
        area = self._area
        for _ in range(_MOST_REFUSALS):
            area.start(side, tree)
            for path, content in self._floor.files.items() if self._floor and more.get("on_floor") else ():
                workspace.put(area.root / path, content)
            workspace.make_runnable(area.root, launch.entry, python2=side == "old")
            relocated = sandbox.make_room(self.protection, self._refused, area) if self.protection else []
            job = {**vars(launch), **self._job(self.folder / side, options), "side": side, "relocated": relocated}
            recording = self.interpreter(side, legacy_keras).run({**job, **more})
            refused = sandbox.refused(self.folder / side / "log", area.root / launch.cwd, area)
            if refused <= self._refused or not self.protection:
                break
            self._refused |= refused
        if refused and self.protection and isinstance(recording, Recording):
            recording.events["refused"] = str(min(refused))
        return recording

    def _job(self, out: Path, options: Options) -> dict[str, Any]:
        places = {name: str(getattr(self._area, name)) for name in ("scratch", "root", "layer", "temporary")}
        limits = {"timeout": options.timeout, "rtol": options.rtol, "atol": options.atol}
        return {**places, **limits, "out": str(out), "protection": self.protection}

    def _read_files(self, side: str, ran: Recording, options: Options, old: Recording | None) -> Recording | str | None:
        """What the files hold that the side has just written. None if there are none."""
        if not ran["written"]:
            return None
        job = {"written": ran["written"], "side": side, "reference": old and old.folder}
        return self.interpreter(side).run({**self._job(Path(ran.folder, FILES), options), **job})

    def record(self, tree: Tree, launch: Launch, options: Options) -> Recording | str:
        """The old side's recording, which lasts until the next, or why there is none."""
        if not launch.follows:
            self._area.forget("old")
            self._on_floor = False
        if not (launch.is_installed or tree.has(launch.entry)):
            return f"the old tree has no {launch.entry}"
        old = self._run_old(tree, launch, options)
        if self._emulates and not self._on_floor and isinstance(old, Recording) and judge.needs_more_than_compat(old):
            if self._floor is None or self._floor.tree is not tree:
                self._floor = Floor(tree, self.folder / "floor")
            self._on_floor = True
            old = self._run_old(tree, launch, options)
        if isinstance(old, str):
            found: Recording | str = (
                "the old side ran out of time" if old == "timeout" else f"the old side crashed: {old}"
            )
        else:
            found = _refusal(old) or judge.unusable(old, launch.samples) or old
        if isinstance(found, Recording) and isinstance(files := self._read_files("old", found, options, None), str):
            found = f"the files that the old side wrote cannot be read: {files}"
        self._area.keep("old")
        return found

    def _run_old(self, tree: Tree, launch: Launch, options: Options) -> Recording | str:
        steps = options.steps or (_SAMPLE_LOOP_STEPS if launch.samples else _LOOP_STEPS)
        old = self._run(
            "old",
            tree,
            launch,
            options,
            on_floor=self._on_floor,
            # A test would fail with its loops left.
            loop_steps=None if launch.module in RUNNERS else steps,
            loop_seconds=None if options.steps else _LOOP_SECONDS,
            steps=steps * _LOOPS_IN_A_RUN,
            seconds=None if options.steps else _LOOP_SECONDS * _LOOPS_IN_A_RUN,
            bytes=_RECORDING_BYTES,
            mnist_loader=str(_MNIST_LOADER.resolve()),
            inputs=options.inputs and str(options.inputs.resolve()),
        )
        if self._floor and self._on_floor and isinstance(old, Recording):
            self._floor.as_original(old)
        return old

    def compare(
        self, old: Recording | str, tree: Tree, launch: Launch, options: Options, programs: Sequence[Program] = ()
    ) -> Check:
        if not launch.follows:
            self._area.forget("new")
        blank = Check(launch.entry, launch.command, launch.title)
        if isinstance(old, str) or not (launch.is_installed or tree.has(launch.entry)):
            blank.summary = old if isinstance(old, str) else f"the new tree has no {launch.entry}"
            return blank
        blank.reference = {"tensorflow": old["tensorflow"], "emulated": old["emulated"]}
        blank.files = sorted({place[0] for run in old["runs"] for place in run["stack"]})
        if old.events.get("support"):
            blank.reference["support"] = "both" if programs else "old"
        tolerance = Tolerance(options.rtol, options.atol)

        def attempt(plan: dict[str, Any], record: dict[str, Any]) -> tuple[Check, Recording | None]:
            check = copy.deepcopy(blank)
            new = self._run("new", tree, launch, options, reference=old.folder, plan=plan, record=record)
            if isinstance(new, Recording) and (refusal := _refusal(new)):
                check.summary = refusal
                return check, None
            if isinstance(new, Recording):
                judge.judge(check, old, new, record, tolerance)
                return check, new
            check.summary = "the new side ran out of time" if new == "timeout" else f"the new side crashed: {new}"
            if new != "timeout":
                check.verdict, check.difference = Verdict.DIFFERS, Difference(None, check.summary)
            return check, None

        check = attempts.best(attempt, old, record_for(launch, programs))
        # The search ends at an attempt that is equal, so its files are still there.
        if check.verdict is Verdict.EQUAL:
            judge.conclude(check, self._compare_files(old, Recording(str(self.folder / "new")), options))
        self._area.keep("new")
        return check

    def _compare_files(self, old: Recording, new: Recording, options: Options) -> written.Written:
        if old["written"] is None:
            return written.Written(
                notes=["written files are not compared, since this recording holds none: make it again"]
            )
        if old["end"] != "finished" and not (old["broke"] and new["broke"]):
            return written.Written(notes=["written files are not compared, since the run was cut"])
        if new["end"] != "finished" and not new["broke"]:
            return written.Written(not_compared=["the written files, since the new side did not come to an end"])
        old_files = Recording(str(Path(old.folder, FILES))) if Path(old.folder, FILES, EVENTS).exists() else None
        new_files = self._read_files("new", new, options, old_files)
        if isinstance(new_files, str):
            return written.Written(not_compared=[f"the written files, which cannot be read: {new_files}"])
        return written.compare(old_files, new_files, old["variables"], Tolerance(options.rtol, options.atol))


def _refusal(side: Recording) -> str | None:
    path = side.events.get("refused")
    return path and f"the program writes to {path}, and this system's protection cannot give it a private copy of that"


def _is_on(setting: str | None) -> bool:
    return setting in ("1", "true", "True")
