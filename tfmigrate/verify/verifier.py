"""Runs the old side, then the new side against it, until the two are matched as well as they can be."""

import copy
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from tfmigrate.outcome import Program
from tfmigrate.verify import judge, planning, workspace
from tfmigrate.verify.interpreter import Interpreter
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
_MNIST_LOADER = Path(__file__).parents[1] / "transforms" / "support" / "mnist.py"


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
        self._emulated = tf1_python is None
        self._scratch = tempfile.TemporaryDirectory(prefix="tfmigrate-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).resolve()
        self._interpreters: dict[str, Interpreter] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for interpreter in self._interpreters.values():
            interpreter.close()
        self._scratch.cleanup()

    def interpreter(self, side: str) -> Interpreter:
        if side not in self._interpreters:
            legacy = side == "old" and self._emulated
            self._interpreters[side] = Interpreter(self._pythons[side], self.folder / f"{side}-python", legacy)
        return self._interpreters[side]

    def _run(self, side: str, tree: Tree, launch: Launch, options: Options, **more: Any) -> Recording | str:
        # Both sides run at one path, since programs print it.
        root = self.folder / "copy" / "tree"
        workspace.clear(root.parent)
        workspace.copy(tree, root)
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
        return self.interpreter(side).run({**job, **more})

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
        record = record_for(launch, programs)

        def attempt(plan: dict[str, Any]) -> tuple[Check, Recording | None]:
            check = copy.deepcopy(blank)
            new = self._run("new", tree, launch, options, reference=old.folder, plan=plan, record=record)
            if isinstance(new, Recording):
                judge.judge(check, old, new, record, Tolerance(options.rtol, options.atol))
                return check, new
            check.summary = "the new side ran out of time" if new == "timeout" else f"the new side crashed: {new}"
            if new != "timeout":
                check.verdict, check.difference = Verdict.DIFFERS, Difference(None, check.summary)
            return check, None

        return _best_attempt(attempt, old, record)


def _best_attempt(attempt: Any, old: Recording, record: dict[str, Any]) -> Check:
    """The first run has to guess each variable's partner before it has seen the rest. Later ones need not guess."""
    used: dict[str, Any] = {}
    check: Check
    check, new = attempt(used)
    for _ in range(3):
        if new is None or new["end"] == "timeout":
            return check
        plan = planning.plan(old, new, record, by_use=False)
        plan["ranks"] = {**used.get("ranks", {}), **plan["ranks"]}
        settled = planning.pairs_were_followed(plan, new) and planning.starts_were_followed(plan, new)
        if settled and (check.verdict is Verdict.EQUAL or plan["ranks"] == used.get("ranks", {})):
            break
        used = plan
        check, new = attempt(used)
    if new is None or check.verdict is not Verdict.DIFFERS:
        return check
    # Where names and the record leave two ways to match, or to share out the noise, either may be the right one.
    others = (
        [{**plan, "skip_idle": True}]
        if any(run["idle_noise"] and run["draws"] and not run["writes"] for run in old["runs"]) and not record["runs"]
        else []
    )
    by_use = {**planning.plan(old, new, record, by_use=True), "ranks": plan["ranks"]}
    if by_use["pairs"] != plan["pairs"]:
        others.append(by_use)
    for other in others:
        second: Check = attempt(other)[0]
        if second.verdict is Verdict.EQUAL:
            return second
    return check
