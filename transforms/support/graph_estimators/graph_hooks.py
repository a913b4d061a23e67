"""`tf.estimator.experimental`: hooks that evaluate a graph's Estimator, or stop it by its evaluations."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as v1

from ..training import early_stopping


class _Stop(v1.train.SessionRunHook):
    def __init__(self, rule: early_stopping.StopWhen) -> None:
        self._rule = rule

    def before_run(self, run_context: Any) -> Any:
        return v1.train.SessionRunArgs(v1.train.get_global_step(run_context.session.graph))

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._rule.stops_at(run_values.results):
            run_context.request_stop()


def _for_a_graph(make: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(make)(lambda *args, **options: _Stop(make(*args, **options)))


make_early_stopping_hook = _for_a_graph(early_stopping.make_early_stopping_hook)
stop_if_higher_hook = _for_a_graph(early_stopping.stop_if_higher_hook)
stop_if_lower_hook = _for_a_graph(early_stopping.stop_if_lower_hook)
stop_if_no_increase_hook = _for_a_graph(early_stopping.stop_if_no_increase_hook)
stop_if_no_decrease_hook = _for_a_graph(early_stopping.stop_if_no_decrease_hook)


def make_stop_at_checkpoint_step_hook(estimator: Any, last_step: int, wait_after_file_check_secs: float = 30) -> Any:
    """Only the other workers of a cluster would wait for the file."""
    return v1.train.StopAtStepHook(last_step=last_step)


class InMemoryEvaluatorHook(v1.train.SessionRunHook):
    """Evaluates the present weights at the start, every `every_n_iter` steps and at the end."""

    def __init__(
        self,
        estimator: Any,
        input_fn: Callable[..., Any],
        steps: int | None = None,
        hooks: Any = None,
        name: str | None = None,
        every_n_iter: int = 100,
    ) -> None:
        self._estimator, self._arguments, self._every = estimator, (input_fn, steps, hooks, name), every_n_iter

    def after_create_session(self, session: Any, coord: Any) -> None:
        self._variables, self._count = {variable.name: variable for variable in v1.global_variables()}, 0
        self.end(session)

    def after_run(self, run_context: Any, run_values: Any) -> None:
        self._count += 1
        if self._count % self._every == 0:
            self.end(run_context.session)

    def end(self, session: Any) -> None:
        self._estimator.evaluate_from(session.run(self._variables), *self._arguments)
