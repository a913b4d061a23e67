"""The less common cells of `contrib.rnn`."""

from typing import Any

import tensorflow as tf

from ..networks.layer_ops import standardize
from ..state import seeds
from ..state.initializers import RandomUniform
from ..state.variables import reject
from .cells import BasicRNNCell, GRUCell, LayerRNNCell, LSTMCell, RNNCell, clip
from .rnn import dynamic_rnn, reversed_in_time


class LSTMBlockCell(LSTMCell):
    _PEEPHOLES = "ifo"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        cell_clip: Any = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: Any = "lstm_cell",
    ) -> None:
        limit = cell_clip if cell_clip is not None and cell_clip > 0 else None
        super().__init__(num_units, use_peephole, limit, forget_bias=forget_bias, reuse=reuse, name=name, dtype=dtype)

    def _clipped(self, memory: Any) -> Any:
        """The gradient ignores the clipping."""
        return memory + tf.stop_gradient(clip(memory, self._cell_clip) - memory) if self._cell_clip else memory


class LSTMBlockFusedCell(LSTMBlockCell):
    """Takes whole sequences, as a list of steps or as [time, batch, features]."""

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        cell_clip: Any = None,
        use_peephole: bool = False,
        reuse: Any = None,
        dtype: Any = None,
        name: Any = "lstm_fused_cell",
    ) -> None:
        super().__init__(num_units, forget_bias, cell_clip, use_peephole, dtype, reuse, name)

    def __call__(  # type: ignore[override]
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        steps = tf.convert_to_tensor(inputs)
        state = None if initial_state is None else self.state_tuple(*initial_state)
        self._choose_scope(scope)
        outputs, state = dynamic_rnn(
            _Steps(self), steps, sequence_length, state, steps.dtype, time_major=True, scope=self._scope
        )
        return tf.unstack(outputs) if isinstance(inputs, list) else outputs, state


class _Steps:
    """A fused cell as a driver wants it, one step at a time."""

    def __init__(self, cell: Any) -> None:
        self.cell, self.output_size, self.zero_state = cell, cell.output_size, cell.zero_state

    def __call__(self, inputs: Any, state: Any) -> Any:
        return LayerRNNCell.__call__(self.cell, inputs, state)


class TimeReversedFusedRNN:
    def __init__(self, cell: Any) -> None:
        self._cell = cell

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        def reverse(steps: Any) -> Any:
            return steps[::-1] if isinstance(steps, list) else reversed_in_time(steps, sequence_length, 0)

        outputs, state = self._cell(reverse(inputs), initial_state, dtype, sequence_length, scope)
        return reverse(outputs), state


class ConvLSTMCell(RNNCell):
    def __init__(
        self,
        conv_ndims: int,
        input_shape: Any,
        output_channels: int,
        kernel_shape: Any,
        use_bias: bool = True,
        skip_connection: bool = False,
        forget_bias: Any = 1.0,
        initializers: Any = None,
        name: Any = "conv_lstm_cell",
    ) -> None:
        super().__init__(name=name)
        self._kernel_shape, self._use_bias, self._forget_bias = kernel_shape, use_bias, forget_bias
        self._output_channels, self._skip_connection = output_channels, skip_connection
        self.output_size = tf.TensorShape([*input_shape[:-1], output_channels + skip_connection * input_shape[-1]])
        self.state_size = self.state_tuple(*[tf.TensorShape([*input_shape[:-1], output_channels])] * 2)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        joined, size = tf.concat([inputs, output], -1), 4 * self._output_channels
        kernel = self.add_weight("kernel", [*self._kernel_shape, joined.shape[-1], size])
        gates = tf.nn.convolution(joined, kernel, padding="SAME")
        if self._use_bias:
            gates += self.add_weight("biases", [size], initializer=tf.zeros_initializer)
        write, candidate, keep, read = tf.split(gates, 4, -1)
        memory = tf.sigmoid(keep + self._forget_bias) * memory + tf.sigmoid(write) * tf.tanh(candidate)
        output = tf.tanh(memory) * tf.sigmoid(read)
        output = tf.concat([output, inputs], -1) if self._skip_connection else output
        return output, self.state_tuple(memory, output)


class Conv2DLSTMCell(ConvLSTMCell):
    def __init__(self, name: Any = "conv_2d_lstm_cell", **options: Any) -> None:
        super().__init__(2, name=name, **options)


class LayerNormBasicLSTMCell(RNNCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        input_size: Any = None,
        activation: Any = tf.tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed
        self.state_size, self.output_size = self.state_tuple(num_units, num_units), num_units

    def _normalize(self, values: Any, part: str) -> Any:
        if not self._layer_norm:
            return values
        gamma, beta = (
            self.add_weight(f"{part}/{name}", [self._num_units], initializer=tf.constant_initializer(start))
            for name, start in (("gamma", self._norm_gain), ("beta", self._norm_shift))
        )
        return standardize(values, [1], beta, gamma, 1e-12)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        joined = tf.concat([inputs, output], 1)
        gates = tf.matmul(joined, self.add_weight("kernel", [joined.shape[-1], 4 * self._num_units]))
        if not self._layer_norm:
            gates += self.add_weight("bias", [4 * self._num_units])
        parts = ("input", "transform", "forget", "output")
        write, candidate, keep, read = map(self._normalize, tf.split(gates, 4, 1), parts)
        candidate = tf.nn.dropout(self._activation(candidate), 1 - self._keep_prob, seed=seeds.distinct(self._seed))
        memory = memory * tf.sigmoid(keep + self._forget_bias) + tf.sigmoid(write) * candidate
        memory = self._normalize(memory, "state")
        output = self._activation(memory) * tf.sigmoid(read)
        return output, self.state_tuple(memory, output)


class NASCell(LayerRNNCell):
    """The cell that Zoph and Le found by architecture search."""

    def __init__(
        self, num_units: int, num_proj: int | None = None, use_bias: bool = False, reuse: Any = None, **options: Any
    ) -> None:
        super().__init__(_reuse=reuse, **options)
        self._num_units, self._num_proj, self._use_bias = num_units, num_proj, use_bias
        self.output_size = num_proj or num_units
        self.state_size = self.state_tuple(num_units, self.output_size)

    def build(self, input_shape: Any) -> None:
        self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, 8 * self._num_units])
        self.kernel = self.add_weight("kernel", [input_shape[-1], 8 * self._num_units])
        if self._use_bias:
            self.bias = self.add_weight("bias", [8 * self._num_units], initializer=tf.zeros_initializer)
        if self._num_proj:
            self.projection_weights = self.add_weight("projection_weights", [self._num_units, self._num_proj])

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        past = tf.matmul(output, self.recurrent_kernel)
        past = tf.split(past + self.bias if self._use_bias else past, 8, 1)
        now = tf.split(tf.matmul(inputs, self.kernel), 8, 1)
        mixed = [now[index] * past[index] if index == 3 else now[index] + past[index] for index in range(8)]
        first = tf.tanh(tf.sigmoid(mixed[0]) * tf.nn.relu(mixed[1]))
        second = tf.tanh(tf.sigmoid(mixed[2]) + tf.nn.relu(mixed[3]))
        third = tf.tanh(tf.tanh(mixed[4]) * tf.sigmoid(mixed[5]))
        fourth = tf.sigmoid(tf.tanh(mixed[6]) + tf.sigmoid(mixed[7]))
        memory = tf.tanh(first + memory) * second
        output = tf.tanh(memory * tf.tanh(third + fourth))
        if self._num_proj:
            output = tf.matmul(output, self.projection_weights)
        return output, self.state_tuple(memory, output)


