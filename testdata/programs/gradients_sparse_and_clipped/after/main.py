"""Embedding rows that repeat or stay untouched, under a global norm and a rate that is assigned."""
import tensorflow as tf

from tf_support import calls, initializers, old_numpy, optimizers
from tf_support.weight_store import store

words_spec = tf.TensorSpec([None], tf.int32)
embedding = store.get("embedding", [6, 2], initializer=initializers.RandomUniform(-1, 1))
direction = store.get("direction", [2, 1])

rate = store.new(0.0, trainable=False)
variables = store.trainable()
optimizer = optimizers.Momentum(rate, 0.9)


@calls.step(words_spec)
def train_step(words):
    loss = tf.reduce_sum(tf.square(tf.matmul(tf.nn.embedding_lookup(embedding, words), direction) - 1))
    gradients, norm = tf.clip_by_global_norm(tf.gradients(loss, variables), 1.5)
    optimizer.apply_gradients(zip(gradients, variables))
    return loss, norm


for epoch, batch in enumerate([[0, 0, 1], [2, 3, 3], [0, 4], [1, 1, 1]]):
    rate.assign(0.2 * 0.8 ** epoch)
    value, size = [value.numpy() for value in train_step(batch)]
    print("%.5f %.5f" % (value, old_numpy.number(size)))
print(embedding.numpy()[:, 0])
