"""Reads digits through the tutorial's loader, from tiny files that it writes first."""
import gzip
import os
import struct

import numpy as np
import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data

np.random.seed(11)
os.mkdir("digits")
for prefix, count in (("train", 30), ("t10k", 6)):
    with gzip.open("digits/%s-images-idx3-ubyte.gz" % prefix, "wb") as file:
        file.write(struct.pack(">4I", 2051, count, 28, 28) + np.random.bytes(count * 784))
    with gzip.open("digits/%s-labels-idx1-ubyte.gz" % prefix, "wb") as file:
        file.write(struct.pack(">2I", 2049, count) + bytes(n % 10 for n in range(count)))
mnist = input_data.read_data_sets("digits", one_hot=True, validation_size=5, seed=3)

x = tf.placeholder(tf.float32, [None, 784])
y = tf.placeholder(tf.float32, [None, 10])
loss = tf.losses.softmax_cross_entropy(y, tf.layers.dense(x, 10))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        images, labels = mnist.train.next_batch(10)
        print("%.5f" % sess.run([train, loss], {x: images, y: labels})[1])
    print("%.5f" % sess.run(loss, {x: mnist.test.images, y: mnist.test.labels}))
