"""Minimizes a traced loss with SciPy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import scipy.optimize
import tensorflow as tf

from ..state.variables import reject, required_store, unwrap


class ScipyOptimizerInterface:
    """Is built in the trace of the loss. `objective` has the tensors that a step must compute for `minimize`."""

    def __init__(
        self,
        loss: Any,
        var_list: Iterable[Any] | None = None,
        equalities: Iterable[Any] | None = None,
        inequalities: Iterable[Any] | None = None,
        var_to_bounds: Any = None,
        **optimizer_kwargs: Any,
    ) -> None:
        reject(var_to_bounds=var_to_bounds)
        var_list = required_store("Leaving out `var_list`").trainable() if var_list is None else var_list
        self._variables, self.optimizer_kwargs = list(map(unwrap, var_list)), optimizer_kwargs
        equalities, inequalities = list(equalities or ()), list(inequalities or ())
        self._kinds = ["eq"] * len(equalities) + ["ineq"] * len(inequalities)
        self.objective = [(value, self._flat_gradient(value)) for value in (loss, *equalities, *inequalities)]

    def _flat_gradient(self, value: Any) -> Any:
        pairs = zip(tf.gradients(value, self._variables), self._variables, strict=True)
        parts = (tf.zeros_like(variable) if gradient is None else gradient for gradient, variable in pairs)
        return tf.concat([tf.reshape(part, [-1]) for part in parts], 0)

    def _assign(self, point: Any) -> None:
        ends = np.cumsum([variable.shape.num_elements() for variable in self._variables])
        for variable, part in zip(self._variables, np.split(point, ends[:-1]), strict=True):
            variable.assign(part.reshape(variable.shape).astype(variable.dtype.as_numpy_dtype))

    def minimize(self, evaluate: Callable[[], Any], step_callback: Any = None, loss_callback: Any = None) -> None:
        """`evaluate()` returns the values of `objective` at the present weights, and a list for `loss_callback`."""

        def at(point: Any, index: int) -> Any:
            self._assign(point)
            values, fetched = tf.nest.map_structure(lambda item: np.asarray(item)[()], evaluate())
            if loss_callback and index == 0:
                loss_callback(*fetched)
            return np.float64(values[index][0]), values[index][1].astype(np.float64)

        def constraint(index: int, kind: str) -> dict[str, Any]:
            return {"type": kind, "fun": lambda point: at(point, index)[0], "jac": lambda point: at(point, index)[1]}

        # In float64, as SciPy now keeps the type of the start for its own arithmetic.
        start = np.concatenate([variable.numpy().ravel() for variable in self._variables], dtype=np.float64)
        result = scipy.optimize.minimize(
            lambda point: at(point, 0),
            start,
            jac=True,
            callback=step_callback,
            constraints=[constraint(index, kind) for index, kind in enumerate(self._kinds, 1)],
            **{"method": "L-BFGS-B", **self.optimizer_kwargs},
        )
        self._assign(result.x)
