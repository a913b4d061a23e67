"""The plainest layers of TF 1.15's `tf.keras`, for a `tf.compat.v1` graph where tf-keras is not installed."""

import collections
import inspect
import weakref
from typing import Any

import tensorflow as tf

from ..networks import layer_ops
from ..state.scopes import snake_case
from ..state.variables import reject

_INITIALIZERS = "zeros ones glorot_uniform glorot_normal he_normal he_uniform lecun_normal lecun_uniform orthogonal"
_name_counts: "weakref.WeakKeyDictionary[Any, collections.Counter[str]]" = weakref.WeakKeyDictionary()
# What `training` was in each call that is under way.
_training: list[Any] = [None]


class Layer:
    def __init__(self, trainable: bool = True, name: str | None = None, dtype: Any = None, **others: Any) -> None:
        reject(eager_execution=tf.executing_eagerly(), **{key: value is not None for key, value in others.items()})
        self.name, self.trainable, self.dtype = name or _numbered(snake_case(type(self).__name__)), trainable, dtype
        self.built = False
        self._own_weights: list[Any] = []
        self._own_updates: list[Any] = []

    def build(self, input_shape: Any) -> None:
        pass

    def call(self, inputs: Any) -> Any:
        return inputs

    def add_weight(
        self,
        name: str | None = None,
        shape: Any = None,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
    ) -> Any:
        reject(regularizer=regularizer)
        dtype, sizes = tf.as_dtype(dtype or self.dtype or tf.float32), tf.TensorShape(() if shape is None else shape)
        draw = _initializer(initializer or ("glorot_uniform" if dtype.is_floating else "zeros"))
        variable = tf.compat.v1.Variable(
            lambda: draw(sizes.as_list(), dtype=dtype),
            trainable=trainable is None or trainable,
            name=name,
            constraint=constraint,
            use_resource=True,
        )
        self._own_weights.append(variable)
        return variable

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        inputs = tf.nest.map_structure(_as_tensor, inputs)
        parameters = inspect.signature(self.call).parameters
        given = dict(zip(list(parameters)[1:], args, strict=False))
        training = given.get("training", kwargs.get("training"))
        if training is None and (training := _training[-1]) is not None:
            if "training" in given:
                args = tuple(training if key == "training" else value for key, value in given.items())
            elif "training" in parameters or any(one.kind is one.VAR_KEYWORD for one in parameters.values()):
                kwargs["training"] = training
        if "training" not in parameters and all(one.kind is not one.VAR_KEYWORD for one in parameters.values()):
            kwargs.pop("training", None)
        _training.append(training)
        try:
            with tf.compat.v1.name_scope(self.name):
                if not self.built:
                    self.dtype = self.dtype or tf.nest.flatten(inputs)[0].dtype.base_dtype.name
                    self.build(tf.nest.map_structure(lambda item: item.shape, inputs))
                    self.built = True
                return self.call(inputs, *args, **kwargs)
        finally:
            _training.pop()

    def apply(self, *args: Any, **kwargs: Any) -> Any:
        return self(*args, **kwargs)

    def _held(self, kind: type) -> list[Any]:
        return [item for item in tf.nest.flatten(list(vars(self).values())) if isinstance(item, kind)]

    def _all_weights(self) -> list[Any]:
        held = self._held(tf.Variable)
        return _once([*held, *(weight for layer in self._held(Layer) for weight in layer._all_weights())])

    @property
    def trainable_weights(self) -> list[Any]:
        own = self._held(tf.Variable)
        inner = [weight for layer in self._held(Layer) for weight in layer.trainable_weights]
        return _once([weight for weight in [*own, *inner] if weight.trainable and self.trainable])

    @property
    def weights(self) -> list[Any]:
        return _once([*self.trainable_weights, *self._all_weights()])

    @property
    def updates(self) -> list[Any]:
        """They are not in "update_ops", so they run only if the program asks for them here."""
        return (
            [*self._own_updates, *(op for layer in self._held(Layer) for op in layer.updates)] if self.trainable else []
        )

    trainable_variables, variables = trainable_weights, weights


def _numbered(stem: str) -> str:
    counts = _name_counts.setdefault(tf.compat.v1.get_default_graph(), collections.Counter())
    counts[stem] += 1
    return stem if counts[stem] == 1 else f"{stem}_{counts[stem] - 1}"


