"""`tf.contrib`, for a program that still builds graphs."""

from ..maths import image_transforms as image
from ..sequences import crf as crf
from ..sequences import legacy_seq2seq as legacy_seq2seq
from ..state import graph_store
from . import contrib_cudnn_rnn as cudnn_rnn
from . import contrib_data as data
from . import contrib_distributions as distributions
from . import contrib_eager as eager
from . import contrib_estimator as estimator
from . import contrib_framework as framework
from . import contrib_layers as layers
from . import contrib_learn as learn
from . import contrib_lookup as lookup
from . import contrib_losses as losses
from . import contrib_metrics as metrics
from . import contrib_nn as nn
from . import contrib_opt as opt
from . import contrib_predictor as predictor
from . import contrib_rnn as rnn
from . import contrib_seq2seq as seq2seq
from . import contrib_slim as slim
from . import contrib_summary as summary
from . import contrib_tpu as tpu
from . import contrib_training as training
