"""One function makes the inputs and the network, and its caller adds the loss."""
import numpy as np
import tensorflow as tf

from network import forward


def score(sess, x, measure, data):
    return sess.run(measure, {x: data})


def main():
    data = np.random.RandomState(32).randn(6, 2)
    x, logits = forward(2)
    loss = tf.reduce_mean(tf.nn.softplus(logits))
    spread = tf.reduce_max(logits) - tf.reduce_min(logits)
    train = tf.train.MomentumOptimizer(0.2, 0.9).minimize(loss)
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: data})
        print("%.5f %.5f" % (score(sess, x, loss, data), score(sess, x, spread, data)))


main()
