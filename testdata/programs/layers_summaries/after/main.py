"""Writes scalar summaries for TensorBoard."""
import glob

import tensorflow as tf
import keras

from tf_support import calls, summaries

target_spec = tf.TensorSpec([2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.position = keras.Variable([2.0, -1.0])


model = Model()
with tf.name_scope("training"):
    optimizer = keras.optimizers.SGD(0.2)


@calls.step(target_spec)
def train_step(target):
    with tf.GradientTape() as tape:
        with tf.name_scope("training"):
            loss = tf.reduce_sum(tf.square(model.position - target))
    with tf.name_scope("training"):
        summaries.scalar("loss", loss, tag="training/loss")
    merged = summaries.merge_all()
    with tf.name_scope("training"):
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return merged, loss


writer = summaries.FileWriter("logs")
for step in range(3):
    summary, value = [value.numpy() for value in train_step([0.0, 1.0])]
    writer.add_summary(summary, step)
    print("%.5f" % value)
writer.close()

for name in glob.glob("logs/events.*"):
    with open(name, "rb") as events:
        print("logged:", events.read().count(b"training/loss") >= 3)
