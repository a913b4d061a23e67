import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers
from tf_support.weight_store import store

image_spec = tf.TensorSpec([None, 3], tf.float32)


@store.repeatable
def compute_current(image):
    net, current = {}, image
    for name in ("low", "middle", "high"):
        current = net[name] = layers.dense(current, 3, tf.tanh)
    return net, current


@calls.direct
@tf.function(input_signature=[image_spec], autograph=False)
def net(image):
    net, current = compute_current(image)
    return net


@calls.direct
@tf.function(input_signature=[image_spec], autograph=False)
def total_and_net(image):
    net, current = compute_current(image)
    total = tf.reduce_sum(current)
    return total, net


net.get_concrete_function()  # creates the weights

data = np.arange(6).reshape(2, 3) / 5

for layer in ("high", "low"):
    print(layer, feeds.to_numpy(net(data))[layer].sum())
for layer in sorted(["middle", "low"]):
    value, features = feeds.to_numpy(total_and_net(data)); features = features[layer]
    print(value, features.max())
