import tempfile

import numpy as np
import tensorflow as tf
import keras

from blocks import Tower

from tf_support import calls, checkpoints, optimizers, summaries

x_spec = tf.TensorSpec([None, 3], tf.float32)
keep_spec = tf.TensorSpec([], tf.float32)
tower = Tower(4)


@calls.step(x_spec, keep_spec)
def loss(x, keep):
    return tf.reduce_mean(tf.square(tower(x, keep) - 1)) + tf.reduce_sum(tower.losses)


loss.get_concrete_function()  # creates the weights

step = keras.Variable(0, dtype="int64", trainable=False, name="global_step")
with tf.name_scope("train"):
    optimizer = optimizers.Adam(0.05)


@calls.step(x_spec, keep_spec)
def train_step(x, keep):
    loss = tf.reduce_mean(tf.square(tower(x, keep) - 1)) + tf.reduce_sum(tower.losses)
    with tf.name_scope("train"):
        optimizer.minimize(loss, global_step=step, var_list=tower.trainable_variables)
    return loss


@calls.step()
def merged():
    for variable in tower.trainable_variables:
        summaries.histogram(checkpoints.name_in(tower.checkpoint_names(), variable) + ":0", variable)
    return summaries.merge_all()


saver = checkpoints.Saver({**tower.checkpoint_names(), "global_step": step}, optimizers={optimizer: "train"})
feed = {"x": np.arange(6.0).reshape(2, 3) / 6, "keep": 1.0}
for _ in range(3):
    print("%.5f" % train_step(**feed).numpy())
print(sorted(value.tag for value in summaries.Summary.FromString(merged().numpy()).value))
path = saver.save(tempfile.mkdtemp() + "/model", global_step=step)
print(tf.train.list_variables(path))
train_step(**feed)
saver.restore(path)
print("%.5f" % loss(**feed).numpy(), step.numpy())
