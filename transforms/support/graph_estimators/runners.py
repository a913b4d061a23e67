"""The one place that decides what runs the fetches of a graph."""

import contextlib
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

from ..traced.trace_steps import Weights, runner


def open_runner(master: str = "", config: Any = None) -> Any:
    """For the default graph. It has `run(fetches, feed_dict, options, run_metadata)`, `graph` and `close()`."""
    if tf.compat.v1.control_flow_v2_enabled():  # the program has not turned TensorFlow 2 off, so it is traced
        return runner(Weights(config=config))
    return tf.compat.v1.Session(master, config=config)


def keep_threads_in(graph: tf.Graph, coordinator: tf.train.Coordinator) -> None:
    """A new thread is eager, and a Supervisor's would then read the graph's variables directly."""
    guarded = coordinator.stop_on_exception

    @contextlib.contextmanager
    def in_graph() -> Iterator[None]:
        with graph.as_default(), guarded():
            yield

    coordinator.stop_on_exception = in_graph  # each of its threads runs in this block
