"""The script makes the placeholders and runs the model's tensors."""
import numpy as np
import tensorflow as tf


class Classifier:
    def __init__(self, images, labels, hidden, rate):
        with tf.variable_scope("net"):
            h = tf.layers.dense(images, hidden, tf.nn.relu)
            self.logits = tf.layers.dense(h, 2)
        self.loss = tf.losses.sparse_softmax_cross_entropy(labels, self.logits)
        self.optimize = tf.train.MomentumOptimizer(rate, 0.5).minimize(self.loss)


images = tf.placeholder(tf.float32, [None, 3])
labels = tf.placeholder(tf.int32, [None])
rate = tf.placeholder(tf.float32, [])
model = Classifier(images, labels, 5, rate)
rows = np.arange(6.0).reshape(2, 3) / 6
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for turn in range(3):
        sess.run(model.optimize, {images: rows, labels: [0, 1], rate: 0.5 / (turn + 1)})
        print("%.5f" % sess.run(model.loss, {images: rows, labels: [0, 1]}))
    print("%.5f" % sess.run(model.logits, {images: rows})[0, 0])
