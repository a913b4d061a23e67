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
from tfmigrate.verify import attempts, judge, workspace
from tfmigrate.verify.interpreter import LEGACY_KERAS, Interpreter
from tfmigrate.verify.launch import Launch, record_for
from tfmigrate.verify.probe.closeness import Tolerance
from tfmigrate.verify.probe.recording import Recording
from tfmigrate.verify.result import Check, Difference, Verdict
from tfmigrate.verify.workspace import Tree

DEFAULT_STEPS = 100
# Loops are shortened for sample inputs, so this limit is seldom reached.
_SAMPLE_STEPS = 300
# With the default number of steps, a slow program is stopped sooner.
_DEFAULT_SECONDS = 10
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

    def __init__(self, tf1_python: str | None = None, tf2_python: str | None = None) -> None:
        self._pythons = {"old": tf1_python or sys.executable, "new": tf2_python or sys.executable}
        self._legacy_keras = {"old": tf1_python is None, "new": _is_on(os.environ.get(LEGACY_KERAS))}
        self._scratch = tempfile.TemporaryDirectory(prefix="tfmigrate-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).resolve()
        self._interpreters: dict[tuple[str, bool], Interpreter] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for interpreter in self._interpreters.values():
            interpreter.close()
        self._scratch.cleanup()

    def interpreter(self, side: str, legacy_keras: bool = False) -> Interpreter:
        key = self._pythons[side], legacy_keras or self._legacy_keras[side]
        if key not in self._interpreters:
            self._interpreters[key] = Interpreter(key[0], self.folder / f"python-{len(self._interpreters)}", key[1])
        return self._interpreters[key]

    def _run(
        self, side: str, tree: Tree, launch: Launch, options: Options, legacy_keras: bool = False, **more: Any
    ) -> Recording | str:
        # Both sides run at one path, since programs print it.
        root = self.folder / "copy" / "tree"
        workspace.clear(root.parent)
        workspace.copy(tree, root, workspace.COPY_BYTES)
        workspace.make_runnable(root, launch.entry, python2=side == "old")
        job = {
            **vars(launch),
            "side": side,
            "root": str(root),
            "out": str(self.folder / side),
            "timeout": options.timeout,
            "rtol": options.rtol,
            "atol": options.atol,
        }
        return self.interpreter(side, legacy_keras).run({**job, **more})

    def record(self, tree: Tree, launch: Launch, options: Options) -> Recording | str:
        """The old side's recording, which lasts until the next, or why there is none."""
        if not tree.has(launch.entry):
            return f"the old tree has no {launch.entry}"
        old = self._run(
            "old",
            tree,
            launch,
            options,
            steps=options.steps or (_SAMPLE_STEPS if launch.samples else DEFAULT_STEPS),
            seconds=None if options.steps else _DEFAULT_SECONDS,
            bytes=_RECORDING_BYTES,
            mnist_loader=str(_MNIST_LOADER.resolve()),
            inputs=options.inputs and str(options.inputs.resolve()),
        )
        if isinstance(old, str):
            return "the old side ran out of time" if old == "timeout" else f"the old side crashed: {old}"
        return judge.unusable(old) or old

    def compare(
        self, old: Recording | str, tree: Tree, launch: Launch, options: Options, programs: Sequence[Program] = ()
    ) -> Check:
        blank = Check(launch.entry, launch.command, launch.title)
        if isinstance(old, str) or not tree.has(launch.entry):
            blank.summary = old if isinstance(old, str) else f"the new tree has no {launch.entry}"
            return blank
        blank.reference = {"tensorflow": old["tensorflow"], "emulated": old["emulated"]}
        legacy_keras = False

        def attempt(plan: dict[str, Any], record: dict[str, Any]) -> tuple[Check, Recording | None]:
            nonlocal legacy_keras
            check = copy.deepcopy(blank)
            new = self._run("new", tree, launch, options, legacy_keras, reference=old.folder, plan=plan, record=record)
            # TensorFlow was loaded before the program could choose its Keras.
            if isinstance(new, Recording) and _is_on(new["legacy_keras"]) and not legacy_keras:
                legacy_keras = True
                return attempt(plan, record)
            if isinstance(new, Recording):
                judge.judge(check, old, new, record, Tolerance(options.rtol, options.atol))
                return check, new
            check.summary = "the new side ran out of time" if new == "timeout" else f"the new side crashed: {new}"
            if new != "timeout":
                check.verdict, check.difference = Verdict.DIFFERS, Difference(None, check.summary)
            return check, None

        return attempts.best(attempt, old, record_for(launch, programs))


def _is_on(setting: str | None) -> bool:
    return setting in ("1", "true", "True")
