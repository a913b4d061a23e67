"""The model stores a list that the host fills, in an order that a file without TensorFlow decides."""
import numpy as np
import tensorflow as tf

from ordering import lightest_first


class Chain:
    def __init__(self, inputs, masks):
        self.masks = masks
        self.weights = tf.Variable(np.linspace(-1, 1, 40), dtype=tf.float32)
        hidden = inputs
        for level in range(2):
            hidden = tf.tanh(hidden * self.weights) * self.masks[level]
        self.loss = tf.reduce_sum((hidden - 1) ** 2)
        self.update = tf.train.AdamOptimizer(0.1).minimize(self.loss)


masks = []
for level in range(2):
    masks.append(lightest_first([(7 * node + level) % 3 for node in range(40)]))
    print("level", level, masks[-1][:5])
for level in range(len(masks)):
    masks[level] = masks[level] / 40

x = tf.placeholder(tf.float32, [40])
model = Chain(x, masks)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(model.update, {x: np.ones(40)})
        print(sess.run(model.loss, {x: np.ones(40)}))
