"""`tf.layers`. The classes own their weights, and the functions keep theirs in the weight store."""

from typing import Any

import tensorflow as tf

from ..state.scopes import name_scope
from ..state.variables import reject
from ..state.weight_store import store
from . import layer_ops
from .averages import moving_statistics
from .base_layer import InputSpec as InputSpec
from .base_layer import Layer as Layer


class _Affine(Layer):
    """A linear map, a bias and an activation."""

    data_format = "channels_last"

    def __init__(
        self,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = tf.zeros_initializer,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(trainable, name, activity_regularizer=activity_regularizer, **options)
        self.activation, self.use_bias = layer_ops.activation_of(activation), use_bias
        self.settings = {
            "kernel": (kernel_initializer, kernel_regularizer, kernel_constraint),
            "bias": (bias_initializer, bias_regularizer, bias_constraint),
        }

    def _add(self, name: str, shape: list[int]) -> Any:
        initializer, regularizer, constraint = self.settings[name]
        return self.add_weight(name, shape, None, initializer, regularizer, constraint=constraint)

    def _add_bias(self, size: int) -> None:
        self.bias = self._add("bias", [size]) if self.use_bias else None

    def _finish(self, outputs: Any) -> Any:
        return self.activation(layer_ops.add_bias(outputs, self.bias, self.data_format) if self.use_bias else outputs)


class Dense(_Affine):
    def __init__(self, units: int, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.units = int(units)

    def build(self, input_shape: Any) -> None:
        self.kernel = self._add("kernel", [input_shape[-1], self.units])
        self._add_bias(self.units)

    def call(self, inputs: Any) -> Any:
        return self._finish(layer_ops.project(inputs, self.kernel))

    def compute_output_shape(self, input_shape: Any) -> Any:
        return tf.TensorShape(input_shape)[:-1].concatenate([self.units])


class _Conv(_Affine):
    rank: int

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(*args, **options)
        self.filters, self.kernel_size = int(filters), layer_ops.per_axis(kernel_size, self.rank)
        self.strides, self.padding, self.data_format, self.dilation_rate = strides, padding, data_format, dilation_rate

    def build(self, input_shape: Any) -> None:
        self._add_kernels(input_shape[layer_ops.channel_axis(self.data_format)])
        self._add_bias(self.filters)

    def _add_kernels(self, channels: int) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, channels, self.filters])

    def call(self, inputs: Any) -> Any:
        geometry = (self.strides, self.padding, self.data_format, self.dilation_rate)
        return self._finish(layer_ops.convolve(inputs, self.kernel, *geometry))


class Conv1D(_Conv):
    rank = 1


class Conv2D(_Conv):
    rank = 2


class Conv3D(_Conv):
    rank = 3


class _ConvTranspose(_Conv):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args[:5], *([1, *args[5:]] if args[5:] else []), **options)  # there is no `dilation_rate`

    def _add_kernels(self, channels: int) -> None:
        self.kernel = self._add("kernel", [*self.kernel_size, self.filters, channels])

    def call(self, inputs: Any) -> Any:
        outputs = layer_ops.convolve_transposed(inputs, self.kernel, self.strides, self.padding, self.data_format)
        return self._finish(outputs)


class Conv2DTranspose(_ConvTranspose):
    rank = 2


class Conv3DTranspose(_ConvTranspose):
    rank = 3


class _SeparableConv(_Conv):
    def __init__(self, *args: Any, **options: Any) -> None:
        options.update(zip(("depth_multiplier", "activation", "use_bias"), args[6:], strict=len(args) > 9))
        self.depth_multiplier = options.pop("depth_multiplier", 1)
        kinds = ("initializer", "regularizer", "constraint")
        settings = {
            f"{part}_kernel": tuple(options.pop(f"{part}_{kind}", None) for kind in kinds)
            for part in ("depthwise", "pointwise")
        }
        super().__init__(*args[:6], **options)
        self.settings.update(settings)

    def _add_kernels(self, channels: int) -> None:
        self.depthwise_kernel = self._add("depthwise_kernel", [*self.kernel_size, channels, self.depth_multiplier])
        shape = [1] * self.rank + [channels * self.depth_multiplier, self.filters]
        self.pointwise_kernel = self._add("pointwise_kernel", shape)

    def call(self, inputs: Any) -> Any:
        geometry = (self.strides, self.padding, self.data_format, self.dilation_rate)
        filtered = layer_ops.convolve_each_channel(inputs, self.depthwise_kernel, *geometry)
        return self._finish(layer_ops.convolve(filtered, self.pointwise_kernel, 1, "valid", self.data_format, 1))


class SeparableConv1D(_SeparableConv):
    rank = 1


class SeparableConv2D(_SeparableConv):
    rank = 2


