"""Recurrent cells with the weight layout of TensorFlow 1: one kernel for inputs and state, LSTM gates as i, j, f, o."""

from typing import Any, NamedTuple

import tensorflow as tf

from ..networks.base_layer import Layer
from ..networks.layer_ops import activation_of
from ..state.scopes import variable_scope
from ..state.variables import active_store, reject


class LSTMStateTuple(NamedTuple):
    c: Any
    h: Any

    @property
    def dtype(self) -> Any:
        return self.c.dtype


def batch_of_zeros(sizes: Any, batch_size: Any, dtype: Any) -> Any:
    """Zeros for each size or shape in a nest."""

    def zeros(size: Any) -> Any:
        return tf.zeros([batch_size, *([size] if tf.is_tensor(size) else tf.TensorShape(size))], dtype)

    batch_size = tf.cast(tf.reshape(batch_size, []), tf.int32) if tf.is_tensor(batch_size) else int(batch_size)
    return tf.nest.map_structure(zeros, sizes)


class RNNCell(Layer):
    """Subclasses have `state_size`, `output_size` and a `call(inputs, state)` that returns (output, new state)."""

    state_size: Any
    output_size: Any
    # Beside the cells of tf-keras, this is their class.
    state_tuple: Any = LSTMStateTuple

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        store = active_store()
        # Entering the open scope again keeps the name of this cell from numbering the next one.
        with variable_scope(store and store.current_scope() if scope is None else scope) as opened:
            return Layer.__call__(self, inputs, state, scope=scope and opened)

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        return batch_of_zeros(self.state_size, batch_size, dtype)

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        if inputs is not None:
            batch_size, dtype = inputs.shape[0] or tf.shape(inputs)[0], inputs.dtype
        return self.zero_state(batch_size, dtype)

    def named_weights(self) -> dict[str, Any]:
        """The weights by their names in a checkpoint, below the scope that the cell is called in."""
        return {f"{self._base_name}/{name}": variable for name, variable in self._own.items()}


class LayerRNNCell(RNNCell):
    """A cell that creates its weights in `build`."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        return Layer.__call__(self, inputs, state, *args, scope=scope, **kwargs)


class _Units(LayerRNNCell):
    def __init__(self, num_units: int, activation: Any, reuse: Any, name: Any, dtype: Any, **options: Any) -> None:
        super().__init__(name=name, dtype=dtype, _reuse=reuse, **options)
        self._num_units, self._activation = num_units, activation_of(activation or tf.tanh)

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units


def _affine(inputs: Any, state: Any, kernel: Any, bias: Any) -> Any:
    return tf.nn.bias_add(tf.matmul(tf.concat([inputs, state], 1), kernel), bias)


class BasicRNNCell(_Units):
    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        name: Any = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **options)

    def build(self, input_shape: Any) -> None:
        self._kernel = self.add_weight("kernel", [input_shape[-1] + self._num_units, self._num_units])
        self._bias = self.add_weight("bias", [self._num_units], initializer=tf.zeros_initializer)

    def call(self, inputs: Any, state: Any) -> Any:
        output = self._activation(_affine(inputs, state, self._kernel, self._bias))
        return output, output


class GRUCell(_Units):
    """Resets the state before the kernel is applied, and starts the biases of the gates at one."""

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: Any = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **options)
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def build(self, input_shape: Any) -> None:
        def weights(part: str, size: int, default_bias: Any) -> Any:
            shape = [input_shape[-1] + self._num_units, size]
            kernel = self.add_weight(f"{part}/kernel", shape, initializer=self._kernel_initializer)
            return kernel, self.add_weight(f"{part}/bias", [size], initializer=self._bias_initializer or default_bias)

        self._gate_kernel, self._gate_bias = weights("gates", 2 * self._num_units, tf.ones_initializer)
        self._candidate_kernel, self._candidate_bias = weights("candidate", self._num_units, tf.zeros_initializer)

    def call(self, inputs: Any, state: Any) -> Any:
        reset, keep = tf.split(tf.sigmoid(_affine(inputs, state, self._gate_kernel, self._gate_bias)), 2, 1)
        candidate = self._activation(_affine(inputs, reset * state, self._candidate_kernel, self._candidate_bias))
        output = keep * state + (1 - keep) * candidate
        return output, output


class LSTMCell(_Units):
    """`forget_bias` is added at each step, and is not part of the stored bias."""

    _PEEPHOLES = "fio"

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: Any = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        reject(num_unit_shards=num_unit_shards, num_proj_shards=num_proj_shards)
        _Units.__init__(self, num_units, activation, reuse, name, dtype, **options)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._forget_bias, self._state_is_tuple = forget_bias, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = self.state_tuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    def build(self, input_shape: Any) -> None:
        def weight(name: str, *shape: int) -> Any:
            return self.add_weight(name, shape, initializer=self._initializer)

        self._kernel = weight("kernel", input_shape[-1] + (self._num_proj or self._num_units), 4 * self._num_units)
        self._bias = self.add_weight("bias", [4 * self._num_units], initializer=tf.zeros_initializer)
        for gate in self._PEEPHOLES if self._use_peepholes else "":
            setattr(self, f"_w_{gate}_diag", weight(f"w_{gate}_diag", self._num_units))
        if self._num_proj:
            self._proj_kernel = weight("projection/kernel", self._num_units, self._num_proj)

    def call(self, inputs: Any, state: Any) -> Any:
        sizes = [self._num_units, self._num_proj or self._num_units]
        memory, output = state if self._state_is_tuple else tf.split(state, sizes, 1)
        write, candidate, keep, read = tf.split(_affine(inputs, output, self._kernel, self._bias), 4, 1)
        keep += self._forget_bias
        if self._use_peepholes:
            keep, write = keep + self._w_f_diag * memory, write + self._w_i_diag * memory
        memory = self._clipped(tf.sigmoid(keep) * memory + tf.sigmoid(write) * self._activation(candidate))
        if self._use_peepholes:
            read += self._w_o_diag * memory
        output = tf.sigmoid(read) * self._activation(memory)
        if self._num_proj:
            output = clip(tf.matmul(output, self._proj_kernel), self._proj_clip)
        return output, self.state_tuple(memory, output) if self._state_is_tuple else tf.concat([memory, output], 1)

    def _clipped(self, memory: Any) -> Any:
        return clip(memory, self._cell_clip)


def clip(values: Any, limit: Any) -> Any:
    return values if limit is None else tf.clip_by_value(values, -limit, limit)


class BasicLSTMCell(LSTMCell):
    def __init__(
        self, num_units: int, forget_bias: Any = 1.0, state_is_tuple: bool = True, *args: Any, **options: Any
    ) -> None:
        options.update(zip(("activation", "reuse", "name", "dtype"), args, strict=False))
        super().__init__(num_units, forget_bias=forget_bias, state_is_tuple=state_is_tuple, **options)
