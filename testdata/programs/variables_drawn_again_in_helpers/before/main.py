import numpy as np
import tensorflow as tf


def glorot(shape):
    limit = np.sqrt(6.0 / sum(shape))
    initial = tf.random_uniform(shape, -limit, limit)
    return tf.Variable(initial)


def tracked(start, name):
    return tf.Variable(start, name=name)


rng = np.random.RandomState(0)
xs, ys = rng.rand(8, 3), rng.rand(8, 1)
x = tf.placeholder(tf.float32, [None, 3])
y = tf.placeholder(tf.float32, [None, 1])

weights = []
for rows, columns in [(3, 4), (4, 5)]:
    weights.append(tf.Variable(tf.random_normal([rows, columns], stddev=0.5)))
weights.append(glorot([5, 2]))
weights.append(tracked(tf.random_normal([2, 1]), "last"))
hidden = x
for weight in weights:
    hidden = tf.tanh(tf.matmul(hidden, weight))
loss = tf.reduce_mean(tf.square(hidden - y))
train = tf.train.AdamOptimizer(0.05).minimize(loss)


def all_weights(sess):
    wanted = []
    for index in range(len(weights)):
        wanted.append(weights[index])
    return sess.run(wanted)


with tf.Session() as sess:
    for fold in range(2):
        sess.run(tf.global_variables_initializer())
        for step in range(3):
            print(sess.run([train, loss], {x: xs + fold, y: ys})[1])
        print([float(values.sum()) for values in all_weights(sess)])
