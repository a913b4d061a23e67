"""`tf.contrib.losses`. Unlike those of `tf.losses`, they take the predictions first."""

import tensorflow.compat.v1 as v1

from ..scores.slim_losses import (
    absolute_difference,
    compute_weighted_loss,
    cosine_distance,
    hinge_loss,
    log_loss,
    mean_squared_error,
    sigmoid_cross_entropy,
    softmax_cross_entropy,
    sparse_softmax_cross_entropy,
)
from ..state import graph_store

add_loss = v1.losses.add_loss
get_losses = v1.losses.get_losses
get_regularization_losses = v1.losses.get_regularization_losses
get_total_loss = v1.losses.get_total_loss
