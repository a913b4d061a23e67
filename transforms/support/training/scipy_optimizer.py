"""Minimizes a traced loss with SciPy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import tensorflow as tf

from ..state.variables import reject, required_store, unwrap


class BaseInterface:
    """`objective` has the loss and each constraint, with its gradient."""

    def __init__(
        self, loss: Any, variables: list[Any], equalities: Any, inequalities: Any, bounds: Any, options: dict[str, Any]
    ) -> None:
        self._variables, self.optimizer_kwargs = variables, options
        self._bounds = bounds and {id(variable): limits for variable, limits in bounds.items()}
        equalities, inequalities = list(equalities or ()), list(inequalities or ())
        self._kinds = ["eq"] * len(equalities) + ["ineq"] * len(inequalities)
        self.objective = [(value, self._flat_gradient(value)) for value in (loss, *equalities, *inequalities)]

    def _flat_gradient(self, value: Any) -> Any:
        pairs = zip(tf.gradients(value, self._variables), self._variables, strict=True)
        parts = (tf.zeros_like(variable) if gradient is None else gradient for gradient, variable in pairs)
        return tf.concat([tf.reshape(part, [-1]) for part in parts], 0)

    def _flat_bounds(self, start: list[Any]) -> list[Any] | None:
        if not self._bounds:
            return None
        pairs = zip(self._variables, start, strict=True)
        sides = (np.broadcast(*self._bounds.get(id(variable), (-np.inf, np.inf)), value) for variable, value in pairs)
        return [(low, high) for each in sides for low, high, _ in each]

    def _search(self, start: list[Any], assign: Any, evaluate: Any, step_callback: Any, loss_callback: Any) -> None:
        import scipy.optimize

        def move_to(point: Any) -> None:
            parts = zip(np.split(point, np.cumsum([value.size for value in start])[:-1]), start, strict=True)
            assign([part.reshape(value.shape).astype(value.dtype) for part, value in parts])

        def at(point: Any, index: int) -> Any:
            move_to(point)
            values, fetched = tf.nest.map_structure(lambda item: np.asarray(item)[()], evaluate())
            if loss_callback and index == 0:
                loss_callback(*fetched)
            return np.float64(values[index][0]), values[index][1].astype(np.float64)

        def constraint(index: int, kind: str) -> dict[str, Any]:
            return {"type": kind, "fun": lambda point: at(point, index)[0], "jac": lambda point: at(point, index)[1]}

        # In float64, as SciPy now keeps the type of the start for its own arithmetic.
        result = scipy.optimize.minimize(
            lambda point: at(point, 0),
            np.concatenate([value.ravel() for value in start], dtype=np.float64),
            bounds=self._flat_bounds(start),
            jac=True,
            callback=step_callback,
            constraints=[constraint(index, kind) for index, kind in enumerate(self._kinds, 1)],
            **{"method": "L-BFGS-B", **self.optimizer_kwargs},
        )
        move_to(result.x)


class ScipyOptimizerInterface(BaseInterface):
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
        super().__init__(loss, list(map(unwrap, var_list)), equalities, inequalities, None, optimizer_kwargs)

    def minimize(self, evaluate: Callable[[], Any], step_callback: Any = None, loss_callback: Any = None) -> None:
        """`evaluate()` returns the values of `objective` at the present weights, and a list for `loss_callback`."""

        def assign(values: list[Any]) -> None:
            for variable, value in zip(self._variables, values, strict=True):
                variable.assign(value)

        start = [variable.numpy() for variable in self._variables]
        self._search(start, assign, evaluate, step_callback, loss_callback)


class Minimizer(BaseInterface):
    """Takes the arguments of `scipy.optimize.minimize` that say how to search."""

    def __init__(self, **optimizer_kwargs: Any) -> None:
        self.optimizer_kwargs, self._bounds, self._kinds = optimizer_kwargs, None, []

    def minimize(
        self, variables: list[Any], evaluate: Callable[[], Any], step_callback: Any = None, loss_callback: Any = None
    ) -> None:
        """`evaluate()` gives a list: the loss with its gradients as a pair, then the arguments of `loss_callback`."""

        def assign(values: list[Any]) -> None:
            for variable, value in zip(variables, values, strict=True):
                variable.assign(value)

        def flat() -> Any:
            (loss, gradients), *fetched = evaluate()
            parts = [_dense(gradient, value).ravel() for gradient, value in zip(gradients, start, strict=True)]
            return [(loss, np.concatenate(parts))], fetched

        start = [variable.numpy() for variable in variables]
        self._search(start, assign, flat, step_callback, loss_callback)


def _dense(gradient: Any, like: Any) -> Any:
    whole = np.zeros_like(like)
    if hasattr(gradient, "indices"):
        np.add.at(whole, gradient.indices, gradient.values)
        return whole
    return whole if gradient is None else np.asarray(gradient)
