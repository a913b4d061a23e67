import numpy as np
import tensorflow as tf
from nets import Ranker
from tf_support import calls

features_spec = tf.TensorSpec([None, 3], tf.float32)
labels_spec = tf.TensorSpec([None, 1], tf.float32)


@calls.step(features_spec, labels_spec)
def train_step(features, labels):
    model = Ranker(features, labels, "softplus")
    return model.loss


train_step.get_concrete_function()  # creates the weights

for _ in range(2):
    print(train_step(np.eye(3), np.ones((3, 1))).numpy())
