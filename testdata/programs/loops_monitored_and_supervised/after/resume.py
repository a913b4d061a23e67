import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers, training_loops
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
step = store.get_or_create_global_step()
optimizer = store.add_optimizer(optimizers.Adam(0.1))


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(layers.dense(x, 1) - 1))
    optimizer.minimize(loss, step)
    return loss


train_step.get_concrete_function()  # creates the weights

data = np.random.RandomState(44).randn(4, 2)
supervisor = training_loops.Supervisor(logdir="run")
with supervisor.managed() as sess:
    for _ in range(2):
        value = sess.after_step(train_step(data)).numpy()
        print("%d %.5f" % (step.numpy(), value))
