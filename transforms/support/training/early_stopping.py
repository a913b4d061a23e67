"""Hooks that end an Estimator's training by the results of its evaluations."""

import operator
import os
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..files.summaries import summary_iterator
from .hooks import Hook, SecondOrStepTimer


def read_results(pattern: str) -> dict[int, dict[str, float]]:
    """The scalars of each step in the event files that match, in the order of the steps."""
    results: dict[int, dict[str, float]] = {}
    for event in (event for path in sorted(tf.io.gfile.glob(pattern)) for event in summary_iterator(path)):
        if scalars := {
            value.tag: value.simple_value for value in event.summary.value if value.HasField("simple_value")
        }:
            results.setdefault(event.step, {}).update(scalars)
    return dict(sorted(results.items()))


class StopWhen(Hook):
    def __init__(self, should_stop: Callable[[], bool], timer: SecondOrStepTimer) -> None:
        self._should_stop, self._timer = should_stop, timer

    def stops_at(self, step: int) -> bool:
        if not self._timer.should_trigger_for_step(step):
            return False
        self._timer.update_last_triggered_step(step)
        if stops := self._should_stop():
            tf.get_logger().info("Stopping early, at global step %d.", step)
        return stops

    def after_step(self, loop: Any) -> None:
        if self.stops_at(loop.step):
            loop.request_stop()


def make_early_stopping_hook(
    estimator: Any, should_stop_fn: Callable[[], bool], run_every_secs: Any = 60, run_every_steps: Any = None
) -> Hook:
    return StopWhen(should_stop_fn, SecondOrStepTimer(run_every_secs, run_every_steps))


def _on_history(
    judge: Callable[[dict[int, float]], bool],
    estimator: Any,
    metric: str,
    eval_dir: str | None = None,
    min_steps: int = 0,
    *args: Any,
    **options: Any,
) -> Hook:
    def should_stop() -> bool:
        folder = eval_dir or estimator.eval_dir()
        found = read_results(os.path.join(folder, "events.out.tfevents.*")) if tf.io.gfile.exists(folder) else {}
        return judge({step: results[metric] for step, results in found.items() if step >= min_steps})

    return make_early_stopping_hook(estimator, should_stop, *args, **options)


def _passes(is_better: Any, threshold: float) -> Callable[[dict[int, float]], bool]:
    return lambda history: any(is_better(value, threshold) for value in history.values())


def _stalls(is_better: Any, patience: int) -> Callable[[dict[int, float]], bool]:
    def judge(history: dict[int, float]) -> bool:
        best = next(iter(history), 0)
        for step, value in history.items():
            best = step if is_better(value, history[best]) else best
            if step - best >= patience:
                return True
        return False

    return judge


def stop_if_higher_hook(estimator: Any, metric_name: str, threshold: float, *args: Any, **options: Any) -> Hook:
    return _on_history(_passes(operator.gt, threshold), estimator, metric_name, *args, **options)


def stop_if_lower_hook(estimator: Any, metric_name: str, threshold: float, *args: Any, **options: Any) -> Hook:
    return _on_history(_passes(operator.lt, threshold), estimator, metric_name, *args, **options)


def stop_if_no_increase_hook(
    estimator: Any, metric_name: str, max_steps_without_increase: int, *args: Any, **options: Any
) -> Hook:
    return _on_history(_stalls(operator.gt, max_steps_without_increase), estimator, metric_name, *args, **options)


def stop_if_no_decrease_hook(
    estimator: Any, metric_name: str, max_steps_without_decrease: int, *args: Any, **options: Any
) -> Hook:
    return _on_history(_stalls(operator.lt, max_steps_without_decrease), estimator, metric_name, *args, **options)
