"""`tf.contrib.slim`."""

from ..networks import model_variables as model_analyzer
from ..state import graph_store
from . import contrib_losses as losses
from . import contrib_metrics as metrics
from . import layer_utils as utils
from . import slim_data as data_decoder
from . import slim_data as data_provider
from . import slim_data as dataset
from . import slim_data as dataset_data_provider
from . import slim_data as parallel_reader
from . import slim_data as prefetch_queue
from . import slim_data as queues
from . import slim_decoders as tfexample_decoder
from . import slim_evaluation as evaluation
from . import slim_learning as learning
from . import slim_nets as nets
from . import slim_summaries as summaries
from .contrib_framework import *
from .contrib_layers import *
