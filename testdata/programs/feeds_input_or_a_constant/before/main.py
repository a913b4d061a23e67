import sys

import numpy as np
import tensorflow as tf

weighted, classify = "weighted" in sys.argv, "classify" in sys.argv
x = tf.placeholder(tf.float32, [None, 3])
share = tf.placeholder(tf.float32, [])
targets = tf.placeholder(tf.int64, [None]) if classify else tf.placeholder(tf.float32, [None, 2])

logits = tf.layers.dense(x, 2)
if classify:
    errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=targets, logits=logits)
else:
    errors = tf.square(logits - targets)
if weighted:
    scale = share
else:
    scale = 0.5
loss = scale * tf.reduce_mean(errors)
train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)

rng = np.random.RandomState(0)
xs, ys = rng.rand(5, 3), rng.randint(2, size=5) if classify else rng.rand(5, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        _, value = sess.run([train, loss], {x: xs, targets: ys, share: 0.2 + step})
        print(value)