class CudnnCompatibleLSTMCell(LSTMBlockCell):
    def __init__(self, num_units: int, reuse: Any = None) -> None:
        super().__init__(num_units, 0.0, reuse=reuse, name="cudnn_compatible_lstm_cell")


class GRUBlockCellV2(GRUCell):
    def __init__(self, num_units: Any = None, cell_size: Any = None, reuse: Any = None, name: Any = "gru_cell") -> None:
        super().__init__(num_units or cell_size, reuse=reuse, name=name)


class GRUBlockCell(GRUBlockCellV2):
    """The same cell under older names for its weights."""

    def build(self, input_shape: Any) -> None:
        rows, units = input_shape[-1] + self._num_units, self._num_units
        self._gate_kernel = self.add_weight("w_ru", [rows, 2 * units])
        self._gate_bias = self.add_weight("b_ru", [2 * units], initializer=tf.ones_initializer)
        self._candidate_kernel = self.add_weight("w_c", [rows, units])
        self._candidate_bias = self.add_weight("b_c", [units], initializer=tf.zeros_initializer)


class CudnnCompatibleGRUCell(GRUCell):
    """Resets the state after its kernel is applied, which has a bias of its own."""

    def __init__(self, num_units: int, reuse: Any = None, kernel_initializer: Any = None) -> None:
        super().__init__(num_units, reuse=reuse, kernel_initializer=kernel_initializer)

    def build(self, input_shape: Any) -> None:
        def kernel(part: str, rows: int, columns: int) -> Any:
            return self.add_weight(f"{part}/kernel", [rows, columns], initializer=self._kernel_initializer)

        depth, units = input_shape[-1], self._num_units
        self._gate_kernel = kernel("gates", depth + units, 2 * units)
        self._gate_bias = self.add_weight("gates/bias", [2 * units], initializer=tf.ones_initializer)
        parts = {"candidate/input_projection": depth, "candidate/hidden_projection": units}
        self._input_kernel, self._hidden_kernel = (kernel(part, rows, units) for part, rows in parts.items())
        self._input_bias, self._hidden_bias = (
            self.add_weight(f"{part}/bias", [units], initializer=tf.zeros_initializer) for part in parts
        )

    def call(self, inputs: Any, state: Any) -> Any:
        reset, keep = tf.split(tf.sigmoid(tf.concat([inputs, state], 1) @ self._gate_kernel + self._gate_bias), 2, 1)
        remembered = reset * (state @ self._hidden_kernel + self._hidden_bias)
        output = keep * state + (1 - keep) * tf.tanh(inputs @ self._input_kernel + self._input_bias + remembered)
        return output, output


