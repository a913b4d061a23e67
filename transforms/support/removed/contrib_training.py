"""`tf.contrib.training`."""

import time
from collections.abc import Iterable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..graph_estimators import graph_loops
from ..graph_estimators.graph_loops import StopAfterNEvalsHook, evaluate_once, get_or_create_eval_step
from ..settings.hparams import HParams
from .graph_train_ops import (
    add_gradients_summaries,
    clip_gradient_norms,
    clip_gradient_norms_fn,
    create_train_op,
    multiply_gradients,
)

checkpoints_iterator = tf.train.checkpoints_iterator


def train(
    train_op: Any,
    logdir: Any,
    master: str = "",
    is_chief: bool = True,
    scaffold: Any = None,
    hooks: Any = None,
    chief_only_hooks: Any = None,
    save_checkpoint_secs: Any = 600,
    save_summaries_steps: Any = 100,
    config: Any = None,
    max_wait_secs: float = 7200,
    run_metadata: Any = None,
) -> Any:
    """Runs `train_op` until a hook or the input stops it, and returns its last value."""
    settings = (scaffold, hooks, chief_only_hooks, save_checkpoint_secs, save_summaries_steps)
    with graph_loops.training(master, is_chief, logdir, *settings, config=config, max_wait_secs=max_wait_secs) as loop:
        loss = None
        while not loop.should_stop():
            loss = loop.run(train_op, run_metadata=run_metadata)
    return loss


def wait_for_new_checkpoint(
    checkpoint_dir: Any, last_checkpoint: Any = None, seconds_to_sleep: float = 1, timeout: float | None = None
) -> Any:
    """Its path, or None after `timeout` seconds."""
    start = time.monotonic()
    while (path := tf.train.latest_checkpoint(checkpoint_dir)) in (None, last_checkpoint):
        if timeout is not None and time.monotonic() + seconds_to_sleep > start + timeout:
            return None
        time.sleep(seconds_to_sleep)
    return path


class SummaryAtEndHook(v1.train.SessionRunHook):
    def __init__(
        self, log_dir: Any = None, summary_writer: Any = None, summary_op: Any = None, feed_dict: Any = None
    ) -> None:
        self._log_dir, self._writer, self._given, self._feed = log_dir, summary_writer, summary_op, feed_dict

    def begin(self) -> None:
        self._summary = v1.summary.merge_all() if self._given is None else self._given
        self._step = v1.train.get_or_create_global_step()

    def end(self, session: Any) -> None:
        if self._summary is not None and (self._writer or self._log_dir):
            writer = self._writer or v1.summary.FileWriterCache.get(self._log_dir)
            writer.add_summary(session.run(self._summary, self._feed), session.run(self._step))
            writer.flush()


def evaluate_repeatedly(
    checkpoint_dir: Any,
    master: str = "",
    scaffold: Any = None,
    eval_ops: Any = None,
    feed_dict: Any = None,
    final_ops: Any = None,
    final_ops_feed_dict: Any = None,
    eval_interval_secs: float = 60,
    hooks: Iterable[Any] | None = None,
    config: Any = None,
    max_number_of_evaluations: int | None = None,
    timeout: float | None = None,
    timeout_fn: Any = None,
) -> Any:
    """Evaluates each new checkpoint, and returns the last values of `final_ops`."""
    values, settings = None, (master, scaffold, eval_ops, feed_dict, final_ops, final_ops_feed_dict, hooks, config)
    for count, path in enumerate(checkpoints_iterator(checkpoint_dir, eval_interval_secs, timeout, timeout_fn), 1):
        values = evaluate_once(path, *settings)
        if count == max_number_of_evaluations:
            break
    return values
