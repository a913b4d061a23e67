"""`slim.learning`."""

import contextlib
import time
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..graph_estimators.graph_loops import Manager
from ..graph_estimators.runners import keep_threads_in
from ..state.variables import reject
from .graph_train_ops import add_gradients_summaries, clip_gradient_norms, multiply_gradients, slim_train_op

create_train_op = slim_train_op
# Programs pass 0 for "as usual", where None means "not at all".
_USUAL: Any = 0


def train_step(sess: Any, train_op: Any, global_step: Any, train_step_kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """The loss, and whether to stop."""
    start = time.monotonic()
    loss, step = sess.run([train_op, global_step])
    answers = sess.run(
        {key: train_step_kwargs[key] for key in train_step_kwargs.keys() & {"should_log", "should_stop"}}
    )
    if answers.get("should_log"):
        v1.logging.info("global step %d: loss = %.4f (%.3f sec/step)", step, loss, time.monotonic() - start)
    return loss, answers.get("should_stop", False)


def train(
    train_op: Any,
    logdir: Any,
    train_step_fn: Any = train_step,
    train_step_kwargs: Any = _USUAL,
    log_every_n_steps: int = 1,
    graph: Any = None,
    master: str = "",
    is_chief: bool = True,
    global_step: Any = None,
    number_of_steps: int | None = None,
    init_op: Any = _USUAL,
    init_feed_dict: Any = None,
    local_init_op: Any = _USUAL,
    init_fn: Any = None,
    ready_op: Any = _USUAL,
    summary_op: Any = _USUAL,
    save_summaries_secs: float = 600,
    summary_writer: Any = _USUAL,
    startup_delay_steps: int = 0,
    saver: Any = None,
    save_interval_secs: float = 600,
    sync_optimizer: Any = None,
    session_config: Any = None,
    session_wrapper: Any = None,
    trace_every_n_steps: int | None = None,
    ignore_live_threads: bool = False,
) -> Any:
    """Resumes from `logdir`, takes steps up to `number_of_steps` or the end of the input, and returns the last loss."""
    reject(sync_optimizer=sync_optimizer, trace_every_n_steps=trace_every_n_steps)
    with (graph or v1.get_default_graph()).as_default():
        step = v1.train.get_or_create_global_step() if global_step is None else global_step
        if train_step_kwargs is _USUAL:
            train_step_kwargs = {"should_stop": step >= number_of_steps if number_of_steps else tf.constant(False)}
            if log_every_n_steps > 0:
                train_step_kwargs["should_log"] = tf.equal(step % log_every_n_steps, 0)
        scaffold = v1.train.Scaffold(
            v1.global_variables_initializer() if init_op is _USUAL else init_op,
            init_feed_dict,
            init_fn and (lambda _, runner: init_fn(runner)),
            v1.report_uninitialized_variables() if ready_op is _USUAL else ready_op,
            local_init_op=v1.train.Scaffold.default_local_init_op() if local_init_op is _USUAL else local_init_op,
            saver=saver or v1.train.Saver(),
        )
        supervisor = v1.train.Supervisor(
            is_chief=is_chief,
            logdir=logdir,
            summary_op=summary_op,
            summary_writer=summary_writer,
            saver=scaffold.saver,
            global_step=step,
            save_summaries_secs=save_summaries_secs,
            save_model_secs=save_interval_secs,
            session_manager=Manager(scaffold),
        )
        keep_threads_in(v1.get_default_graph(), supervisor.coord)
        train_step_kwargs["summary_writer"], loss, should_stop = supervisor.summary_writer, None, False
        with supervisor.managed_session(master, session_config, start_standard_services=False) as runner:
            runner = session_wrapper(runner) if session_wrapper else runner
            if is_chief and logdir:
                supervisor.start_standard_services(runner)
            while not is_chief and runner.run(step) < min(startup_delay_steps, number_of_steps or startup_delay_steps):
                time.sleep(1)
            threads = supervisor.start_queue_runners(runner)
            with contextlib.suppress(tf.errors.OutOfRangeError):
                while not (should_stop or supervisor.should_stop()):
                    loss, should_stop = train_step_fn(runner, train_op, step, train_step_kwargs)
            supervisor.stop(threads, close_summary_writer=False, ignore_live_threads=ignore_live_threads)
            if is_chief and logdir:
                scaffold.saver.save(runner, supervisor.save_path, step)
    return loss
