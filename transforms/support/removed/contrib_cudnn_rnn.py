"""`tf.contrib.cudnn_rnn`: the cells that read its checkpoints without a GPU."""

from ..sequences.contrib_cells import CudnnCompatibleGRUCell, CudnnCompatibleLSTMCell
from ..state import graph_store
