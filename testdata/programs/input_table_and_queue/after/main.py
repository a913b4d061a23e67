import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, lookup, optimizers, queues, updates
from tf_support.weight_store import store

table = lookup.index_table_from_tensor(["a", "b", "c"], default_value=0)
words_spec = tf.TensorSpec([None], tf.string)
queue = queues.FIFOQueue(8, tf.int64, shapes=[[]])
embedding = store.get("embedding", [3, 2])
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[words_spec], autograph=False)
def fill(words):
    fill = queue.enqueue_many(table.lookup(words))
    updates.apply_updates(fill)


@calls.direct
@tf.function(autograph=False)
def train_step():
    loss = tf.reduce_sum(tf.square(tf.gather(embedding, queue.dequeue_many(2))))
    optimizer.minimize(loss)
    return None, loss


fill(["c", "b", "c", "unknown"])
for _ in range(2):
    print(feeds.to_numpy(train_step())[1], queue.size().numpy())
