"""Watches the steps of a `traced` program. Each is cut from a graph, so it is watched as a Session's run is."""

from __future__ import annotations

import importlib
import weakref
from typing import Any, Iterable, Iterator

import tensorflow as tf

from ..records.recording import plain
from .sessions import Run, Sessions


class StoreRunner:
    """Gives `Run` what it needs of one set of values for a record's variables."""

    def __init__(self, store: Any, execute: Any) -> None:
        self.graph, self._store, self._execute = store.graph, store, execute

    def run(self, fetches: list[Any], feeds: dict[str, Any]) -> Any:
        return self._execute(self._store, fetches, feeds.items(), True)

    def read(self, ops: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        for op in sorted(ops, key=lambda op: op._id):
            with _eagerly():
                variable = self._store.variables.get(op.name)
                value = plain(variable.numpy()) if variable is not None and variable.is_initialized() else None
            if value is not None:
                yield op, value

    def write(self, values: Iterable[tuple[Any, Any]]) -> None:
        with _eagerly():
            for op, value in values:
                variable = self._store.variables[op.name]
                tf.raw_ops.AssignVariableOp(resource=variable.handle, value=tf.constant(value, variable.dtype))


def _eagerly() -> Any:
    return importlib.import_module("tensorflow.python.eager.context").eager_mode()


def install(module: Any, sessions: Sessions) -> None:
    """`module` is the support package's `trace`, or its `trace_store` in a copy of 0.4."""
    real = module.Store.execute
    runners: Any = weakref.WeakKeyDictionary()
    taping = importlib.import_module("tensorflow.python.eager.record").could_possibly_record

    def execute(store: Any, outputs: Any, feed: Any, as_numpy: bool) -> Any:
        if not sessions.threads.is_watched() or tf.inside_function() or taping():
            return real(store, outputs, feed, as_numpy)
        leaves: list[Any] = []
        join, pairs = module.taken_apart(outputs, leaves), list(module.flat_feed(feed))
        elements = [module.element(store.graph, leaf) for leaf in leaves]
        # As a Session's, so that the two sides count alike.
        fetches = list({element.name: element for element in elements}.values())
        keys = (key.handle if hasattr(key, "handle") else module.element(store.graph, key) for key, _ in pairs)
        feeds = {key.name: value for key, (_, value) in zip(keys, pairs)}
        if store not in runners:
            runners[store] = StoreRunner(store, real)
        results = sessions.watch(Run(sessions, runners[store], fetches, feeds))
        if results is None:
            return real(store, outputs, pairs, as_numpy)
        by_name = {fetch.name: value for fetch, value in zip(fetches, results)}
        with _eagerly():
            values = [by_name[element.name] for element in elements]
            return join(iter([each if as_numpy or each is None else tf.constant(each) for each in values]))

    module.Store.execute = execute
