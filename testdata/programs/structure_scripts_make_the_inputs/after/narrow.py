import numpy as np
import tensorflow as tf
from nets import Ranker
from tf_support import calls

points_spec = tf.TensorSpec([None, 2], tf.float32)
labels_spec = tf.TensorSpec([None, 1], tf.float32)


@calls.step(points_spec, labels_spec)
def train_step(points, labels):
    model = Ranker(points, labels, "tanh")
    return model.loss


train_step.get_concrete_function()  # creates the weights

for _ in range(2):
    print(train_step(np.eye(2), np.ones((2, 1))).numpy())
