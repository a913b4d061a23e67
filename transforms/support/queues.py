"""Queues that can be made in any trace, and threads that fill them. Adding to one, or closing it, is an `Update`."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf

from .updates import Update
from .weight_store import store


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


class QueueRunner:
    """Calls each of `enqueue_ops`, which are steps, over and over in a thread. The queue closes when all have ended."""

    def __init__(self, queue: Any = None, enqueue_ops: Iterable[Callable[[], Any]] = ()) -> None:
        self.queue, self.enqueue_ops = queue, list(enqueue_ops)

    def create_threads(self, coord: Any = None, daemon: bool = False, start: bool = False) -> list[threading.Thread]:
        running, lock = list(self.enqueue_ops), threading.Lock()
        reporter = coord or tf.train.Coordinator()

        def fill(step: Callable[[], Any]) -> None:
            try:
                while not reporter.should_stop():
                    step()
            except (tf.errors.OutOfRangeError, tf.errors.CancelledError):
                with lock:
                    running.pop()
                    if not running:
                        self.queue.queue.close()
            except Exception as error:
                reporter.request_stop(error)
                if not coord:
                    raise

        def release() -> None:
            coord.wait_for_stop()
            self.queue.queue.close(cancel_pending_enqueues=True)

        threads = [threading.Thread(target=fill, args=(step,), daemon=daemon) for step in self.enqueue_ops]
        threads += [threading.Thread(target=release, daemon=daemon)] if coord else []
        for thread in threads:
            reporter.register_thread(thread)
            if start:
                thread.start()
        return threads
