"""The bookkeeping round a training loop: restoring, saving, and knowing when to stop. The program calls the steps."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf

from ..files.checkpoints import Saver
from ..files.summaries import FileWriter, wall_time
from ..state.variables import reject
from ..state.weight_store import store
from .hooks import CheckpointSaverHook, Hook, StepCounterHook, SummarySaverHook

Result = TypeVar("Result")

USE_DEFAULT: Any = 0
_NOT_GIVEN: Any = object()


@dataclasses.dataclass
class Scaffold:
    """`init_op()` and `init_fn(scaffold)` are called if there is no checkpoint, and `local_init_op()` in any case."""

    init_op: Any = None
    init_feed: Any = None
    init_fn: Any = None
    ready_op: Any = None
    ready_for_local_init_op: Any = None
    local_init_op: Any = None
    summary_op: Any = None
    saver: Any = None


@dataclasses.dataclass
class Start:
    """Where the variables get their values from."""

    scaffold: Any = None
    master: str = ""
    config: Any = None
    checkpoint_dir: Any = None
    checkpoint_filename_with_path: Any = None

    def prepare(self, saver: Any) -> None:
        scaffold = self.scaffold or Scaffold()
        reject(master=self.master, init_feed=scaffold.init_feed)
        is_fresh, store.space.has_run = not store.space.has_run, True
        if not (saver and self._restore(saver)):
            if not is_fresh:
                store.initialize()
            if scaffold.init_op:
                scaffold.init_op()
            if scaffold.init_fn:
                scaffold.init_fn(scaffold)
        if not is_fresh:
            store.initialize(store.local())
        if scaffold.local_init_op:
            scaffold.local_init_op()

    def _restore(self, saver: Any) -> bool:
        if self.checkpoint_filename_with_path:
            saver.restore(self.checkpoint_filename_with_path)
            return True
        state = tf.train.get_checkpoint_state(os.fspath(self.checkpoint_dir)) if self.checkpoint_dir else None
        if state:
            saver.restore(state.model_checkpoint_path)
            saver.recover_last_checkpoints(state.all_model_checkpoint_paths)
        return bool(state)


class Loop:
    """Restores the variables, and has hooks follow the steps. As a context, it ends quietly when the input does."""

    def __init__(
        self, session_creator: Start | None = None, hooks: Iterable[Hook] | None = None, stop_grace_period_secs: int = 0
    ) -> None:
        start, self._hooks = session_creator or Start(), list(hooks or ())
        self.global_step = store.get_global_step()
        self.saver = getattr(start.scaffold, "saver", None) or Saver(allow_empty=True)
        self.watched: Mapping[Any, Any] = {}
        self.last_saved: str | None = None
        self._writers: dict[str, FileWriter] = {}
        self._step: int | None = None
        self._is_stopping = False
        start.prepare(self.saver)
        for hook in self._hooks:
            hook.begin(self)

    def __enter__(self) -> "Loop":
        return self

    def __exit__(self, kind: Any, *_: object) -> bool:
        has_ended_well = kind in (None, tf.errors.OutOfRangeError, StopIteration)
        if not has_ended_well:
            self._hooks.clear()
        self.close()
        return has_ended_well

    @property
    def step(self) -> int:
        if self.global_step is None:
            raise RuntimeError("A hook needs the global step. Create it before the loop.")
        if self._step is None:
            self._step = int(self.global_step.numpy())
        return self._step

    def should_stop(self) -> bool:
        return self._is_stopping

    def request_stop(self) -> None:
        self._is_stopping = True

    def wants_summaries(self) -> bool:
        """Whether a hook would write the summaries of the next step."""
        return any(hook.wants_summaries(self) for hook in self._hooks)

    def after_step(self, result: Result, watched: Mapping[Any, Any] | None = None) -> Result:
        """Lets the hooks act on a step that has just ended, and hands its result on."""
        self.watched, self._step = watched or {}, None
        for hook in self._hooks:
            hook.after_step(self)
        return result

    def value_of(self, item: Any) -> Any:
        """The value of something that a hook watches."""
        if isinstance(item, tf.Variable):
            return item.numpy()
        key = item.ref() if tf.is_tensor(item) else item
        if key not in self.watched:
            raise ValueError(f"A hook watches {item}, which `after_step` was not given.")
        return np.asarray(self.watched[key])[()]

    def writer_for(self, folder: Any) -> FileWriter | None:
        if folder and folder not in self._writers:
            self._writers[folder] = FileWriter(folder)
        return self._writers.get(folder)

    def close(self) -> None:
        hooks, self._hooks, self._step, self._is_stopping = self._hooks, [], None, True
        try:
            for hook in hooks:
                hook.end(self)
        finally:
            for writer in self._writers.values():
                writer.close()


def single_loop(
    hooks: Iterable[Hook] | None = None,
    scaffold: Scaffold | None = None,
    master: str = "",
    config: Any = None,
    checkpoint_dir: Any = None,
    stop_grace_period_secs: int = 0,
    checkpoint_filename_with_path: Any = None,
) -> Loop:
    return Loop(Start(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path), hooks)


def intervals(seconds: Any, steps: Any, default: tuple[Any, Any], unset: Any = _NOT_GIVEN) -> tuple[Any, Any]:
    """(seconds, steps) with None for the one that is not given, and the default if neither is."""
    if seconds is unset and steps is unset:
        return default
    return (None if seconds is unset else seconds or None), (None if steps is unset else steps or None)


def monitored_training(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Any = None,
    scaffold: Scaffold | None = None,
    hooks: Iterable[Hook] | None = None,
    chief_only_hooks: Iterable[Hook] | None = None,
    save_checkpoint_secs: Any = _NOT_GIVEN,
    save_summaries_steps: Any = _NOT_GIVEN,
    save_summaries_secs: Any = _NOT_GIVEN,
    config: Any = None,
    stop_grace_period_secs: int = 0,
    log_step_count_steps: int | None = 100,
    max_wait_secs: int = 0,
    save_checkpoint_steps: Any = _NOT_GIVEN,
    summary_dir: Any = None,
) -> Loop:
    """A loop that resumes from `checkpoint_dir`, and writes checkpoints and summaries there."""
    reject(is_chief=not is_chief)
    usual: list[Hook] = []
    summary_dir = summary_dir or checkpoint_dir
    if summary_dir and log_step_count_steps:
        usual.append(StepCounterHook(log_step_count_steps, None, summary_dir))
    seconds, steps = intervals(save_summaries_secs, save_summaries_steps, (None, 100))
    if summary_dir and (seconds or steps):
        usual.append(SummarySaverHook(steps, seconds, summary_dir, scaffold=scaffold))
    seconds, steps = intervals(save_checkpoint_secs, save_checkpoint_steps, (600, None))
    if checkpoint_dir and (seconds or steps):
        usual.append(CheckpointSaverHook(checkpoint_dir, seconds, steps))
    return Loop(Start(scaffold, master, config, checkpoint_dir), [*(chief_only_hooks or ()), *usual, *(hooks or ())])


class Supervisor:
    """Resumes from `logdir`, and saves there at the start and every `save_model_secs`, but not at the end.

    `summary_op`, `init_op`, `init_fn` and `local_init_op` are functions of no arguments.
    """

    USE_DEFAULT = USE_DEFAULT

    def __init__(
        self,
        graph: Any = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        is_chief: bool = True,
        init_op: Any = None,
        init_feed: Any = None,
        local_init_op: Any = None,
        logdir: Any = None,
        summary_op: Any = None,
        saver: Any = USE_DEFAULT,
        global_step: Any = USE_DEFAULT,
        save_summaries_secs: float = 120,
        save_model_secs: float = 600,
        recovery_wait_secs: int = 0,
        stop_grace_secs: int = 120,
        checkpoint_basename: str = "model.ckpt",
        session_manager: Any = None,
        summary_writer: Any = USE_DEFAULT,
        init_fn: Any = None,
    ) -> None:
        reject(is_chief=not is_chief, session_manager=session_manager)
        self._space = graph or store.space
        with store.using(self._space):
            self.saver: Any = (Saver() if store.all() else None) if saver is USE_DEFAULT else saver
            self.global_step = store.get_global_step() if global_step is USE_DEFAULT else global_step
        if summary_writer is USE_DEFAULT:
            summary_writer = FileWriter(logdir) if logdir else None
        self.summary_writer, self.summary_op, self.is_chief = summary_writer, summary_op, True
        self.save_path = os.path.join(logdir, checkpoint_basename) if logdir else None
        self.save_model_secs, self.save_summaries_secs = save_model_secs, save_summaries_secs
        self.coord = tf.train.Coordinator()
        scaffold = Scaffold(init_op, init_feed, init_fn and (lambda _: init_fn()), local_init_op=local_init_op)
        self._start, self._grace = Start(scaffold, checkpoint_dir=logdir), stop_grace_secs
        self._chores: dict[Callable[[], None], tuple[float, float]] = {}  # the interval, and when it is next due

    def start(self, master: str = "", config: Any = None, *, start_standard_services: bool = True) -> None:
        reject(master=master)
        self.coord.clear_stop()
        if self.summary_writer:
            self.summary_writer.reopen()
        with store.using(self._space):
            self._start.prepare(self.saver)
        if start_standard_services:
            self.start_standard_services()

    def start_standard_services(self) -> None:
        if self.save_path and self.saver and self.save_model_secs:
            self._chores[self.save] = self.save_model_secs, wall_time()
        if self.save_path and self.summary_op and self.summary_writer and self.save_summaries_secs:
            self._chores[lambda: self.summary_computed(self.summary_op())] = self.save_summaries_secs, wall_time()
        self.after_step(None)

    @contextlib.contextmanager
    def managed(
        self,
        master: str = "",
        config: Any = None,
        start_standard_services: bool = True,
        close_summary_writer: bool = True,
    ) -> Iterator["Supervisor"]:
        """Starts and stops. The end of the input ends the block quietly."""
        self.start(master, start_standard_services=start_standard_services)
        try:
            with contextlib.suppress(tf.errors.OutOfRangeError), store.using(self._space):
                yield self
        finally:
            self.stop(close_summary_writer=close_summary_writer)

    def after_step(self, result: Result) -> Result:
        """Writes a checkpoint or a summary if one is due, and hands the step's result on."""
        for chore, (interval, due) in self._chores.items():
            if wall_time() >= due:
                self._chores[chore] = interval, wall_time() + interval
                chore()
        return result

    def save(self) -> None:
        self.saver.save(self.save_path, self.global_step)

    def summary_computed(self, summary: Any, global_step: Any = None) -> None:
        if not self.summary_writer:
            raise RuntimeError("There is no summary writer. Give the Supervisor a logdir.")
        self.summary_writer.add_summary(summary, self.global_step if global_step is None else global_step)

    def should_stop(self) -> bool:
        return bool(self.coord.should_stop())

    def request_stop(self, ex: Any = None) -> None:
        self.coord.request_stop(ex)

    def stop_on_exception(self) -> Any:
        return self.coord.stop_on_exception()

    def stop(self, threads: Any = None, close_summary_writer: bool = True, ignore_live_threads: bool = False) -> None:
        """Waits for the program's threads, and raises the error that one of them reported."""
        self.request_stop()
        self._chores.clear()
        if close_summary_writer and self.summary_writer:
            self.summary_writer.close()
        self.coord.join(threads, self._grace, ignore_live_threads)


