"""Keras optimizers with the arithmetic of TensorFlow 1's, for dense and sparse gradients.

A learning rate or other setting may be a number, a variable, a tensor or a function of no arguments.
An optimizer that is made without a rate gets one from the step that applies it.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from ..state.updates import Update
from ..state.variables import Weight, active_store, create_variable, creating_eagerly, name_of, required_store, unwrap


class Slot(NamedTuple):
    """One piece of an optimizer's state. Its owner is the variable that it goes with, if any."""

    owner: Any
    name: str
    variable: Any
    initial_value: Callable[[], Any]
    in_store: bool


class Optimizer(keras.optimizers.Optimizer):
    """Creates the state for each variable on first sight, so one optimizer can serve several lists."""

    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    def __init__(self, name: str, slots: dict[str, float], **settings: Any) -> None:
        with creating_eagerly():
            super().__init__(learning_rate=lambda: self.learning_rate, name=name.replace("/", "."))
        # Plain attributes: Keras would copy the containers, and count a variable setting as state.
        self.__dict__.update(slot_name=name, slot_starts=slots, settings=settings, slots={}, create_slot=None)

    @property
    def learning_rate(self) -> Any:
        rate = self.settings["lr"]
        return rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, rate: Any) -> None:
        self.settings["lr"] = rate

    def build(self, variables: Iterable[Any]) -> None:
        """Creates the state for these variables, if it is not there."""
        for variable in map(unwrap, variables):
            for key, start in self.slot_starts.items():
                self._add_slot(variable, key, self.slot_name, _filled_like(variable, start))
        self.built = True

    def _add_slot(self, owner: Any, key: str, name: str, initial_value: Callable[[], Any]) -> None:
        if (id(owner), key) in self.slots:
            return
        if active_store() and self.create_slot:
            variable = self.create_slot(owner, name, initial_value)
        else:
            with tf.init_scope():
                variable = create_variable(
                    initial_value(), name if owner is None else f"{name_of(owner)}/{name}", False
                )
        self.slots[id(owner), key] = Slot(owner, name, variable, initial_value, bool(self.create_slot))
        self._track_variable(Weight(variable))

    def get_slot(self, var: Any, name: str) -> Any:
        slot = self.slots.get((id(unwrap(var)), name))
        return slot and slot.variable

    def get_slot_names(self) -> list[str]:
        return sorted(self.slot_starts) if self.slots else []

    def get_name(self) -> str:
        return str(self.slot_name)

    def state_variables(self) -> list[Any]:
        return sorted((slot.variable for slot in self.slots.values()), key=lambda variable: variable.name)

    def reset(self) -> None:
        """Puts the state back to its start."""
        self.iterations.assign(0)
        for slot in self.slots.values():
            slot.variable.assign(slot.initial_value())

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = 1,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Any, Any]]:
        """(gradient, variable) pairs. Outside a `tf.function`, the loss must be a function of no arguments."""
        tape = None
        if callable(loss):
            with tf.GradientTape() as tape:
                loss = loss()
        if var_list is None:
            var_list = tape.watched_variables() if tape else required_store("Leaving out `var_list`").trainable()
        variables = tf.nest.flatten(list(var_list) if isinstance(var_list, set) else var_list)
        if not variables:
            raise ValueError("No variables to optimize.")
        gradients = (tape.gradient if tape else tf.gradients)(loss, [unwrap(item) for item in variables], grad_loss)
        return list(zip(gradients, variables, strict=True))

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: str | None = None, *, learning_rate: Any = None
    ) -> None:
        """Updates the variables that have a gradient, then counts the step."""
        gradients, variables = self._prepare(grads_and_vars)
        self._update(variables, global_step, gradients, self._current_settings(learning_rate))

    def apply(self, grads: Any, trainable_variables: Any) -> None:
        self.apply_gradients(zip(grads, trainable_variables, strict=True))

    def minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = 1,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
        *,
        learning_rate: Any = None,
    ) -> None:
        pairs = self.compute_gradients(loss, var_list, grad_loss=grad_loss)
        self.apply_gradients(pairs, global_step, learning_rate=learning_rate)

    def deferred_apply(
        self, grads_and_vars: Any, global_step: Any = None, name: str | None = None, *, learning_rate: Any = None
    ) -> Update:
        """Like `apply_gradients`, but only creates the state, and leaves the change to the caller."""
        required_store("A deferred update").add_optimizer(self)
        gradients, variables = self._prepare(grads_and_vars)
        settings = self._current_settings(learning_rate)
        computed = {key: settings.pop(key) for key in list(settings) if isinstance(settings[key], tf.Tensor)}
        return Update(
            lambda gradients, computed: self._update(variables, global_step, gradients, {**settings, **computed}),
            gradients,
            computed,
        )

    def deferred_minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = 1,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
        *,
        learning_rate: Any = None,
    ) -> Update:
        pairs = self.compute_gradients(loss, var_list, grad_loss=grad_loss)
        return self.deferred_apply(pairs, global_step, learning_rate=learning_rate)

    def _prepare(self, grads_and_vars: Any) -> tuple[list[Any], list[Any]]:
        pairs = [(gradient, variable) for gradient, variable in grads_and_vars if gradient is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        variables = [variable for _, variable in pairs]
        self.build(variables)
        return [gradient for gradient, _ in pairs], variables

    def _current_settings(self, learning_rate: Any) -> dict[str, Any]:
        settings = self.settings if learning_rate is None else {**self.settings, "lr": learning_rate}
        return {key: value() if callable(value) else value for key, value in settings.items()}

    def _update(self, variables: list[Any], global_step: Any, gradients: list[Any], settings: dict[str, Any]) -> None:
        # Python floats pass through float32 even for float64 weights.
        settings = {key: tf.convert_to_tensor(value) for key, value in {**settings, **self._shared_state()}.items()}
        dtypes = dict.fromkeys(unwrap(variable).dtype for variable in variables)
        typed = {dtype: {key: tf.cast(value, dtype) for key, value in settings.items()} for dtype in dtypes}
        for gradient, given in zip(gradients, variables, strict=True):
            variable = unwrap(given)
            slots = {key: self.slots[id(variable), key].variable.handle for key in self.slot_starts}
            arguments = {"var": variable.handle, **slots, **typed[variable.dtype]}
            if isinstance(gradient, tf.IndexedSlices):
                self._update_rows(gradient, arguments)
            else:
                self._run_kernel("ResourceApply", grad=gradient, **arguments)
            if given.constraint is not None:
                variable.assign(given.constraint(variable))
        # A step that fails, as at the end of its input, must not be counted.
        with tf.control_dependencies([getattr(gradient, "values", gradient) for gradient in gradients]):
            self._finish(settings)
            for counter in (self.iterations, global_step):
                if counter is not None:
                    unwrap(counter).assign_add(1, read_value=False)

    def _update_rows(self, gradient: Any, arguments: dict[str, Any]) -> None:
        rows, summed = summed_rows(gradient)
        self._run_kernel("ResourceSparseApply", grad=summed, indices=rows, **arguments)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        """Calls the operation of `tf.raw_ops` whose name starts with `family`."""
        raise NotImplementedError

    def _shared_state(self) -> dict[str, Any]:
        return {}

    def _finish(self, settings: dict[str, Any]) -> None:
        """Runs once for each step, after all variables have moved."""
        pass


def summed_rows(gradient: Any) -> tuple[Any, Any]:
    """The rows of a sparse gradient, each once, and their values."""
    rows, positions = tf.unique(gradient.indices)
    return rows, tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(rows))


