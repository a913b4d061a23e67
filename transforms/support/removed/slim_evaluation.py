"""`slim.evaluation`."""

from typing import Any

import tensorflow.compat.v1 as v1

from . import contrib_training
from .contrib_training import checkpoints_iterator, wait_for_new_checkpoint

_ALL_SUMMARIES: Any = 0


def _hooks(count: int, logdir: Any, summary: Any, feed: Any, others: Any) -> list[Any]:
    summary = v1.summary.merge_all() if summary is _ALL_SUMMARIES else summary
    writing = [] if summary is None else [contrib_training.SummaryAtEndHook(logdir, None, summary, feed)]
    return [contrib_training.StopAfterNEvalsHook(count), *writing, *(others or ())]


def _scaffold(initial_op: Any, feed: Any, init_fn: Any, restored: Any) -> Any:
    return v1.train.Scaffold(initial_op, feed, init_fn, saver=None if restored is None else v1.train.Saver(restored))


def evaluate_once(
    master: str,
    checkpoint_path: Any,
    logdir: Any,
    num_evals: int = 1,
    initial_op: Any = None,
    initial_op_feed_dict: Any = None,
    eval_op: Any = None,
    eval_op_feed_dict: Any = None,
    final_op: Any = None,
    final_op_feed_dict: Any = None,
    summary_op: Any = _ALL_SUMMARIES,
    summary_op_feed_dict: Any = None,
    variables_to_restore: Any = None,
    session_config: Any = None,
    hooks: Any = None,
) -> Any:
    hooks = _hooks(num_evals, logdir, summary_op, summary_op_feed_dict, hooks)
    scaffold = _scaffold(initial_op, initial_op_feed_dict, None, variables_to_restore)
    runs = (eval_op, eval_op_feed_dict, final_op, final_op_feed_dict)
    return contrib_training.evaluate_once(checkpoint_path, master, scaffold, *runs, hooks, session_config)


def evaluation_loop(
    master: str,
    checkpoint_dir: Any,
    logdir: Any,
    num_evals: int = 1,
    initial_op: Any = None,
    initial_op_feed_dict: Any = None,
    init_fn: Any = None,
    eval_op: Any = None,
    eval_op_feed_dict: Any = None,
    final_op: Any = None,
    final_op_feed_dict: Any = None,
    summary_op: Any = _ALL_SUMMARIES,
    summary_op_feed_dict: Any = None,
    variables_to_restore: Any = None,
    eval_interval_secs: float = 60,
    max_number_of_evaluations: int | None = None,
    session_config: Any = None,
    timeout: float | None = None,
    timeout_fn: Any = None,
    hooks: Any = None,
) -> Any:
    hooks = _hooks(num_evals, logdir, summary_op, summary_op_feed_dict, hooks)
    scaffold = _scaffold(initial_op, initial_op_feed_dict, init_fn, variables_to_restore)
    runs = (eval_op, eval_op_feed_dict, final_op, final_op_feed_dict, eval_interval_secs)
    ends = (max_number_of_evaluations, timeout, timeout_fn)
    return contrib_training.evaluate_repeatedly(checkpoint_dir, master, scaffold, *runs, hooks, session_config, *ends)
