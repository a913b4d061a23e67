"""A monitored Session stops at a step, and a Supervisor resumes from its checkpoint."""
import numpy as np
import tensorflow as tf

from tf_support import calls, hooks, layers, optimizers, training_loops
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
with training_loops.monitored_training(checkpoint_dir="run", hooks=[hooks.StopAtStepHook(3)]) as sess:
    while not sess.should_stop():
        value = sess.after_step(train_step(data)).numpy()
        print("%.5f" % value)
