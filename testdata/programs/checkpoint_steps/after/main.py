"""Keeps the last two checkpoints, and goes back to one of them."""
import glob
import os

import tensorflow as tf
import keras

from tf_support import calls, checkpoints, optimizers


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.weight = keras.Variable([4.0, -3.0], name="weight")


model = Model()
optimizer = optimizers.Adam(0.5)


@calls.step()
def train_step():
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(model.weight))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


saver = checkpoints.Saver(max_to_keep=2, var_list={"weight": model.weight}, optimizers=[optimizer])

os.mkdir("saved")
for step in range(4):
    print("%.5f" % train_step().numpy())
    print(saver.save("saved/model", global_step=step))
print(sorted(glob.glob("saved/*.index")), tf.train.latest_checkpoint("saved"))
# Adam's moments come back too, so the last loss repeats.
saver.restore("saved/model-2")
for step in range(2):
    print("%.5f" % train_step().numpy())
