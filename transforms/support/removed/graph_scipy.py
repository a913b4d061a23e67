"""Minimizes the loss of a graph with SciPy."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..training.scipy_optimizer import BaseInterface


class ScipyOptimizerInterface(BaseInterface):
    def __init__(
        self,
        loss: Any,
        var_list: Iterable[Any] | None = None,
        equalities: Iterable[Any] | None = None,
        inequalities: Iterable[Any] | None = None,
        var_to_bounds: Any = None,
        **optimizer_kwargs: Any,
    ) -> None:
        variables = v1.trainable_variables() if var_list is None else list(var_list)
        super().__init__(loss, variables, equalities, inequalities, var_to_bounds, optimizer_kwargs)
        self._values = [v1.placeholder(variable.dtype.base_dtype, variable.shape) for variable in variables]
        self._assigning = tf.group(list(map(v1.assign, variables, self._values)))

    def minimize(
        self,
        session: Any = None,
        feed_dict: Any = None,
        fetches: Any = None,
        step_callback: Any = None,
        loss_callback: Any = None,
        **run_kwargs: Any,
    ) -> None:
        """`loss_callback` gets the values of `fetches` at each point that is tried."""
        runner = session or v1.get_default_session()

        def assign(values: list[Any]) -> None:
            runner.run(self._assigning, dict(zip(self._values, values, strict=True)), **run_kwargs)

        def evaluate() -> Any:
            return runner.run([self.objective, fetches or []], feed_dict, **run_kwargs)

        self._search(runner.run(self._variables), assign, evaluate, step_callback, loss_callback)