def train(
    train_op: Callable[[], Any],
    logdir: Any,
    *,
    log_every_n_steps: int = 1,
    global_step: Any = None,
    number_of_steps: int | None = None,
    saver: Any = None,
    save_summaries_secs: float = 600,
    save_interval_secs: float = 600,
    session_config: Any = None,
    master: str = "",
    startup_delay_steps: int = 0,
    sync_optimizer: Any = None,
    **options: Any,
) -> Any:
    """Slim's loop. Calls `train_op` until the global step is `number_of_steps`, saves, and returns the last loss."""
    reject(sync_optimizer=sync_optimizer)
    if number_of_steps is not None and number_of_steps <= 0:
        raise ValueError("number_of_steps must be positive, or None.")
    with store.using(options.get("graph") or store.space):
        global_step = store.get_or_create_global_step() if global_step is None else global_step
    options.update(save_summaries_secs=save_summaries_secs, save_model_secs=save_interval_secs)
    supervisor = Supervisor(logdir=logdir, global_step=global_step, saver=saver or USE_DEFAULT, **options)
    loss = None
    with supervisor.managed(master):
        with contextlib.suppress(tf.errors.OutOfRangeError):
            while not supervisor.should_stop():
                started = wall_time()
                loss, step = np.asarray(supervisor.after_step(train_op()))[()], int(global_step.numpy())
                if log_every_n_steps > 0 and step % log_every_n_steps == 0:
                    tf.get_logger().info(
                        "global step %d: loss = %.4f (%.3f sec/step)", step, loss, wall_time() - started
                    )
                if number_of_steps and step >= number_of_steps:
                    supervisor.request_stop()
        if logdir:
            supervisor.save()
    return loss
