import numpy as np
import tensorflow as tf

from tf_support import calls, lookup, optimizers, queues, updates
from tf_support.weight_store import store

table = lookup.index_table_from_tensor(["a", "b", "c"], default_value=0)
words_spec = tf.TensorSpec([None], tf.string)
queue = queues.FIFOQueue(8, tf.int64, shapes=[[]])
embedding = store.get("embedding", [3, 2])
optimizer = optimizers.GradientDescent(0.1)


@calls.step(words_spec)
def fill(words):
    fill = queue.enqueue_many(table.lookup(words))
    updates.apply_updates(fill)


@calls.step()
def train_step():
    loss = tf.reduce_sum(tf.square(tf.gather(embedding, queue.dequeue_many(2))))
    optimizer.minimize(loss)
    return loss


fill(["c", "b", "c", "unknown"])
for _ in range(2):
    print(train_step().numpy(), queue.size().numpy())
