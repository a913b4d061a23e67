"""The optimizers of `contrib.opt` that change Adam."""

from typing import Any

import tensorflow as tf

from .optimizers import Adam, summed_rows


def _rows_of(handle: Any, rows: Any, dtype: Any) -> Any:
    return tf.raw_ops.ResourceGather(resource=handle, indices=rows, dtype=dtype)


def _move_rows(arguments: dict[str, Any], rows: Any, mean: Any, square: Any) -> None:
    rate = arguments["lr"] * tf.sqrt(1 - arguments["beta2_power"]) / (1 - arguments["beta1_power"])
    change = rate * mean / (tf.sqrt(square) + arguments["epsilon"])
    tf.raw_ops.ResourceScatterSub(resource=arguments["var"], indices=rows, updates=change)


class LazyAdam(Adam):
    """Rows without a gradient stand still, and so do their moments."""

    def _update_rows(self, gradient: Any, arguments: dict[str, Any]) -> None:
        rows, values = summed_rows(gradient)
        moments = []
        for key, beta, target in (("m", arguments["beta1"], values), ("v", arguments["beta2"], tf.square(values))):
            moments.append(beta * _rows_of(arguments[key], rows, values.dtype) + (1 - beta) * target)
            tf.raw_ops.ResourceScatterUpdate(resource=arguments[key], indices=rows, updates=moments[-1])
        _move_rows(arguments, rows, *moments)


class Nadam(Adam):
    """Adam with Nesterov's look-ahead. Rows without a gradient stand still, but their moments decay."""

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        tf.raw_ops.ResourceApplyAdam(use_nesterov=True, **arguments)

    def _update_rows(self, gradient: Any, arguments: dict[str, Any]) -> None:
        rows, values = summed_rows(gradient)
        for key, beta, target in (("m", arguments["beta1"], values), ("v", arguments["beta2"], tf.square(values))):
            decayed = beta * tf.raw_ops.ReadVariableOp(resource=arguments[key], dtype=values.dtype)
            moment = tf.tensor_scatter_nd_add(decayed, rows[:, None], (1 - beta) * target)
            tf.raw_ops.AssignVariableOp(resource=arguments[key], value=moment)
        mean, square = (_rows_of(arguments[key], rows, values.dtype) for key in "mv")
        _move_rows(arguments, rows, (1 - arguments["beta1"]) * values + arguments["beta1"] * mean, square)
