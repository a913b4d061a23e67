import numpy as np
import tensorflow as tf
from nets import Ranker

from tf_support import calls, feeds

features_spec = tf.TensorSpec([None, 3], tf.float32)
labels_spec = tf.TensorSpec([None, 1], tf.float32)


@calls.direct
@tf.function(input_signature=[features_spec, labels_spec], autograph=False)
def train_step(features, labels):
    model = Ranker(features, labels, "softplus")
    return None, model.loss


train_step.get_concrete_function()  # creates the weights

for _ in range(2):
    print(feeds.to_numpy(train_step(np.eye(3), np.ones((3, 1))))[1])
