"""The base class for a project's own optimizers. Their state is in the weight store."""

from typing import Any

import tensorflow as tf

from ..state import initial_values
from ..state.updates import Update, apply_updates
from ..state.variables import name_of
from ..state.weight_store import store
from . import optimizers


class Optimizer:
    """A subclass overrides `apply_gradients` and returns `Update`s, or has `_apply_dense` and its siblings.

    Those are called when the update is applied, so they may assign at once.
    """

    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)
    compute_gradients: Any = optimizers.Optimizer.compute_gradients

    def __init__(self, use_locking: bool, name: str) -> None:
        self._use_locking, self._name = use_locking, name
        self._state: dict[tuple[str | None, str], Any] = {}

    def get_name(self) -> str:
        return self._name

    def minimize(self, loss: Any, global_step: Any = None, var_list: Any = None, *args: Any, **options: Any) -> Any:
        pairs = self.compute_gradients(loss, var_list, grad_loss=options.get("grad_loss"))
        return self.apply_gradients(pairs, global_step=global_step)

    def deferred_minimize(self, *args: Any, **options: Any) -> Any:
        return self.minimize(*args, **options)

    def deferred_apply(self, *args: Any, **options: Any) -> Any:
        return self.apply_gradients(*args, **options)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: Any = None) -> Any:
        pairs = [pair for pair in grads_and_vars if pair[0] is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        variables = [variable for _, variable in pairs]
        self._create_slots(variables)
        self._prepare()

        def apply(gradients: list[Any]) -> None:
            with tf.control_dependencies([getattr(gradient, "values", gradient) for gradient in gradients]):
                moves = [apply_updates(self._move(*pair)) for pair in zip(gradients, variables, strict=True)]
                apply_updates(self._finish(moves, "update"))
                if global_step is not None:
                    global_step.assign_add(1, read_value=False)

        return Update(apply, [gradient for gradient, _ in pairs])

    def _move(self, gradient: Any, variable: Any) -> Any:
        if not isinstance(gradient, tf.IndexedSlices):
            return self._apply_dense(gradient, variable)
        rows, summed = optimizers.summed_rows(gradient)
        return self._apply_sparse(tf.IndexedSlices(summed, rows, gradient.dense_shape), variable)

    def _create_slots(self, var_list: list[Any]) -> None:
        pass

    def _prepare(self) -> None:
        pass

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._resource_apply_dense(grad, var)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        return self._resource_apply_sparse(grad.values, var, grad.indices)

    def _resource_apply_dense(self, grad: Any, handle: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no `_apply_dense`.")

    def _resource_apply_sparse(self, grad: Any, handle: Any, indices: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no `_apply_sparse`.")

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        return None

    def get_slot(self, var: Any, name: str) -> Any:
        return self._state.get((name_of(var), name))

    def get_slot_names(self) -> list[str]:
        return sorted({name for owner, name in self._state if owner})

    def variables(self) -> list[Any]:
        return sorted(self._state.values(), key=name_of)

    def _get_or_make_slot(self, var: Any, val: Any, slot_name: str, op_name: str) -> Any:
        if self.get_slot(var, slot_name) is None:
            name = store.slot_name(name_of(var), op_name, store.current_scope())
            if name not in store.space.by_name:
                store.create(name, initial_values.from_value(val), False, None)
            self._state[name_of(var), slot_name] = store.space.by_name[name]
        return self.get_slot(var, slot_name)

    def _zeros_slot(self, var: Any, slot_name: str, op_name: str) -> Any:
        return self._get_or_make_slot(var, lambda: tf.zeros(var.shape, var.dtype), slot_name, op_name)

    def _create_non_slot_variable(self, initial_value: Any, name: str, colocate_with: Any = None) -> Any:
        if (None, name) not in self._state:
            self._state[None, name] = store.new(initial_value, False, name=name)
        return self._state[None, name]

    def _get_non_slot_variable(self, name: str, graph: Any = None) -> Any:
        return self._state.get((None, name))

    def _call_if_callable(self, param: Any) -> Any:
        return param() if callable(param) else param