class SRUCell(BasicRNNCell):
    """The gates see only the input."""

    def build(self, input_shape: Any) -> None:
        self._kernel = self.add_weight("kernel", [input_shape[-1], 4 * self._num_units])
        self._bias = self.add_weight("bias", [2 * self._num_units], initializer=tf.zeros_initializer)

    def call(self, inputs: Any, state: Any) -> Any:
        candidate, gates, bypass = tf.split(inputs @ self._kernel, [self._num_units * n for n in (1, 2, 1)], 1)
        keep, show = tf.split(tf.sigmoid(gates + self._bias), 2, 1)
        state = keep * state + (1 - keep) * candidate
        return show * self._activation(state) + (1 - show) * bypass, state


class IndRNNCell(BasicRNNCell):
    """Each unit sees only its own state."""

    def build(self, input_shape: Any) -> None:
        self._kernel_w = self.add_weight("kernel_w", [input_shape[-1], self._num_units])
        self._kernel_u = self.add_weight("kernel_u", [1, self._num_units], initializer=RandomUniform(-1, 1))
        self._bias = self.add_weight("bias", [self._num_units], initializer=tf.zeros_initializer)

    def call(self, inputs: Any, state: Any) -> Any:
        output = self._activation(inputs @ self._kernel_w + state * self._kernel_u + self._bias)
        return output, output


class Conv1DLSTMCell(ConvLSTMCell):
    def __init__(self, name: Any = "conv_1d_lstm_cell", **options: Any) -> None:
        super().__init__(1, name=name, **options)


class Conv3DLSTMCell(ConvLSTMCell):
    def __init__(self, name: Any = "conv_3d_lstm_cell", **options: Any) -> None:
        super().__init__(3, name=name, **options)


class UGRNNCell(RNNCell):
    """One gate mixes the state with a new candidate."""

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        forget_bias: Any = 1.0,
        activation: Any = tf.tanh,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._initializer, self._forget_bias, self._activation = initializer, forget_bias, activation
        self.state_size = self.output_size = num_units

    def call(self, inputs: Any, state: Any) -> Any:
        joined, size = tf.concat([inputs, state], 1), 2 * self.state_size
        kernel = self.add_weight("kernel", [joined.shape[-1], size], initializer=self._initializer)
        bias = self.add_weight("bias", [size], initializer=tf.zeros_initializer)
        gate, candidate = tf.split(joined @ kernel + bias, 2, 1)
        keep = tf.sigmoid(gate + self._forget_bias)
        output = keep * state + (1 - keep) * self._activation(candidate)
        return output, output


class CoupledInputForgetGateLSTMCell(RNNCell):
    """Writes as much as it forgets. As in TF1, `initializer` has no effect."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: int = 1,
        num_proj_shards: int = 1,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Any = tf.tanh,
        reuse: Any = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
    ) -> None:
        reject(num_unit_shards=num_unit_shards != 1, num_proj_shards=num_proj_shards != 1, layer_norm=layer_norm)
        super().__init__(_reuse=reuse)
        self._num_units, self._num_proj, self._proj_clip = num_units, num_proj, proj_clip
        self._use_peepholes, self._forget_bias, self._activation = use_peepholes, forget_bias, activation
        self.output_size, self._state_is_tuple = num_proj or num_units, state_is_tuple
        sizes = self.state_tuple(num_units, self.output_size)
        self.state_size = sizes if state_is_tuple else sum(sizes)

    def call(self, inputs: Any, state: Any) -> Any:
        units = self._num_units
        memory, output = state if self._state_is_tuple else tf.split(state, [units, self.output_size], 1)
        joined = tf.concat([inputs, output], 1)
        kernel = self.add_weight("W_0", [joined.shape[-1], 3 * units])
        bias = self.add_weight("B", [3 * units], initializer=tf.zeros_initializer)
        candidate, keep, read = tf.split(joined @ kernel + bias, 3, 1)
        peeps = [self.add_weight(f"W_{gate}_diag", [units]) if self._use_peepholes else 0.0 for gate in "FO"]
        keep = tf.sigmoid(keep + self._forget_bias + peeps[0] * memory)
        memory = keep * memory + (1 - keep) * self._activation(candidate)
        output = tf.sigmoid(read + peeps[1] * memory) * self._activation(memory)
        if self._num_proj:
            output = clip(output @ self.add_weight("W_P_0", [units, self._num_proj]), self._proj_clip)
        return output, self.state_tuple(memory, output) if self._state_is_tuple else tf.concat([memory, output], 1)


class FusedRNNCellAdaptor:
    """Runs a cell over whole sequences, as a list of steps or as [time, batch, features]."""

    def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
        self._cell = cell

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        steps = tf.convert_to_tensor(inputs)
        outputs, state = dynamic_rnn(self._cell, steps, sequence_length, initial_state, dtype, None, False, True, scope)
        return tf.unstack(outputs) if isinstance(inputs, list) else outputs, state