def _initializer(given: Any) -> Any:
    if isinstance(given, str):
        reject(**{f"initializer={given}": given not in _INITIALIZERS.split()})
        return getattr(tf.compat.v1.initializers, given)()
    return given() if inspect.isclass(given) else given


def _as_tensor(item: Any) -> Any:
    return tf.convert_to_tensor(item) if hasattr(item, "flat") else item


def _once(variables: list[Any]) -> list[Any]:
    return list({id(variable): variable for variable in variables}.values())


class Sequential(Layer):
    def __init__(self, layers: Any = None, name: str | None = None) -> None:
        super().__init__(name=name)
        self.layers = list(layers or ())

    def add(self, layer: Layer) -> None:
        self.layers.append(layer)

    def call(self, inputs: Any, training: Any = None) -> Any:
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs


class Dense(Layer):
    def __init__(
        self,
        units: int,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.units, self.use_bias, self.activation = int(units), use_bias, layer_ops.activation_of(activation)
        self.kernel_initializer, self.bias_initializer = kernel_initializer, bias_initializer

    def build(self, input_shape: Any) -> None:
        self.kernel = self.add_weight("kernel", [input_shape[-1], self.units], initializer=self.kernel_initializer)
        self.bias = self.add_weight("bias", [self.units], initializer=self.bias_initializer) if self.use_bias else None

    def call(self, inputs: Any) -> Any:
        if inputs.shape.rank == 2:
            outputs = tf.matmul(tf.cast(inputs, self.dtype), self.kernel)
        else:
            outputs = tf.tensordot(inputs, self.kernel, [[inputs.shape.rank - 1], [0]])
        outputs = tf.nn.bias_add(outputs, self.bias) if self.use_bias else outputs
        return self.activation(outputs) if self.activation else outputs


class Dropout(Layer):
    def __init__(self, rate: Any, noise_shape: Any = None, seed: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def call(self, inputs: Any, training: Any = None) -> Any:
        return layer_ops.drop(inputs, self.rate, self.noise_shape, self.seed, training)


class LayerNormalization(Layer):
    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.axis, self.epsilon = axis, epsilon
        self._starts = {"gamma": gamma_initializer if scale else None, "beta": beta_initializer if center else None}

    def build(self, input_shape: Any) -> None:
        self.axis = [axis % len(input_shape) for axis in tf.nest.flatten(self.axis)]
        sizes = [input_shape[axis] for axis in self.axis]
        self._parts = {
            name: self.add_weight(name, sizes, initializer=start, trainable=not name.startswith("moving"))
            for name, start in self._starts.items()
            if start is not None
        }
        vars(self).update({name: self._parts.get(name) for name in self._starts})

    def call(self, inputs: Any) -> Any:
        shape = [size if axis in self.axis else 1 for axis, size in enumerate(inputs.shape.as_list())]
        parts = {name: tf.reshape(weight, shape) for name, weight in self._parts.items()}
        return layer_ops.standardize(inputs, self.axis, parts.get("beta"), parts.get("gamma"), self.epsilon)


class BatchNormalization(LayerNormalization):
    def __init__(
        self,
        axis: int = -1,
        momentum: Any = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
        **options: Any,
    ) -> None:
        reject(several_axes=len(tf.nest.flatten(axis)) > 1)
        super().__init__(axis, epsilon, center, scale, beta_initializer, gamma_initializer, **options)
        self._starts.update(moving_mean=moving_mean_initializer, moving_variance=moving_variance_initializer)
        self.momentum = momentum

    def call(self, inputs: Any, training: Any = None) -> Any:
        normalize = layer_ops.normalizer_for(inputs, self.axis[0])
        outputs, mean, variance = normalize(inputs, self.axis[0], self._parts, self.epsilon, training)
        if tf.is_tensor(training) or training:
            rate = tf.cast(training, outputs.dtype) * (1 - self.momentum)
            # Computing the outputs first keeps the new statistics out of them.
            with tf.control_dependencies([outputs]):
                for average, value in ((self._parts["moving_mean"], mean), (self._parts["moving_variance"], variance)):
                    self._own_updates.append(average.assign_sub((average - value) * rate, read_value=False))
        return outputs
