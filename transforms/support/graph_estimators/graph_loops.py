"""TensorFlow's own monitored loops and hooks, around a runner that is restored or initialized here."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..training.training_loops import intervals
from . import runners


class Manager(v1.train.SessionManager):
    """Prepares the runner of the chief."""

    def __init__(self, scaffold: Any) -> None:
        super().__init__(scaffold.local_init_op, scaffold.ready_op, scaffold.ready_for_local_init_op)
        self._scaffold = scaffold

    def prepare_session(
        self,
        master: str,
        checkpoint_dir: Any = None,
        checkpoint_filename_with_path: Any = None,
        config: Any = None,
        **_: Any,
    ) -> Any:
        """A `Supervisor` also passes its ops, which are those of the scaffold."""
        scaffold, runner = self._scaffold, runners.open_runner(master, config)
        state = tf.train.get_checkpoint_state(checkpoint_dir) if checkpoint_dir else None
        if path := checkpoint_filename_with_path or (state and state.model_checkpoint_path):
            scaffold.saver.restore(runner, path)
            if state:
                scaffold.saver.recover_last_checkpoints(state.all_model_checkpoint_paths)
        else:
            if scaffold.init_op is not None:
                runner.run(scaffold.init_op, scaffold.init_feed_dict)
            if scaffold.init_fn:
                scaffold.init_fn(runner)
        if scaffold.local_init_op is not None:
            runner.run(scaffold.local_init_op, scaffold.local_init_feed_dict)
        names = None if scaffold.ready_op is None else runner.run(scaffold.ready_op)
        if names is not None and names.dtype == object and names.size:
            raise RuntimeError(f"These variables have no value: {b', '.join(names).decode()}.")
        return runner


class Start(v1.train.SessionCreator):
    def __init__(self, scaffold: Any, **settings: Any) -> None:
        self._scaffold, self._settings = scaffold or v1.train.Scaffold(), settings

    def create_session(self) -> Any:
        return Manager(self._scaffold.finalize()).prepare_session(**self._settings)


def monitored(
    checkpoint_path: Any = None, scaffold: Any = None, hooks: Iterable[Any] = (), master: str = "", config: Any = None
) -> Any:
    """A loop on the default graph, with the variables of the checkpoint if there is one."""
    start = Start(scaffold, master=master, checkpoint_filename_with_path=checkpoint_path, config=config)
    return v1.train.MonitoredSession(start, list(hooks))


def training(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Any = None,
    scaffold: Any = None,
    hooks: Iterable[Any] | None = None,
    chief_only_hooks: Iterable[Any] | None = None,
    save_checkpoint_secs: Any = ...,
    save_summaries_steps: Any = ...,
    save_summaries_secs: Any = ...,
    config: Any = None,
    stop_grace_period_secs: float = 120,
    log_step_count_steps: int | None = 100,
    max_wait_secs: float = 7200,
    save_checkpoint_steps: Any = ...,
    summary_dir: Any = None,
) -> Any:
    """A loop that resumes from `checkpoint_dir`, and writes checkpoints and summaries there."""
    scaffold, own = scaffold or v1.train.Scaffold(), list(chief_only_hooks or ())
    if not is_chief:
        start = v1.train.WorkerSessionCreator(scaffold, master, config, max_wait_secs)
        return v1.train.MonitoredSession(start, list(hooks or ()), stop_grace_period_secs)
    summary_dir = summary_dir or checkpoint_dir
    if summary_dir and log_step_count_steps:
        own.append(v1.train.StepCounterHook(log_step_count_steps, output_dir=summary_dir))
    seconds, steps = intervals(save_summaries_secs, save_summaries_steps, (None, 100), unset=...)
    if summary_dir and (seconds or steps):
        own.append(v1.train.SummarySaverHook(steps, seconds, summary_dir, scaffold=scaffold))
    seconds, steps = intervals(save_checkpoint_secs, save_checkpoint_steps, (600, None), unset=...)
    if checkpoint_dir and (seconds or steps):
        own.append(v1.train.CheckpointSaverHook(checkpoint_dir, seconds, steps, scaffold=scaffold))
    start = Start(scaffold, master=master, checkpoint_dir=checkpoint_dir, config=config)
    return v1.train.MonitoredSession(start, [*own, *(hooks or ())], stop_grace_period_secs)


class StopAfterNEvalsHook(v1.train.SessionRunHook):
    def __init__(self, num_evals: int | None, log_progress: bool = True) -> None:
        self._num_evals, self._log_progress, self._done = num_evals, log_progress, 0

    def after_create_session(self, session: Any, coord: Any) -> None:
        self._done = 0

    def after_run(self, run_context: Any, run_values: Any) -> None:
        self._done += 1
        if self._num_evals is None:
            return
        if self._log_progress and self._done % max(1, self._num_evals // 10) == 0:
            v1.logging.info("Evaluation [%d/%d]", self._done, self._num_evals)
        if self._done >= self._num_evals:
            run_context.request_stop()


def get_or_create_eval_step() -> Any:
    """A local variable that counts the batches of an evaluation."""
    keys = [v1.GraphKeys.LOCAL_VARIABLES, v1.GraphKeys.EVAL_STEP]
    if found := v1.get_collection(v1.GraphKeys.EVAL_STEP):
        return found[0]
    return v1.get_variable("eval_step", [], tf.int64, v1.zeros_initializer(), trainable=False, collections=keys)


def evaluate_once(
    checkpoint_path: Any,
    master: str = "",
    scaffold: Any = None,
    eval_ops: Any = None,
    feed_dict: Any = None,
    final_ops: Any = None,
    final_ops_feed_dict: Any = None,
    hooks: Iterable[Any] | None = None,
    config: Any = None,
) -> Any:
    """Runs `eval_ops` until a hook or the input stops it, and returns the values of `final_ops`."""
    final = v1.train.FinalOpsHook(final_ops, final_ops_feed_dict)
    counts = [v1.assign_add(step, 1) for step in v1.get_collection(v1.GraphKeys.EVAL_STEP)]
    with monitored(checkpoint_path, scaffold, [*(hooks or ()), final], master, config) as loop:
        while eval_ops is not None and not loop.should_stop():
            loop.run([eval_ops, counts], feed_dict)
    return final.final_ops_values
