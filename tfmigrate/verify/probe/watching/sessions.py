"""Watches `Session.run`, on the old side and in programs that stay on `compat.v1`."""

from __future__ import annotations

import contextlib
import functools
import importlib
import itertools
import os
import threading
from typing import Any, Callable, Iterable, Iterator

import numpy as np
import tensorflow as tf

from ..records.places import Places, frames
from ..records.recording import plain
from ..steadying import ordering
from ..steadying.draws import Draws
from ..steadying.subgraph import Subgraph, reachable
from ..steadying.threads import Threads

_session: Any = importlib.import_module("tensorflow.python.client.session")
_real_run = _session.BaseSession.run
_BATCH = 1 << 24


class SessionRunner:
    """Executes on one Session, unwatched."""

    def __init__(self, sessions: Sessions, session: Any) -> None:
        self.graph, self._session, self._variables = session.graph, session, sessions.variables
        self.options: tuple[Any, Any] = (None, None)
        self._setters: dict[Any, Any] = {}

    def run(self, fetches: list[Any], feeds: dict[str, Any]) -> list[Any]:
        return list(_real_run(self._session, fetches, feeds, *self.options))

    def read(self, ops: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        """Each variable's value, a few at a time. Leaves out those that have none yet."""
        batches: list[list[Any]] = []
        size = _BATCH
        for op in sorted(ops, key=lambda op: op._id):
            if size >= _BATCH:
                batches.append([])
                size = 0
            batches[-1].append(op)
            size += self._variables[op].shape.num_elements() or 1
        for batch in batches:
            try:
                values = _real_run(self._session, [self._variables[op] for op in batch])
            except tf.errors.FailedPreconditionError:
                for op in batch if len(batch) > 1 else ():
                    yield from self.read([op])
            else:
                yield from ((op, array) for op, array in zip(batch, map(plain, values)) if array is not None)

    def write(self, values: Iterable[tuple[Any, Any]]) -> None:
        feeds: dict[Any, Any] = {}
        setters = []
        for op, value in () if self._session._closed else values:
            given, setter = self._setter(op)
            feeds[given.name] = value
            setters.append(setter)
            if sum(array.size for array in feeds.values()) >= _BATCH:
                _real_run(self._session, setters, feeds)
                feeds, setters = {}, []
        if setters:
            _real_run(self._session, setters, feeds)

    def _setter(self, op: Any) -> Any:
        if op not in self._setters:
            with _reopened(op.graph):
                given = tf.compat.v1.placeholder(self._variables[op].dtype.base_dtype, name="verify_value")
                self._setters[op] = given, tf.compat.v1.assign(self._variables[op], given, False, name="verify_set").op
        return self._setters[op]


class Run:
    """One run of a graph, not yet executed. `runner` is a `SessionRunner`, or its like for a traced program."""

    def __init__(self, sessions: Sessions, runner: Any, fetches: list[Any], feeds: dict[str, Any]) -> None:
        self.sessions, self.runner, self.fetches, self.feeds = sessions, runner, fetches, feeds
        self.stack = sessions.places.here()
        self.graph = sessions.subgraph(runner.graph, fetches, frozenset(feeds))

    def tensor(self, name: str) -> Any:
        return self.runner.graph.get_tensor_by_name(name)

    def comes_from(self, *files: str) -> bool:
        """Whether one of these files of TensorFlow stands between the program and this run."""
        paths = (frame.f_code.co_filename for frame in frames())
        inside = itertools.takewhile(lambda path: not self.sessions.places.path_of(path), paths)
        return any(os.path.basename(path) in files for path in inside)

    def is_a_librarys(self) -> bool:
        """Whether a loop of TensorFlow's own chose the fetches."""
        return self.comes_from("estimator.py", "learning.py", "evaluation.py", "external_optimizer.py")

    def is_chore(self) -> bool:
        """TensorFlow's own training loop checks that it is ready, counts its steps and saves. Those are no steps."""
        results = (each for each in self.fetches if not isinstance(each, tf.Operation) and each.dtype != tf.string)
        return (
            not self.graph.writers
            and all(map(is_global_step, results))
            and self.comes_from("session_manager.py", "basic_session_run_hooks.py")
        )

    def only_feeds(self) -> bool:
        """Whether it fills or closes a queue. What was put in shows in the steps that take it out."""
        kinds = {op.type for op in self.graph.ops}
        fills = any(kind.startswith(("QueueEnqueue", "QueueClose")) for kind in kinds)
        return fills and not self.graph.writers and threading.current_thread() is not threading.main_thread()

    def freely(self, extra: list[Any]) -> list[Any]:
        return list(self.runner.run(self.fetches + extra, self.feeds))

    def would_work(self) -> bool:
        """Tries the run, and puts the variables back."""
        before = [(op, np.array(value)) for op, value in self.runner.read(self.graph.written)]
        try:
            self.freely([])
        except tf.errors.InvalidArgumentError:
            return False
        finally:
            self.runner.write(before)
            self.sessions.on_repeat()
        return True

    def reads_first(self, extra: list[Any]) -> list[Any]:
        """Settles each race between a read and a write for the read, which is one order that TensorFlow 1 allows."""
        values = dict(self.runner.read(set(self.graph.racing_reads.values())))
        feeds = {**self.feeds, **{name: values[op] for name, op in self.graph.racing_reads.items()}}
        return list(self.runner.run(self.fetches + extra, feeds))

    def in_turn(self, backwards: bool = False, writes_first: bool = False) -> list[Any]:
        """Runs the fetches that write one after the other, and the rest before or after them."""
        writing = self.graph.writing_fetches()
        names = {fetch.name for fetch in writing}
        reading = [fetch for fetch in self.fetches if fetch.name not in names]
        turns = [[fetch] for fetch in (writing[::-1] if backwards else writing)]
        if not self.graph.racing_writes:
            turns = [writing]
        values: dict[str, Any] = {}
        for turn in [*turns, reading] if writes_first else [reading, *turns]:
            self.sessions.on_repeat()
            values.update(zip((fetch.name for fetch in turn), self.runner.run(turn, self.feeds)))
        return [values[fetch.name] for fetch in self.fetches]

    def settled(self, extra: list[Any]) -> list[Any]:
        """The values of the fetches, then of `extra` where that is possible, with every race settled the same way."""
        if self.graph.racing_writes and self.graph.repeatable:
            return self.in_turn()
        return self.reads_first(extra)


class Sessions:
    def __init__(self, places: Places, draws: Draws, threads: Threads, on_repeat: Callable[[], None]) -> None:
        """`on_repeat` is told when part of the current run is about to be executed again."""
        self.places, self.draws, self.threads, self.on_repeat = places, draws, threads, on_repeat
        # Runs that were made while another thread's was under way.
        self.unwatched: list[Any] = []
        self.variables: dict[Any, Any] = {}
        # The op of the variable that an optimizer's variable belongs to, or None for its counters.
        self._primaries: dict[Any, Any] = {}
        self._subgraphs: dict[Any, Subgraph] = {}

    def install(self, handle: Callable[[Run], list[Any]], skips_chores: bool) -> None:
        """`handle` executes a run."""
        self._handle, self._skips_chores = handle, skips_chores
        runners: dict[Any, SessionRunner] = {}

        def run(
            session: Any, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
        ) -> Any:
            if not self.threads.is_watched() or session._closed:
                return _real_run(session, fetches, feed_dict, options, run_metadata)
            with session.graph.as_default():
                mapper = _session._FetchMapper.for_fetch(fetches)
            feeds = {session.graph.as_graph_element(key).name: value for key, value in _flat_feeds(feed_dict or {})}
            runner = runners.setdefault(session, SessionRunner(self, session))
            runner.options = options, run_metadata
            results = self.watch(Run(self, runner, list(mapper.unique_fetches()), feeds))
            if results is None:
                return _real_run(session, fetches, feed_dict, options, run_metadata)
            return mapper.build_results(results)

        _session.BaseSession.run = run
        optimizer = tf.compat.v1.train.Optimizer
        for name in ("_zeros_slot", "_get_or_make_slot", "_get_or_make_slot_with_initializer"):
            setattr(optimizer, name, self._noting(getattr(optimizer, name), is_slot=True))
        optimizer._create_non_slot_variable = self._noting(optimizer._create_non_slot_variable, is_slot=False)

    def watch(self, run: Run) -> list[Any] | None:
        """Executes the run, or returns None if it is no step."""
        if run.only_feeds():
            self.threads.leave()
        elif self.threads.in_step:
            self.unwatched.append(run.stack[:1])
        elif not (self._skips_chores and run.is_chore()):
            with self.threads.step():
                return self._handle(run)[: len(run.fetches)]
        return None

    def _noting(self, create: Any, is_slot: bool) -> Any:
        @functools.wraps(create)
        def create_and_note(*args: Any, **kwargs: Any) -> Any:
            made = create(*args, **kwargs)
            if not tf.executing_eagerly():
                self._primaries[made.op] = args[1].op if is_slot else None
            return made

        return create_and_note

    def subgraph(self, graph: Any, fetches: list[Any], fed: frozenset[str]) -> Subgraph:
        key = (graph, tuple(fetch.name for fetch in fetches), fed)
        if key not in self._subgraphs:
            for collection in ("variables", "local_variables", "trainable_variables"):
                self.variables.update({variable.op: variable for variable in graph.get_collection(collection)})
            self._subgraphs[key] = Subgraph(fetches, fed, self.variables)
            self._subgraphs[key].unpinned += ordering.unpinned(graph, self._subgraphs[key].ops, self.draws.number_of)
        return self._subgraphs[key]

    def describe(self, run: Run, op: Any, value: Any, index_of: dict[Any, int]) -> dict[str, Any]:
        stack, primary = self.places.of_op(op), self._primaries.get(op)
        # An Estimator counts its batches of evaluation in a variable.
        is_counter = op in self._primaries or op.name == "eval_step"
        # Each version names the totals of an Estimator's metrics in its own way, so they are found by value.
        is_total = op in (each.op for each in op.graph.get_collection("metric_variables"))
        role = "tally" if is_total and run.is_a_librarys() else "weight"
        return {
            "name": op.name,
            "exact": True,
            "shape": list(np.shape(value)),
            "dtype": self.variables[op].dtype.base_dtype.name,
            "trainable": bool(self.variables[op].trainable),
            "stack": stack,
            "labels": self.places.labels(stack),
            "classes": [],
            "role": "slot" if primary in index_of else "counter" if is_counter else role,
            "primary": index_of.get(primary),
            "order": op._id,
        }

    def initial_draws(self, op: Any) -> list[int]:
        """The numbers of the random ops in a variable's initial value, not counting those of other variables."""

        def parents(child: Any) -> list[Any]:
            return [tensor.op for tensor in child.inputs]

        behind = reachable([self.variables[op].initializer], parents)
        return sorted(self.draws.number_of[parent] for parent in behind if parent in self.draws.number_of)


def is_global_step(fetch: Any) -> bool:
    return not isinstance(fetch, tf.Operation) and fetch.op.name.split("/")[0] == "global_step"


@contextlib.contextmanager
def _reopened(graph: Any) -> Iterator[None]:
    finalized = graph.finalized
    graph._unsafe_unfinalize()
    with graph.as_default(), graph.control_dependencies(None):
        yield
    if finalized:
        graph.finalize()


def _flat_feeds(feeds: Any) -> Iterator[tuple[Any, Any]]:
    for key, value in feeds.items():
        if isinstance(key, tf.SparseTensor):
            key = (key.indices, key.values, key.dense_shape)
        if isinstance(key, tuple):
            for part, item in zip(key, value):
                yield from _flat_feeds({part: item})
        else:
            yield key, value
