"""`tf.contrib.opt`."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from .graph_scipy import ScipyOptimizerInterface


class OptimizerWrapper(v1.train.Optimizer):
    def __init__(self, optimizer: Any) -> None:
        super().__init__(False, optimizer.get_name())
        self._optimizer = optimizer

    def compute_gradients(self, *args: Any, **options: Any) -> Any:
        return self._optimizer.compute_gradients(*args, **options)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        return self._optimizer.apply_gradients(grads_and_vars, global_step, name)

    def get_slot(self, var: Any, name: str) -> Any:
        return self._optimizer.get_slot(var, name)

    def get_slot_names(self) -> Any:
        return self._optimizer.get_slot_names()

    def variables(self) -> Any:
        return self._optimizer.variables()


class MovingAverageOptimizer(OptimizerWrapper):
    """Also keeps an average of each variable."""

    def __init__(
        self, opt: Any, average_decay: Any = 0.9999, num_updates: Any = None, sequential_update: bool = True
    ) -> None:
        super().__init__(opt)
        self._ema, self._is_sequential = (
            v1.train.ExponentialMovingAverage(average_decay, num_updates),
            sequential_update,
        )
        self._twins: dict[str, Any] = {}

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = list(grads_and_vars)
        step, moved = super().apply_gradients(pairs, global_step, name), [v for slope, v in pairs if slope is not None]
        with tf.control_dependencies([step] if self._is_sequential else []):
            averaging = self._ema.apply(moved)
        for variable, average in zip(moved, map(self._ema.average, moved), strict=True):
            self._twins |= {variable.op.name: average, average.op.name: variable}
        return tf.group(step, averaging, name="train_with_avg")

    def swapping_saver(self, var_list: Any = None, name: str = "swapping_saver", **options: Any) -> Any:
        """Saves each average under the name of its variable, and the other way round."""
        if not isinstance(var_list, dict):
            var_list = {found.op.name: found for found in (v1.global_variables() if var_list is None else var_list)}
        return v1.train.Saver(
            {key: self._twins.get(key, found) for key, found in var_list.items()}, name=name, **options
        )


def _add_rows(variable: Any, rows: Any, amounts: Any) -> Any:
    return variable.scatter_add(tf.IndexedSlices(amounts, rows))


class _AdamByRows(v1.train.AdamOptimizer):
    def _settings(self, var: Any) -> list[Any]:
        """The rate of this step, both decays and epsilon."""
        given = (*self._get_beta_accumulators(), self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t)
        power1, power2, rate, *others = (tf.cast(value, var.dtype.base_dtype) for value in given)
        return [rate * tf.sqrt(1 - power2) / (1 - power1), *others]


class LazyAdamOptimizer(_AdamByRows):
    """Rows without a gradient stand still, and so do their moments."""

    def _apply_sparse_shared(self, grad: Any, var: Any, indices: Any, scatter_add: Any) -> Any:
        rate, beta1, beta2, epsilon = self._settings(var)
        first, second = self.get_slot(var, "m"), self.get_slot(var, "v")
        mean = beta1 * tf.gather(first, indices) + (1 - beta1) * grad
        square = beta2 * tf.gather(second, indices) + (1 - beta2) * tf.square(grad)
        kept = [
            slot.scatter_update(tf.IndexedSlices(rows, indices)) for slot, rows in ((first, mean), (second, square))
        ]
        return tf.group(_add_rows(var, indices, -rate * mean / (tf.sqrt(square) + epsilon)), *kept)


class NadamOptimizer(_AdamByRows):
    """Adam with Nesterov's look-ahead. Rows without a gradient stand still, but their moments decay."""

    def _step(self, grad: Any, var: Any, rows: Any) -> Any:
        rate, beta1, beta2, epsilon = self._settings(var)
        moments, kept = [], []
        for key, beta, target in (("m", beta1, grad), ("v", beta2, tf.square(grad))):
            slot, added = self.get_slot(var, key), (1 - beta) * target
            whole = beta * slot + added if rows is None else tf.tensor_scatter_nd_add(beta * slot, rows[:, None], added)
            moments.append(whole if rows is None else tf.gather(whole, rows))
            kept.append(slot.assign(whole))
        change = -rate * ((1 - beta1) * grad + beta1 * moments[0]) / (tf.sqrt(moments[1]) + epsilon)
        return tf.group(var.assign_add(change) if rows is None else _add_rows(var, rows, change), *kept)

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._step(grad, var, None)

    _resource_apply_dense = _apply_dense

    def _apply_sparse_shared(self, grad: Any, var: Any, indices: Any, scatter_add: Any) -> Any:
        return self._step(grad, var, indices)


class DecoupledWeightDecayExtension(v1.train.Optimizer):
    """Shrinks each variable before the optimizer that follows in the bases moves it."""

    def __init__(self, weight_decay: Any, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._weight_decay, self._decayed = weight_decay, set[int]()

    def minimize(self, *args: Any, decay_var_list: Iterable[Any] | None = None, **options: Any) -> Any:
        """As in TF1, `decay_var_list` has an effect only in `apply_gradients`."""
        return super().minimize(*args, **options)

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: str | None = None, decay_var_list: Any = None
    ) -> Any:
        self._decayed = set(map(id, decay_var_list or ()))
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _after_decay(self, grad: Any, var: Any, rows: Any = None) -> Any:
        if self._decayed and id(var) not in self._decayed:
            return tf.control_dependencies([])
        decay = self._weight_decay() if callable(self._weight_decay) else self._weight_decay
        with tf.control_dependencies([grad]):  # the gradient is that of the old value
            step = var.assign_sub(decay * var) if rows is None else _add_rows(var, rows, -decay * tf.gather(var, rows))
        return tf.control_dependencies([step])

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad, var):
            return super()._apply_dense(grad, var)

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad, var):
            return super()._resource_apply_dense(grad, var)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad.values, var, grad.indices):
            return super()._apply_sparse(grad, var)

    def _resource_apply_sparse(self, grad: Any, var: Any, indices: Any) -> Any:
        with self._after_decay(grad, var, indices):
            return super()._resource_apply_sparse(grad, var, indices)


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    return type("OptimizerWithDecoupledWeightDecay", (DecoupledWeightDecayExtension, base_optimizer), {})


class AdamWOptimizer(DecoupledWeightDecayExtension, v1.train.AdamOptimizer):
    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdamW",
    ) -> None:
        super().__init__(weight_decay, learning_rate, beta1, beta2, epsilon, use_locking, name)


class MomentumWOptimizer(DecoupledWeightDecayExtension, v1.train.MomentumOptimizer):
    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "MomentumW",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(weight_decay, learning_rate, momentum, use_locking, name, use_nesterov)
