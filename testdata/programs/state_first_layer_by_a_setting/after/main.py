"""A setting picks the first layer, and no variable is made outside the code that computes."""
import sys

import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers

with_bias = len(sys.argv) > 1
x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    if with_bias:
        hidden = layers.dense(x, 3)
    else:
        hidden = layers.dense(x, 3, use_bias=False)
    loss = tf.reduce_mean(tf.square(layers.dense(hidden, 1) - 1))
    optimizer.minimize(loss)
    return loss, None


train_step.get_concrete_function()  # creates the weights

for _ in range(2):
    print(feeds.to_numpy(train_step([[1.0, 2.0]]))[0])