def _filled_like(variable: Any, value: float) -> Callable[[], Any]:
    # A variable that a first trace made has a shape, but no value yet.
    shape = variable.shape if variable.shape.is_fully_defined() else None
    return lambda: tf.fill(tf.shape(variable) if shape is None else shape, tf.constant(value, variable.dtype))


class GradientDescent(Optimizer):
    def __init__(self, learning_rate: Any = None, use_locking: bool = False, name: str = "GradientDescent") -> None:
        super().__init__(name, {}, lr=learning_rate)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        tf.raw_ops.ResourceApplyGradientDescent(var=arguments["var"], alpha=arguments["lr"], delta=arguments["grad"])

    def _update_rows(self, gradient: Any, arguments: dict[str, Any]) -> None:
        change = gradient.values * arguments["lr"]
        tf.raw_ops.ResourceScatterSub(resource=arguments["var"], indices=gradient.indices, updates=change)


class Momentum(Optimizer):
    """Keeps the learning rate out of the velocity, and moves only the rows that have a gradient."""

    def __init__(
        self,
        learning_rate: Any = None,
        momentum: Any = 0.0,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(name, {"momentum": 0.0}, lr=learning_rate, decay=momentum)
        self.use_nesterov = use_nesterov

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        arguments.update(accum=arguments.pop("momentum"), momentum=arguments.pop("decay"))
        getattr(tf.raw_ops, family + "Momentum")(use_nesterov=self.use_nesterov, **arguments)


class Adam(Optimizer):
    """Every list of variables shares one pair of bias corrections."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(name, {"m": 0.0, "v": 0.0}, lr=learning_rate, beta1=beta1, beta2=beta2, epsilon=epsilon)

    def build(self, variables: Iterable[Any]) -> None:
        for beta in ("beta1", "beta2"):
            if self.get_slot(None, beta) is None:
                self._add_slot(None, beta, f"{beta}_power", _constant(self.settings[beta]))
        super().build(variables)

    def _shared_state(self) -> dict[str, Any]:
        return {f"{beta}_power": self.get_slot(None, beta) for beta in ("beta1", "beta2")}

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        tf.raw_ops.ResourceApplyAdam(**arguments)

    def _update_rows(self, gradient: Any, arguments: dict[str, Any]) -> None:
        # Rows without a gradient keep moving, so this is the dense update.
        tf.raw_ops.ResourceApplyAdam(grad=tf.convert_to_tensor(gradient), **arguments)

    def _finish(self, settings: dict[str, Any]) -> None:
        for beta in ("beta1", "beta2"):
            self.get_slot(None, beta).assign(settings[f"{beta}_power"] * settings[beta], read_value=False)


def _constant(setting: Any) -> Callable[[], Any]:
    value = setting() if callable(setting) else setting
    if tf.is_symbolic_tensor(value) and (value := tf.get_static_value(value)) is None:
        raise ValueError("The betas of Adam must be known before the first step.")
    return lambda: tf.convert_to_tensor(value)


class RMSProp(Optimizer):
    """Starts the mean square at one, where Keras starts it at zero."""

    def __init__(
        self,
        learning_rate: Any = None,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        slots = {"rms": 1.0, "mg": 0.0, "momentum": 0.0} if centered else {"rms": 1.0, "momentum": 0.0}
        super().__init__(name, slots, lr=learning_rate, rho=decay, decay=momentum, epsilon=epsilon)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        arguments.update(ms=arguments.pop("rms"), mom=arguments.pop("momentum"), momentum=arguments.pop("decay"))
        getattr(tf.raw_ops, family + ("CenteredRMSProp" if "mg" in arguments else "RMSProp"))(**arguments)


class Adagrad(Optimizer):
    def __init__(
        self,
        learning_rate: Any = None,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        super().__init__(name, {"accumulator": initial_accumulator_value}, lr=learning_rate)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        getattr(tf.raw_ops, family + "Adagrad")(accum=arguments.pop("accumulator"), **arguments)


class Adadelta(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(name, {"accum": 0.0, "accum_update": 0.0}, lr=learning_rate, rho=rho, epsilon=epsilon)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        getattr(tf.raw_ops, family + "Adadelta")(**arguments)


class Ftrl(Optimizer):
    def __init__(
        self,
        learning_rate: Any = None,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "Ftrl",
        accum_name: str | None = None,
        linear_name: str | None = None,
        l2_shrinkage_regularization_strength: float = 0.0,
    ) -> None:
        slots = {"accum": initial_accumulator_value, "linear": 0.0}
        penalties = {"l1": l1_regularization_strength, "l2": l2_regularization_strength}
        if l2_shrinkage_regularization_strength > 0:
            penalties["l2_shrinkage"] = l2_shrinkage_regularization_strength
        super().__init__(name, slots, lr=learning_rate, lr_power=learning_rate_power, **penalties)
        self.own_names = {"accum": accum_name, "linear": linear_name}

    def _add_slot(self, owner: Any, key: str, name: str, initial_value: Callable[[], Any]) -> None:
        super()._add_slot(owner, key, self.own_names[key] or name, initial_value)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        getattr(tf.raw_ops, family + ("FtrlV2" if "l2_shrinkage" in arguments else "Ftrl"))(**arguments)


class ProximalGradientDescent(Optimizer):
    def __init__(
        self,
        learning_rate: Any = None,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "ProximalGradientDescent",
    ) -> None:
        super().__init__(name, {}, lr=learning_rate, l1=l1_regularization_strength, l2=l2_regularization_strength)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        if "indices" not in arguments:
            arguments["delta"] = arguments.pop("grad")
        getattr(tf.raw_ops, family + "ProximalGradientDescent")(alpha=arguments.pop("lr"), **arguments)


class ProximalAdagrad(Optimizer):
    def __init__(
        self,
        learning_rate: Any = None,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "ProximalAdagrad",
    ) -> None:
        slots = {"accumulator": initial_accumulator_value}
        super().__init__(name, slots, lr=learning_rate, l1=l1_regularization_strength, l2=l2_regularization_strength)

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        getattr(tf.raw_ops, family + "ProximalAdagrad")(accum=arguments.pop("accumulator"), **arguments)


class AdagradDA(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        global_step: Any,
        initial_gradient_squared_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "AdagradDA",
    ) -> None:
        slots = {
            "gradient_accumulator": 0.0,
            "gradient_squared_accumulator": initial_gradient_squared_accumulator_value,
        }
        super().__init__(name, slots, lr=learning_rate, l1=l1_regularization_strength, l2=l2_regularization_strength)
        self.__dict__.update(global_step=unwrap(global_step))

    def _run_kernel(self, family: str, **arguments: Any) -> None:
        getattr(tf.raw_ops, family + "AdagradDA")(global_step=self.global_step + 1, **arguments)
