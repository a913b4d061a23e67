"""Went through tf_upgrade_v2 and the usual fix by hand."""
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
level = store.get("level", initializer=2.0)
optimizer = optimizers.GradientDescent(0.2)


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(input_tensor=tf.math.squared_difference(x, level))
    optimizer.minimize(loss)
    return loss


for _ in range(3):
    print("%.5f" % train_step([0.0, 1.0, -0.5]).numpy())