class BatchNormalization(Layer):
    """The moving statistics change only when the updates in `updates`, or in "update_ops", are applied."""

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = tf.zeros_initializer,
        gamma_initializer: Any = tf.ones_initializer,
        moving_mean_initializer: Any = tf.zeros_initializer,
        moving_variance_initializer: Any = tf.ones_initializer,
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        *,
        fused: bool | None = None,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: float = 0.99,
        virtual_batch_size: int | None = None,
        adjustment: Any = None,
        **options: Any,
    ) -> None:
        axis, *more_axes = tf.nest.flatten(axis)
        reject(renorm=renorm, virtual_batch_size=virtual_batch_size, adjustment=adjustment, axis=more_axes)
        super().__init__(**options)
        self.axis, self.momentum, self.epsilon, self.fused = axis, momentum, epsilon, fused is None or fused
        self.gamma = self.beta = None
        self.updates: list[Any] = []
        self.settings = {
            **({"gamma": (gamma_initializer, gamma_regularizer, True, gamma_constraint)} if scale else {}),
            **({"beta": (beta_initializer, beta_regularizer, True, beta_constraint)} if center else {}),
            "moving_mean": (moving_mean_initializer, None, False),
            "moving_variance": (moving_variance_initializer, None, False),
        }

    def build(self, input_shape: Any) -> None:
        dtype = tf.float32 if self.dtype == "float16" else self.dtype
        for name, settings in self.settings.items():
            setattr(self, name, self.add_weight(name, [input_shape[self.axis]], dtype, *settings))

    def call(self, inputs: Any, training: Any = False) -> Any:
        normalize = layer_ops.normalizer_for(inputs, self.axis) if self.fused else layer_ops.normalize_batch
        weights = self.named_weights()
        outputs, mean, variance = normalize(inputs, self.axis, weights, self.epsilon, training)
        self.updates = moving_statistics(weights, mean, variance, self.momentum, training if self.trainable else False)
        for update in self.updates:
            store.collect(["update_ops"], update)
        return outputs


class _Pooling(Layer):
    function: Any

    def __init__(
        self, pool_size: Any, strides: Any, padding: str = "valid", data_format: str = "channels_last", **options: Any
    ) -> None:
        super().__init__(**options)
        self.geometry = (pool_size, strides, padding, data_format)

    def call(self, inputs: Any) -> Any:
        return layer_ops.pool(type(self).function, inputs, *self.geometry)


class MaxPooling(_Pooling):
    function = tf.nn.max_pool


class AveragePooling(_Pooling):
    function = tf.nn.avg_pool


class Dropout(Layer):
    def __init__(self, rate: Any = 0.5, noise_shape: Any = None, seed: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def call(self, inputs: Any, training: Any = False) -> Any:
        return layer_ops.drop(inputs, self.rate, self.noise_shape, self.seed, training)


class Flatten(Layer):
    def __init__(self, data_format: str = "channels_last", **options: Any) -> None:
        super().__init__(**options)
        self.data_format = data_format

    def call(self, inputs: Any) -> Any:
        return flatten(inputs, data_format=self.data_format)


def _in_store(kind: Any, *args: Any, name: Any = None, reuse: Any = None, **options: Any) -> Any:
    """A layer whose weights are found again by its name."""
    layer = kind(*args, name=name, _reuse=reuse, **options)
    with store.scope(name or (layer.name if reuse else None), layer.name) as scope:
        layer._scope = scope
    return layer


def dense(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Dense, *args, **options)(inputs)


def conv1d(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Conv1D, *args, **options)(inputs)


def conv2d(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Conv2D, *args, **options)(inputs)


def conv3d(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Conv3D, *args, **options)(inputs)


def conv2d_transpose(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Conv2DTranspose, *args, **options)(inputs)


def conv3d_transpose(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(Conv3DTranspose, *args, **options)(inputs)


def separable_conv1d(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(SeparableConv1D, *args, **options)(inputs)


def separable_conv2d(inputs: Any, *args: Any, **options: Any) -> Any:
    return _in_store(SeparableConv2D, *args, **options)(inputs)


def batch_normalization(inputs: Any, *args: Any, training: Any = False, **options: Any) -> Any:
    return _in_store(BatchNormalization, *args, **options)(inputs, training=training)


def max_pooling(
    inputs: Any,
    pool_size: Any,
    strides: Any,
    padding: str = "valid",
    data_format: str = "channels_last",
    name: str | None = None,
) -> Any:
    with name_scope(name or "max_pooling"):
        return layer_ops.pool(tf.nn.max_pool, inputs, pool_size, strides, padding, data_format)


def average_pooling(
    inputs: Any,
    pool_size: Any,
    strides: Any,
    padding: str = "valid",
    data_format: str = "channels_last",
    name: str | None = None,
) -> Any:
    with name_scope(name or "average_pooling"):
        return layer_ops.pool(tf.nn.avg_pool, inputs, pool_size, strides, padding, data_format)


def dropout(
    inputs: Any,
    rate: Any = 0.5,
    noise_shape: Any = None,
    seed: int | None = None,
    training: Any = False,
    name: str | None = None,
) -> Any:
    with name_scope(name or "dropout"):
        return layer_ops.drop(inputs, rate, noise_shape, seed, training)


def flatten(inputs: Any, name: str | None = None, data_format: str = "channels_last") -> Any:
    with name_scope(name or "flatten"):
        if data_format == "channels_first" and len(inputs.shape) > 1:
            inputs = tf.transpose(inputs, [0, *range(2, len(inputs.shape)), 1])
        return layer_ops.flatten(inputs)
