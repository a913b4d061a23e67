"""Training loops with hooks or a supervisor, for traced programs. They give weights in place of a Session."""

import contextlib
from collections.abc import Iterator
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..traced.trace_files import Saver
from ..traced.trace_steps import Weights
from ..traced.trace_store import Feed, eagerly
from . import graph_loops
from .runners import keep_threads_in


class Monitored(Weights):
    """Weights whose steps also run the hooks."""

    def __init__(self, loop: Any) -> None:
        plain = loop.graph.newest_weights
        super().__init__(loop.graph)
        self.loop, self.plain, self.store = loop, plain, plain.store

    def execute(self, outputs: Any, feed: Feed, as_numpy: bool) -> Any:
        with self.graph.as_default():
            values = self.loop.run(outputs, dict(feed))
        return values if as_numpy else tf.nest.map_structure(lambda v: v if v is None else _tensor(v), values)

    def should_stop(self) -> bool:
        return bool(self.loop.should_stop())

    def raw_session(self) -> Weights:
        """The same weights, without the hooks."""
        return self.plain  # type: ignore[no-any-return]

    def close(self) -> None:
        if not self.closed:
            with self.graph.as_default():
                self.loop.close()
        super().close()

    def __exit__(self, *error: Any) -> Any:
        """The end of the input ends the block quietly."""
        self.closed = True
        try:
            return self.loop.__exit__(*error)
        finally:
            super().__exit__(*error)


def _tensor(value: Any) -> tf.Tensor:
    with eagerly():
        return tf.constant(value)


def monitored_training(*args: Any, **kwargs: Any) -> Monitored:
    """Resumes from `checkpoint_dir`, and writes checkpoints and summaries there."""
    return Monitored(graph_loops.training(*args, **kwargs))


def start(
    scaffold: Any = None,
    master: str = "",
    config: Any = None,
    checkpoint_dir: Any = None,
    checkpoint_filename_with_path: Any = None,
) -> Any:
    """How `monitored` is to get its first values."""
    path = checkpoint_filename_with_path
    return graph_loops.Start(
        scaffold, master=master, config=config, checkpoint_dir=checkpoint_dir, checkpoint_filename_with_path=path
    )


def monitored(session_creator: Any = None, hooks: Any = None, stop_grace_period_secs: float = 120) -> Monitored:
    return Monitored(v1.train.MonitoredSession(session_creator or start(), hooks, stop_grace_period_secs))


def monitored_once(
    hooks: Any = None,
    scaffold: Any = None,
    master: str = "",
    config: Any = None,
    checkpoint_dir: Any = None,
    stop_grace_period_secs: float = 120,
    checkpoint_filename_with_path: Any = None,
) -> Monitored:
    first = start(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path)
    return monitored(first, hooks, stop_grace_period_secs)


class _Manager(v1.train.SessionManager):
    def __init__(self, supervisor: "Supervisor") -> None:
        self.supervisor = supervisor

    def prepare_session(self, master: str, init_op: Any, init_feed_dict: Any, init_fn: Any, **settings: Any) -> Any:
        own = self.supervisor
        call = init_fn and (lambda _, given: init_fn(given))
        scaffold = v1.train.Scaffold(
            init_op, init_feed_dict, call, own.ready_op, None, own.local_init_op, None, own.saver
        )
        return graph_loops.Manager(scaffold).prepare_session(master, **settings)


class Supervisor(v1.train.Supervisor):
    """It restores or initializes the weights, starts the queues, and saves now and then."""

    def __init__(self, graph: tf.Graph | None = None, *args: Any, **kwargs: Any) -> None:
        with (graph or v1.get_default_graph()).as_default() as record:
            if "saver" not in kwargs and not record.get_collection("savers") and record.get_collection("variables"):
                record.add_to_collection("savers", Saver())
            super().__init__(record, *args, session_manager=_Manager(self), **kwargs)
        keep_threads_in(record, self.coord)

    @property
    def local_init_op(self) -> Any:
        return self._local_init_op

    def prepare_weights(self, *args: Any, **kwargs: Any) -> Any:
        with self._graph.as_default():
            return self.prepare_or_wait_for_session(*args, **kwargs).owner

    @contextlib.contextmanager
    def managed_weights(self, *args: Any, **kwargs: Any) -> Iterator[Weights]:
        with self._graph.as_default(), self.managed_session(*args, **kwargs) as given, given.as_default() as weights:
            yield weights
