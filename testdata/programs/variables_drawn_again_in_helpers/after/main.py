import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store


def glorot(shape):
    limit = np.sqrt(6.0 / sum(shape))
    initial = lambda: tf.random.uniform(shape, -limit, limit)
    return store.new(initial)


def tracked(start, name):
    return store.new(start, name=name)


rng = np.random.RandomState(0)
xs, ys = rng.rand(8, 3), rng.rand(8, 1)
x_spec = tf.TensorSpec([None, 3], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)

weights = []
for rows, columns in [(3, 4), (4, 5)]:
    weights.append(store.new(lambda rows=rows, columns=columns: tf.random.normal([rows, columns], stddev=0.5)))
weights.append(glorot([5, 2]))
weights.append(tracked(lambda: tf.random.normal([2, 1]), "last"))
optimizer = store.add_optimizer(optimizers.Adam(0.05))


@calls.direct
@tf.function(input_signature=[x_spec, y_spec], autograph=False)
def train_step(x, y):
    hidden = x
    for weight in weights:
        hidden = tf.tanh(tf.matmul(hidden, weight))
    loss = tf.reduce_mean(tf.square(hidden - y))
    optimizer.minimize(loss)
    return None, loss


def all_weights():
    wanted = []
    for index in range(len(weights)):
        wanted.append(weights[index])
    return feeds.to_numpy(wanted)


for fold in range(2):
    store.initialize()
    for step in range(3):
        print(feeds.to_numpy(train_step(xs + fold, ys))[1])
    print([float(values.sum()) for values in all_weights()])
