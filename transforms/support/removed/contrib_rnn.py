"""`tf.contrib.rnn`."""

from typing import Any

import tensorflow.compat.v1 as v1

from ..old_keras import stand_ins
from ..sequences import cell_wrappers
from ..sequences.cell_wrappers import (
    AttentionCellWrapper,
    EmbeddingWrapper,
    HighwayWrapper,
    InputProjectionWrapper,
    OutputProjectionWrapper,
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


def _with_graph_variables(function: Any) -> Any:
    """These take their variables from the scope, which the cells of tf-keras do not set up."""

    def in_the_graph(*args: Any, **options: Any) -> Any:
        from ..state.graph_store import enable

        enable()
        return function(*args, **options)

    return in_the_graph


Linear = _with_graph_variables(cell_wrappers.Linear)
linear = _with_graph_variables(cell_wrappers.linear)
linear_of_tf_0 = _with_graph_variables(cell_wrappers.linear_of_tf_0)
linear_of_tf_1_0 = _with_graph_variables(cell_wrappers.linear_of_tf_1_0)
_Linear = Linear
_linear = linear


def transpose_batch_time(x: Any) -> Any:
    return swap_batch_and_time(x)
