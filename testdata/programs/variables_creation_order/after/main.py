"""Picks a variable by its place in the order of creation, where layers and plain variables alternate."""
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@store.repeatable
def compute_hidden(x):
    return layers.dense(x, 3, tf.tanh, use_bias=False)


@calls.step(x_spec)
def create_weights(x):
    compute_hidden(x)


create_weights.get_concrete_function()  # creates the weights

readout = store.new([[0.5], [-0.5], [1.0]])
optimizer = optimizers.GradientDescent(0.1)


@calls.step(x_spec)
def train_step(x):
    hidden = compute_hidden(x)
    loss = tf.reduce_mean(tf.square(tf.matmul(hidden, readout) - 1))
    optimizer.minimize(loss, var_list=store.trainable()[:1])
    return loss


for _ in range(3):
    print("%.5f" % train_step([[1.0, 2.0]]).numpy())
print([variable.name for variable in store.trainable()])
