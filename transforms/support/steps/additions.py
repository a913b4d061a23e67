"""TensorFlow 2 code that is added to a migrated program raises here, where it would silently do nothing."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf


class _NoWriter(tf.summary.SummaryWriter):
    def flush(self) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        raise RuntimeError("This summary has no writer. Put `with writer.as_default():` directly around it.")


def summaries_need_a_writer() -> Any:
    """A step keeps the writer that it was traced under, and may be traced long before its first call."""
    with tf.init_scope(), tf.summary.record_if(True):
        has_writer = bool(tf.summary.should_record_summaries())
    return contextlib.nullcontext() if has_writer else _NoWriter().as_default()


@contextlib.contextmanager
def no_summaries_in_records() -> Iterator[None]:
    def is_written() -> bool:
        if not tf.executing_eagerly():
            raise RuntimeError("This summary would be recorded, and never run. Write it under `with trace.eagerly():`.")
        return True

    with contextlib.ExitStack() as stack:
        if tf.executing_eagerly() and f"{__package__}.contrib_summary" not in sys.modules:  # those are fetched
            stack.enter_context(_NoWriter().as_default())
            stack.callback(_NoWriter().set_as_default)  # leaving needs a writer, and a test's `setUp` clears it
            stack.enter_context(tf.summary.record_if(is_written))
        yield


def check_recorded(variables: list[Any]) -> None:
    """Keras updates its state in passing, and a step runs only what its outputs need."""
    backend = os.path.join(os.path.dirname(keras.__file__), "src", "backend")
    for variable in variables:
        frames = () if getattr(variable, "trainable", True) else variable.op.traceback or ()
        if any(frame.filename.startswith(backend) for frame in frames):
            raise RuntimeError(
                f"No step would update Keras's {variable.name}. Make and use a metric under `with trace.eagerly():`, "
                "and build with TensorFlow 1's dropout and batch normalization."
            )
