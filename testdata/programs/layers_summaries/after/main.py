"""Writes scalar summaries for TensorBoard."""
import glob

import tensorflow as tf

from tf_support import calls, optimizers, summaries
from tf_support.weight_store import store

target_spec = tf.TensorSpec([2], tf.float32)
position = store.new([2.0, -1.0])
with store.name_scope("training"):
    optimizer = optimizers.GradientDescent(0.2)


@calls.direct
@tf.function(input_signature=[target_spec], autograph=False)
@store.collecting()
def train_step(target):
    with store.name_scope("training"):
        loss = tf.reduce_sum(tf.square(position - target))
        summaries.scalar("loss", loss, tag="training/loss")
    merged = summaries.merge_all()
    with store.name_scope("training"):
        optimizer.minimize(loss)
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
