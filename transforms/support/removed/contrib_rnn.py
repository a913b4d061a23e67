"""`tf.contrib.rnn`."""

from typing import Any

import tensorflow.compat.v1 as v1

from ..old_keras import stand_ins
from ..sequences.cell_wrappers import (
    AttentionCellWrapper,
    EmbeddingWrapper,
    HighwayWrapper,
    InputProjectionWrapper,
    Linear,
    OutputProjectionWrapper,
    linear,
    linear_of_tf_0,
    linear_of_tf_1_0,
)
from ..sequences.contrib_cells import (
    Conv1DLSTMCell,
    Conv2DLSTMCell,
    Conv3DLSTMCell,
    ConvLSTMCell,
    CoupledInputForgetGateLSTMCell,
    FusedRNNCellAdaptor,
    GRUBlockCell,
    GRUBlockCellV2,
    IndRNNCell,
    LayerNormBasicLSTMCell,
    LSTMBlockCell,
    LSTMBlockFusedCell,
    NASCell,
    SRUCell,
    TimeReversedFusedRNN,
    UGRNNCell,
)
from ..sequences.rnn import stack_bidirectional_dynamic_rnn, stack_bidirectional_rnn, swap_batch_and_time

stand_ins.for_cells()

BasicLSTMCell = v1.nn.rnn_cell.BasicLSTMCell
BasicRNNCell = v1.nn.rnn_cell.BasicRNNCell
DeviceWrapper = v1.nn.rnn_cell.DeviceWrapper
DropoutWrapper = v1.nn.rnn_cell.DropoutWrapper
GRUCell = v1.nn.rnn_cell.GRUCell
LSTMCell = v1.nn.rnn_cell.LSTMCell
LSTMStateTuple = v1.nn.rnn_cell.LSTMStateTuple
LayerRNNCell = next(base for base in BasicRNNCell.__mro__ if base.__name__ == "LayerRNNCell")
MultiRNNCell = v1.nn.rnn_cell.MultiRNNCell
RNNCell = v1.nn.rnn_cell.RNNCell
ResidualWrapper = v1.nn.rnn_cell.ResidualWrapper
static_bidirectional_rnn = v1.nn.static_bidirectional_rnn
static_rnn = v1.nn.static_rnn
_Linear = Linear
_linear = linear


def transpose_batch_time(x: Any) -> Any:
    return swap_batch_and_time(x)
