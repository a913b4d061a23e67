"""Work that a training loop does between its steps: stopping, saving and logging.

A hook watches a variable, a name in the `watched` of `Loop.after_step`, or in an Estimator a tensor or its name.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from ..files.summaries import Event, Summary, wall_time
from ..state.variables import name_of, reject


class NanLossDuringTrainingError(RuntimeError):
    pass


class SecondOrStepTimer:
    """Is due at first, and then after so many seconds or steps."""

    def __init__(self, every_secs: float | None = None, every_steps: int | None = None) -> None:
        if (every_secs is None) == (every_steps is None):
            raise ValueError("Give an interval either in seconds or in steps.")
        self._seconds, self._steps = every_secs, every_steps or 0
        self.reset()

    def reset(self) -> None:
        self._step: int | None = None
        self._time = 0.0

    def should_trigger_for_step(self, step: int) -> bool:
        if self._step is None or self._step == step:
            return self._step is None
        return step - self._step >= self._steps if self._seconds is None else wall_time() - self._time >= self._seconds

    def update_last_triggered_step(self, step: int) -> tuple[Any, Any]:
        """Starts the next interval, and returns the seconds and steps that the last one took."""
        now = wall_time()
        passed = (None, None) if self._step is None else (now - self._time, step - self._step)
        self._step, self._time = step, now
        return passed

    def last_triggered_step(self) -> int | None:
        return self._step


class Hook:
    """The loop calls `begin` once the variables are restored, and `end` unless it stops with an error."""

    watched: Iterable[Any] = ()

    def begin(self, loop: Any) -> None:
        pass

    def wants_summaries(self, loop: Any) -> bool:
        """Whether the next step should compute the summaries."""
        return False

    def after_step(self, loop: Any) -> None:
        pass

    def end(self, loop: Any) -> None:
        pass


class StopAtStepHook(Hook):
    """Goes by the global step, which the program has to count."""

    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Give either num_steps or last_step.")
        self._num_steps, self._last_step = num_steps, last_step

    def begin(self, loop: Any) -> None:
        if self._last_step is None:
            self._last_step = loop.step + self._num_steps

    def after_step(self, loop: Any) -> None:
        if loop.step >= self._last_step:
            loop.request_stop()


class CheckpointSaverHook(Hook):
    """Saves at the start, at each interval and at the end."""

    def __init__(
        self,
        checkpoint_dir: Any,
        save_secs: float | None = None,
        save_steps: int | None = None,
        saver: Any = None,
        checkpoint_basename: str = "model.ckpt",
        scaffold: Any = None,
        listeners: Any = None,
    ) -> None:
        reject(listeners=listeners)
        self._path = os.path.join(checkpoint_dir, checkpoint_basename)
        self._saver, self._timer = saver or getattr(scaffold, "saver", None), SecondOrStepTimer(save_secs, save_steps)

    def begin(self, loop: Any) -> None:
        self._save(loop)

    def after_step(self, loop: Any) -> None:
        if self._timer.should_trigger_for_step(loop.step):
            self._save(loop)

    def end(self, loop: Any) -> None:
        if loop.step != self._timer.last_triggered_step():
            self._save(loop)

    def _save(self, loop: Any) -> None:
        tf.get_logger().info("Saving checkpoints for %d into %s.", loop.step, self._path)
        self._timer.update_last_triggered_step(loop.step)
        loop.last_saved = (self._saver or loop.saver).save(self._path, loop.step)


class StepCounterHook(Hook):
    def __init__(
        self,
        every_n_steps: int | None = 100,
        every_n_secs: float | None = None,
        output_dir: Any = None,
        summary_writer: Any = None,
    ) -> None:
        self._timer = SecondOrStepTimer(every_n_secs, every_n_steps)
        self._folder, self._writer = output_dir, summary_writer

    def after_step(self, loop: Any) -> None:
        if not self._timer.should_trigger_for_step(loop.step):
            return
        seconds, steps = self._timer.update_last_triggered_step(loop.step)
        if seconds:
            tag, speed = f"{name_of(loop.global_step)}/sec", steps / seconds
            tf.get_logger().info("%s: %g", tag, speed)
            if writer := self._writer or loop.writer_for(self._folder):
                writer.add_summary(Summary(value=[{"tag": tag, "simple_value": speed}]), loop.step)


class SummarySaverHook(Hook):
    """Writes `summary_op`, or for a scaffold without one, the watched value "summaries" of the steps that have it."""

    def __init__(
        self,
        save_steps: int | None = None,
        save_secs: float | None = None,
        output_dir: Any = None,
        summary_writer: Any = None,
        scaffold: Any = None,
        summary_op: Any = None,
    ) -> None:
        self._timer = SecondOrStepTimer(save_secs, save_steps)
        self._folder, self._writer = output_dir, summary_writer
        summary_op = getattr(scaffold, "summary_op", None) if summary_op is None else summary_op
        self.watched = [] if summary_op is None else tf.nest.flatten(summary_op)

    def begin(self, loop: Any) -> None:
        self._is_first = self._is_due = True

    def wants_summaries(self, loop: Any) -> bool:
        return self._is_due and not self.watched

    def after_step(self, loop: Any) -> None:
        if self._is_due and (writer := self._writer or loop.writer_for(self._folder)):
            if self._is_first:  # TensorBoard then drops what an earlier run wrote past its last checkpoint
                writer.add_event(Event(wall_time=wall_time(), step=loop.step, session_log={"status": "START"}))
            self._timer.update_last_triggered_step(loop.step)
            found = [loop.value_of(item) for item in self.watched] or [loop.watched.get("summaries")]
            for summary in (summary for summary in found if summary is not None):
                writer.add_summary(summary, loop.step)
        self._is_first, self._is_due = False, self._timer.should_trigger_for_step(loop.step + 1)


class NanTensorHook(Hook):
    def __init__(self, loss_tensor: Any, fail_on_nan_loss: bool = True) -> None:
        self._loss, self._fails, self.watched = loss_tensor, fail_on_nan_loss, [loss_tensor]

    def after_step(self, loop: Any) -> None:
        if np.isnan(loop.value_of(self._loss)):
            if self._fails:
                raise NanLossDuringTrainingError("NaN loss during training.")
            tf.get_logger().warning("Stopping, because the loss is NaN.")
            loop.request_stop()


class LoggingTensorHook(Hook):
    """`at_end` logs the values of the last step."""

    def __init__(
        self,
        tensors: Any,
        every_n_iter: int | None = None,
        every_n_secs: float | None = None,
        at_end: bool = False,
        formatter: Any = None,
    ) -> None:
        if isinstance(tensors, Mapping):
            self._labelled = [(label, tensors[label]) for label in sorted(tensors)]
        else:
            self._labelled = [(getattr(item, "name", item), item) for item in tensors]
        self.watched = [item for _, item in self._labelled]
        self._at_end, self._formatter = at_end, formatter
        only_at_end = at_end and every_n_iter is None and every_n_secs is None
        self._timer = None if only_at_end else SecondOrStepTimer(every_n_secs, every_n_iter)

    def begin(self, loop: Any) -> None:
        self._count = 0
        if self._timer:
            self._timer.reset()

    def after_step(self, loop: Any) -> None:
        if self._timer and self._timer.should_trigger_for_step(self._count):
            self._log(loop, self._timer.update_last_triggered_step(self._count)[0])
        self._count += 1

    def end(self, loop: Any) -> None:
        if self._at_end and self._count:
            self._log(loop, None)

    def _log(self, loop: Any, seconds: float | None) -> None:
        values = {label: loop.value_of(item) for label, item in self._labelled}
        with np.printoptions(suppress=True):
            if self._formatter:
                tf.get_logger().info(self._formatter(values))
            else:
                listed = ", ".join(f"{label} = {value!s}" for label, value in values.items())
                tf.get_logger().info("%s%s", listed, "" if seconds is None else f" ({seconds:.3f} sec)")
