"""The old side: writes down each run's inputs, results, random draws and changes to variables."""

from __future__ import annotations

import collections
from time import monotonic
from typing import Any, Callable

import numpy as np
import tensorflow as tf

from ..inputs.filling import Maker
from ..records.recording import plain
from ..steadying.draws import Draw, key_for
from ..steadying.subgraph import op_of, reachable
from ..watching import run_sites
from ..watching.sessions import Run, is_global_step
from .side import Side

_LARGEST_FEED = 1 << 22
_FEWEST_STEPS = 4


class Recorder(Side):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        self.variables: list[dict[str, Any]] = []
        self.runs: list[dict[str, Any]] = []
        self.maker = Maker(self.places, job["inputs"])
        self._index: dict[Any, int] = {}
        self._current: dict[int, dict[str, Any]] = {}
        self._drawn: dict[tuple[int, int], dict[str, Any]] = {}
        self._within_run: collections.Counter[int] = collections.Counter()
        self._totals: collections.Counter[int] = collections.Counter()
        self._keys: dict[Any, int] = {}
        self._pipeline_ops: dict[int, int] = {}
        # A seeded program that opens a second session starts its weights over, which is no property worth keeping.
        self._initializing: Any = None
        self._updates = 0
        self._started = 0.0
        self._limit = ""
        self._starts: list[Any] = []

    def on_line(self, text: str, stack: list[Any]) -> None:
        self.printed.append({"text": text, "stack": stack[:1], "step": len(self.runs)})

    def choose(self, draw: Draw) -> int:
        self._totals[draw.op] += 1
        if draw.context == "pipeline":
            return key_for(
                "pipeline", self._pipeline_ops.setdefault(draw.op, len(self._pipeline_ops)), self._totals[draw.op]
            )
        turn = self._within_run[draw.op]
        self._within_run[draw.op] += 1
        if (turn, draw.op) not in self._drawn:
            identity = (draw.kind, draw.size, draw.identity, self._initializing)
            key = self._keys.setdefault(identity, key_for(draw.op, self._totals[draw.op]))
            self._drawn[turn, draw.op] = {"kind": draw.kind, "size": draw.size, "key": key, "stack": draw.stack[:1]}
        return int(self._drawn[turn, draw.op]["key"])

    def repeat(self) -> None:
        self._within_run.clear()

    def on_run(self, run: Run) -> list[Any]:
        starting = run.graph.only_starts(self._index)
        if not starting:
            self._stop_at_limit()
        self._drawn = {}
        self._initializing = run.runner if run.graph.initialized else None
        tokens = self.maker.fill(run)
        others = self._other_orders(run)
        self.repeat()
        kinks = run.graph.kinks()
        results = run.settled(kinks)
        changes = self._changes(run)
        if starting:
            self._starts.extend(run.stack[:1])
        else:
            self._add(run, results, changes, others, tokens)
        return results

    def _stop_at_limit(self) -> None:
        self._started = self._started or monotonic()
        patience = self.job["seconds"]
        if len(self.runs) >= self.job["steps"]:
            self._limit = "steps"
        elif self._updates >= 2 and self.writer.size > self.job["bytes"]:
            self._limit = "size"
        elif patience and len(self.runs) >= _FEWEST_STEPS and monotonic() - self._started > patience:
            self._limit = "time"
        if self._limit:
            self.finish("cut")

    def _other_orders(self, run: Run) -> list[dict[str, Any]]:
        """The other results that TensorFlow 1 may give, where the run races. Leaves the variables as they were."""
        graph = run.graph
        if not graph.repeatable or not (graph.racing_reads or graph.racing_writes):
            return []
        orders: list[Callable[[], list[Any]]] = [lambda: run.freely([])]
        if graph.racing_writes:
            orders.append(lambda: run.in_turn(backwards=True))
        if graph.racing_fetches:
            orders.append(lambda: run.in_turn(writes_first=True))
        before = {op: self.writer.add(value) for op, value in run.runner.read(run.graph.written)}
        others = []
        for number, order in enumerate(orders):
            self.repeat()
            results = enumerate(map(plain, order()))
            state = run.runner.read(before)
            others.append(
                {
                    "values": {
                        place: self.writer.add(array)
                        for place, array in results
                        if array is not None and (number == 0 or place in graph.racing_fetches)
                    },
                    "state": {self._index[op]: self.writer.add(value) for op, value in state if op in self._index},
                }
            )
            run.runner.write((op, self.writer.array(value)) for op, value in before.items())
        return others

    def _changes(self, run: Run) -> dict[int, dict[str, Any]]:
        changes = {}
        for op, value in run.runner.read(run.graph.written):
            stored = self.writer.add(value)
            if op not in self._index:
                self._introduce(run, op, value, stored)
            index = self._index[op]
            if self._current.get(index) != stored:
                changes[index] = self._current[index] = stored
        return changes

    def _introduce(self, run: Run, op: Any, value: Any, stored: dict[str, Any]) -> None:
        """A variable that a checkpoint or an assignment gave its first value has no start: that is its first update."""
        index = self._index[op] = len(self.variables)
        initialized = op in run.graph.initialized
        numbers = self.sessions.initial_draws(op) if initialized else []
        draws = [drawn for (_, number), drawn in sorted(self._drawn.items()) if number in numbers]
        for drawn in draws:
            drawn["initial"] = True
        start = {"start": stored if initialized else None, "draws": draws, "born": len(self.runs), "last_use": None}
        self.variables.append({**self.sessions.describe(run, op, value, self._index), **start, "abandoned": False})
        if initialized:
            self._current[index] = stored

    def _add(self, run: Run, results: list[Any], changes: Any, others: list[Any], tokens: dict[str, str]) -> None:
        graph = run.graph
        library = all(_is_bookkeeping(fetch) for fetch in run.fetches)
        for op in graph.used if not graph.initialized and not library else ():
            if op in self._index:
                self.variables[self._index[op]]["last_use"] = len(self.runs)
        values = []
        for place, (fetch, array) in enumerate(zip(run.fetches, map(plain, results))):
            if array is not None and not _is_bookkeeping(fetch):
                stack = self.places.of_op(op_of(fetch))
                stored = self.writer.add(array)
                alternatives = [
                    other["values"][place] for other in others if other["values"].get(place, stored) != stored
                ]
                name = next(iter(self.places.labels(stack)), fetch.name)
                # An assignment or a metric's update is fetched for its effect, which is compared anyway.
                effect = any(fetch.op in ops for ops in graph.writers.values())
                effect = effect or fetch.op.name.rpartition("/")[2] == "update_op"
                # So is the global step, which hooks add to a run for their own use.
                effect = effect or (is_global_step(fetch) and run.comes_from("monitored_session.py"))
                values.append(
                    {
                        "name": name,
                        "stack": stack,
                        "array": stored,
                        "others": alternatives,
                        "effect": effect,
                        "position": place,
                    }
                )
        states = [{index: value for index, value in other["state"].items() if index in changes} for other in others]
        self._updates += bool(changes)
        self.activity += 1
        self.runs.append(
            {
                "stack": run.stack,
                "feeds": [self._feed(run, name, tokens.get(name)) for name in run.feeds],
                "fetches": len(run.fetches),
                "library": run.is_a_librarys(),
                "values": values,
                "writes": bool(graph.writers),
                "restarts": bool(graph.initialized),
                "changes": changes,
                "others": [state for state in states if state != changes],
                "draws": [drawn for _, drawn in sorted(self._drawn.items()) if "initial" not in drawn],
                # Dropout that is fed a keep probability of 1 still draws its mask.
                "idle_noise": any(isinstance(value, (int, float)) and value in (0, 1) for value in run.feeds.values()),
                "near_kink": _near_kink(results[len(run.fetches) :], graph.ops),
                "unpinned": graph.unpinned,
            }
        )

    def _feed(self, run: Run, name: str, token: str | None) -> dict[str, Any]:
        tensor = run.tensor(name)
        array = plain(run.feeds[name])
        if array is not None and array.dtype.kind != "S" and tensor.dtype != tf.string:
            array = array.astype(tensor.dtype.as_numpy_dtype)
        stack = self.places.of_op(tensor.op)
        return {
            "names": [*self.places.labels(stack), tensor.op.name],
            "stack": stack,
            "order": tensor.op._id,
            "token": token,
            "array": self.writer.add(array) if array is not None and (token or array.size <= _LARGEST_FEED) else None,
        }

    def events(self, end: str) -> dict[str, Any]:
        # Running the initializer again also resets variables that the program has finished with.
        for number, run in enumerate(self.runs):
            for index in list(run["changes"]) if run["restarts"] else ():
                variable = self.variables[index]
                if variable["last_use"] is None or variable["last_use"] < number:
                    variable["abandoned"] = True
                    del run["changes"][index]
            if run["restarts"] and not run["changes"]:
                run.update(draws=[], writes=False)
        emulated = not tf.__version__.startswith("1.")
        built = [place[:2] for op in self.sessions.variables for place in self.places.of_op(op)]
        return {
            "built": sorted(set(map(tuple, built))),
            "variables": self.variables,
            "runs": self.runs,
            "sites": [site for site in run_sites.in_loaded_files(self.places) if site not in self._starts],
            "loaded": [self.places.path_of(file) for file in run_sites.loaded_files(self.places)],
            "limit": self._limit,
            "emulated": emulated,
            "steady_input": True,
        }


def _is_bookkeeping(fetch: Any) -> bool:
    """Summaries, checkpoint paths and iterator handles are text that the two versions write differently."""
    if isinstance(fetch, tf.Operation) or fetch.dtype != tf.string:
        return False
    near = reachable([fetch.op], lambda op: op.control_inputs)
    return any(word in op.type for op in near for word in ("Summary", "Save", "Checkpoint", "Handle"))


def _near_kink(inputs: list[Any], ops: set[Any]) -> bool:
    """Whether rounding could switch a ReLU on or off, or change the winner of one of very many pools."""
    for array in inputs:
        sizes = np.abs(array)
        if sizes.size and ((sizes < 2e-6 * sizes.mean()) & (sizes > 0)).any():
            return True
    return any(op.type == "MaxPoolGrad" for op in ops) and sum(array.size for array in inputs) > 100_000
