"""Queues that can be made in any trace. Adding to one, or closing it, is an `Update`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..state.updates import Update
from ..state.weight_store import store


class _Queue:
    """Its contents are kept in the store under a numbered name."""

    kind: Any

    def __init__(self, *args: Any, **options: Any) -> None:
        name = store.unique_name("input queue")
        if name not in store.space.iterators:
            with tf.init_scope():
                store.space.iterators[name] = self.kind(*args, **options)
        self.queue = store.space.iterators[name]

    def __getattr__(self, name: str) -> Any:
        """`dequeue`, `size` and whatever else only reads."""
        return getattr(self.queue, name)

    def enqueue(self, vals: Any, name: Any = None) -> Update:
        return Update(lambda values: self._add(self.queue.enqueue, values), self._tensors(vals))

    def enqueue_many(self, vals: Any, name: Any = None) -> Update:
        return Update(lambda values: self._add(self.queue.enqueue_many, values), self._tensors(vals))

    def close(self, cancel_pending_enqueues: bool = False, name: Any = None) -> Update:
        return Update(lambda: self._add(self.queue.close, cancel_pending_enqueues))

    @staticmethod
    def _add(method: Callable[[Any], Any], argument: Any) -> None:
        method(argument)  # its result is an operation, which a step cannot return

    def _tensors(self, values: Any) -> Any:
        if isinstance(values, dict):
            return {
                key: tf.convert_to_tensor(values[key], dtype)
                for key, dtype in zip(self.names, self.dtypes, strict=True)
            }
        parts = values if isinstance(values, list | tuple) else [values]
        return [tf.convert_to_tensor(part, dtype) for part, dtype in zip(parts, self.dtypes, strict=False)]


class FIFOQueue(_Queue):
    kind = tf.queue.FIFOQueue


class PaddingFIFOQueue(_Queue):
    kind = tf.queue.PaddingFIFOQueue


class RandomShuffleQueue(_Queue):
    kind = tf.queue.RandomShuffleQueue
