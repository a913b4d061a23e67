import numpy as np
import tensorflow as tf

from tf_support import trace


def glorot(shape):
    limit = np.sqrt(6.0 / sum(shape))
    initial = tf.random.uniform(shape, -limit, limit)
    return tf.Variable(initial)


def tracked(start, name):
    return tf.Variable(start, name=name)


rng = np.random.RandomState(0)
xs, ys = rng.rand(8, 3), rng.rand(8, 1)
with trace.recording():
    x = trace.input(tf.float32, [None, 3])
    y = trace.input(tf.float32, [None, 1])

    weights = []
    for rows, columns in [(3, 4), (4, 5)]:
        weights.append(tf.Variable(tf.random.normal([rows, columns], stddev=0.5)))
    weights.append(glorot([5, 2]))
    weights.append(tracked(tf.random.normal([2, 1]), "last"))
    hidden = x
    for weight in weights:
        hidden = tf.tanh(tf.matmul(hidden, weight))
    loss = tf.reduce_mean(tf.square(hidden - y))
    train = tf.compat.v1.train.AdamOptimizer(0.05).minimize(loss)


def all_weights():
    wanted = []
    for index in range(len(weights)):
        wanted.append(weights[index])
    return trace.evaluate(wanted)


with trace.Weights():
    train_step = trace.function([x, y], [train, loss])
    for fold in range(2):
        trace.initialize()
        for step in range(3):
            print(train_step.numpy(xs + fold, ys)[1])
        print([float(values.sum()) for values in all_weights()])
