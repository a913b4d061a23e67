"""The new side: starts from the old side's values and draws, and writes down what it computes from them."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, Callable, Iterator

import numpy as np
import tensorflow as tf

from ..inputs.filling import Finder
from ..records import pairing
from ..records.closeness import Tolerance, value_gap
from ..records.places import shown
from ..records.recording import Recording, digest, plain, size_of
from ..records.sites import Sites
from ..steadying.draws import Draw
from ..watching.eager import Call
from ..watching.sessions import Run
from .noise import Noise
from .side import Side
from .state import LOOKAHEAD, State, Tracked

# Calls in a row that leave the state unmatched, after which it is taken as lost.
_PATIENCE = 20


class Follower(Side):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        self.old, self.plan = Recording(job["reference"]), job["plan"]
        self.state = State(self.old, Tolerance(job["rtol"], job["atol"]))
        self.noise = Noise(self.old, self.plan)
        self.sites = Sites(self.old["runs"], job["record"]["runs"])
        self.results: list[dict[str, Any]] = []
        self.finder = Finder(self.old)
        # True inside a step and inside verify's own work, where nothing is watched.
        self.busy = False
        # Whether a variable may have been assigned since the last comparison.
        self.dirty = False
        self._calls = self._lines = self._misses = self._eager_updates = 0
        self._paired: int | None = None
        self._starting = False
        self._returned: set[str] = set()
        self._sizes = {size_of(value["array"]) for run in self.old["runs"] for value in run["values"]}
        self._index: dict[Any, int] = {}
        self._runner_of: dict[Any, Any] = {}
        self._read_ahead: dict[Any, Any] = {}

    @contextlib.contextmanager
    def _working(self) -> Iterator[None]:
        outer, self.busy = self.busy, True
        try:
            yield
        finally:
            self.busy = outer

    def position(self, paired: int | None = None) -> int:
        """The old run that the program is at, or else the earliest that it can be at."""
        return max(self.state.cursor, self.sites.last + 1) if paired is None else paired

    def is_through(self) -> bool:
        return not self.state.upcoming() and self.sites.upcoming() is None

    def repeat(self) -> None:
        self.noise.repeat()

    def choose(self, draw: Draw) -> int:
        if draw.context == "eager":
            self.settle_if_dirty()
        first = self.position()
        upcoming = self.state.upcoming()
        runs = range(
            first, upcoming[-1] + 1 if len(upcoming) == LOOKAHEAD and upcoming[-1] >= first else len(self.old["runs"])
        )
        if self._paired is not None:
            runs = range(self._paired, self._paired + 1)
        return self.noise.choose(draw, runs, runs.start, self._starting)

    def on_line(self, text: str, stack: list[Any]) -> None:
        self.printed.append({"text": text, "stack": stack[:1]})
        # A recording of version 1 has only the lines with digits.
        self._lines += any(map(str.isdigit, text))
        if self._lines > 2 * len(self.old["printed"]) + 200:
            self._stop_if_cut()

    def _stop_if_cut(self) -> None:
        if self.old["end"] == "cut":
            self.finish("cut")

    def on_bookkeeping(self, variable: Any) -> None:
        """A variable of Keras's own, such as an optimizer's count of steps or a metric's total."""
        self.state.bookkeeping.append(functools.partial(_value_of, variable))

    def on_variable(self, variable: Any, info: dict[str, Any]) -> int | None:
        read = functools.partial(_value_of, variable)

        def write(value: Any) -> None:
            with tf.init_scope():
                tf.raw_ops.AssignVariableOp(resource=variable.handle, value=tf.constant(value, variable.dtype))

        with self._working():
            value = read()
            if value is None:
                return None
            shown_as = {"shape": list(value.shape), "dtype": variable.dtype.name, "trainable": bool(variable.trainable)}
            return self._adopt(Tracked({**info, **shown_as, "draws": list(self.noise.recent)}, read, write))

    def _adopt(self, tracked: Tracked) -> int:
        index, partner = len(self.state.tracked), None
        if tracked.info["role"] == "weight" and index < self.plan.get("known", 0):
            partner = self.plan["pairs"].get(str(index))
        elif tracked.info["role"] == "weight":
            taken = {other.old for other in self.state.tracked if other.old is not None}
            taken.update(self.plan.get("pairs", {}).values())
            partner = pairing.guess(tracked.info, self.old["variables"], taken, self.job["record"]["variables"])
        self.state.adopt(tracked, partner)
        self.noise.recent = []
        return index

    def has_just_started(self, index: int | None) -> bool:
        """Whether the variable holds the value that its partner is first given here, and not given anew."""
        tracked, now = None if index is None else self.state.tracked[index], self.position()
        if tracked is None or tracked.old is None or any(run["restarts"] for run in self.old["runs"][now : now + 1]):
            return False
        partner = self.old["variables"][tracked.old]
        with self._working():
            return partner["born"] >= now and digest(tracked.read()) == tracked.digest

    def settle_if_dirty(self) -> None:
        if self.dirty and not self.busy:
            self._settle(False, shown(self.places.here()), conclusive=False)

    def on_update(self) -> None:
        """An optimizer has been applied outside any step function."""
        self._eager_updates += 1
        self.activity += 1
        self._settle(False, shown(self.places.here()), conclusive=True)
        if self._misses and self._eager_updates > len(self.old["runs"]) + _PATIENCE:
            self.finish("cut")

    def _settle(self, wrote: bool, place: str | None, conclusive: bool) -> None:
        self.dirty = False
        if self._misses > _PATIENCE:
            return
        beyond = self._paired is None and not self.state.upcoming() and self.state.failure is None
        with self._working():
            matched = self.state.settle(wrote, place, conclusive, self._paired)
        self._misses = 0 if matched else self._misses + conclusive
        if not matched and beyond and self.old["end"] == "cut" and self.sites.upcoming() is None:
            self.state.failure = None
            self.finish("cut")

    def on_read(self, value: Any) -> None:
        array = plain(value)
        self.activity += 1
        if array is None or digest(array) in self._returned:
            return
        self.settle_if_dirty()
        self._note("read", shown(self.places.here()), self.state.cursor, [self._output(array)])
        if len(self.results) > 100 * len(self.old["runs"]) + 10_000:
            self._stop_if_cut()

    def _output(self, array: Any, **more: Any) -> dict[str, Any]:
        stored = self.writer.add(array) if array.size in self._sizes else None
        return {"array": stored, "shape": list(array.shape), "dtype": array.dtype.str, **more}

    def _note(self, kind: str, place: str | None, before: int, outputs: list[Any], inputs: Any = ()) -> None:
        run = self.old["runs"][self._paired] if self._paired is not None else None
        self.results.append(
            {
                "kind": kind,
                "place": place,
                "run": self._paired,
                "passed": [before, self.state.cursor],
                "outputs": outputs,
                "other_input": run and self._other_input(run, inputs),
            }
        )

    def _other_input(self, run: dict[str, Any], inputs: Any) -> str | None:
        """The name of an old feed that the new side passed another value for."""
        members = [member for given in inputs if isinstance(given, (list, tuple)) for member in given]
        arrays = [array for array in map(plain, [*inputs, *members]) if array is not None]
        for feed in run["feeds"]:
            old = feed["array"] and self.old.array(feed["array"])
            rivals = [array for array in arrays if old is not None and array.shape == old.shape]
            if rivals and not any(value_gap(old, array, Tolerance()).close for array in rivals):
                return str(feed["names"][0])
        return None

    @contextlib.contextmanager
    def _stepping(self, paired: int | None, last: int) -> Iterator[None]:
        """`last` is the old run that was paired before this one."""
        self._calls += 1
        self.activity += not self._starting
        runs = len(self.old["runs"])
        if self._calls > (runs + _PATIENCE if self._misses > _PATIENCE else 50 * runs + 1000):
            self.finish("cut")
        self._paired = paired
        self.noise.begin(self._calls)
        try:
            with self._working():
                yield
        except tf.errors.OpError:
            # A run that raises, as at the end of the data, is no step on the old side either.
            self.sites.last = last
            raise
        finally:
            self.noise.end()
            self._paired = None

    def on_call(self, call: Call, execute: Callable[..., Any]) -> Any:
        self.settle_if_dirty()
        step = self.sites.steps.get((call.path, call.qualname))
        if step is not None and self.is_through():
            self._stop_if_cut()
        last = self.sites.last
        paired = self.sites.pair((call.path, call.qualname)) if step else None
        args, kwargs = self.finder.arguments(call.function, call.args, call.kwargs, self.position(paired))
        place, before = call.place or shown(self.places.here()), self.state.cursor
        with self.threads.step(), self._stepping(paired, last):
            result = execute(*args, **kwargs)
            self._settle(paired is not None and self.old["runs"][paired]["writes"], place, conclusive=True)
            arrays = [(plain(leaf), origin) for leaf, origin in _leaves(result, step)]
            outputs = [self._output(array, origin=origin) for array, origin in arrays if array is not None]
            self._returned = {digest(array) for array, _ in arrays if array is not None}
            self._note("step" if step else "call", place, before, outputs, [*args, *kwargs.values()])
        return result

    def on_run(self, run: Run) -> list[Any]:
        self._starting = run.graph.only_starts(self._index)
        last = self.sites.last
        paired = None if self._starting else self._next_run(run)
        for name, value in run.feeds.items():
            run.feeds[name] = self.finder.sample(value, self.position(paired), run.tensor(name))
        place, before = shown(run.stack), self.state.cursor
        with self._stepping(paired, last):
            results = run.settled([])
            self._take_in(run)
            if not self._starting:
                self._settle(paired is not None and self.old["runs"][paired]["writes"], place, conclusive=True)
                arrays = [(position, array) for position, array in enumerate(map(plain, results)) if array is not None]
                outputs = [self._output(array, position=position) for position, array in arrays]
                self._note("run", place, before, outputs, run.feeds.values())
        self._starting = False
        return results

    def _next_run(self, run: Run) -> int | None:
        """Sessions on both sides go run for run, as long as the runs look alike."""
        runs, number = self.old["runs"], self.position()
        if number >= len(runs):
            self._stop_if_cut()
        if number < len(runs) and (runs[number]["fetches"], len(runs[number]["feeds"])) == (
            len(run.fetches),
            len(run.feeds),
        ):
            self.sites.last = number
            return number
        return None

    def _take_in(self, run: Run) -> None:
        if run.graph.initialized and run.runner not in self._runner_of.values():
            self.noise.era += 1
        for op, value in run.runner.read(run.graph.written):
            self._runner_of[op], self._read_ahead[op] = run.runner, value
            if op not in self._index:
                self._adopt_in_session(run, op, value)

    def _adopt_in_session(self, run: Run, op: Any, value: Any) -> None:
        def write(array: Any) -> None:
            self._read_ahead[op] = np.array(array)
            self._runner_of[op].write([(op, array)])

        info = self.sessions.describe(run, op, value, self._index)
        numbers = self.sessions.initial_draws(op) if op in run.graph.initialized else []
        info["draws"] = [self.noise.latest[number] for number in numbers if number in self.noise.latest]
        tracked = Tracked(info, lambda: self._read_ahead[op], write)
        self._index[op] = self._adopt(tracked)
        if op not in run.graph.initialized:
            tracked.digest = ""

    def events(self, end: str) -> dict[str, Any]:
        if end in ("finished", "cut"):
            with self._working():
                if self.dirty and self._misses <= _PATIENCE and (end == "finished" or self.state.upcoming()):
                    self.state.settle(False, None, True)
                self.state.drain()
                self.state.look_for_holders()
        return {
            "variables": [{**tracked.info, "old": tracked.old} for tracked in self.state.tracked],
            "results": self.results,
            "matched": self.state.matched,
            "compared": sorted(self.state.compared),
            "held": sorted(self.state.held),
            "failure": self.state.failure,
            "cursor": self.state.cursor,
            "reached": max(self.state.cursor, self.sites.last),
            "ranks": self.noise.ranks,
            "noise_faults": self.noise.faults,
            "surplus_draws": list(self.noise.surplus),
            "undrawn": self.noise.undrawn(),
        }


def _value_of(variable: Any) -> Any:
    with tf.init_scope():
        return plain(variable.read_value_no_copy().numpy())


def _leaves(result: Any, step: dict[str, Any] | None) -> Iterator[tuple[Any, Any]]:
    """Each tensor that a function returned, with the original line that the record gives for it."""
    bindings = step["results"] if step else []
    if len(bindings) == 1 and not isinstance(result, dict):
        parts = [(result, bindings[0]["origin"])]
    elif isinstance(result, dict):
        origins = {binding["name"]: binding["origin"] for binding in bindings}
        parts = [(part, origins.get(name)) for name, part in result.items()]
    elif isinstance(result, (tuple, list)) and len(result) == len(bindings):
        parts = [(part, binding["origin"]) for part, binding in zip(result, bindings)]
    else:
        parts = [(result, None)]
    for part, origin in parts:
        leaves = tf.nest.flatten(part, expand_composites=True)
        for leaf in leaves:
            if tf.is_tensor(leaf) and leaf.dtype not in (tf.resource, tf.variant):
                # The record has one line for a whole list, whose members may come from many.
                yield leaf.numpy(), origin if len(leaves) == 1 else None
