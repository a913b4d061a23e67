"""The model stores a list that the host fills, in an order that a file without TensorFlow decides."""
import numpy as np
import tensorflow as tf

from ordering import lightest_first

from tf_support import trace


class Chain:
    def __init__(self, inputs, masks):
        self.masks = masks
        self.weights = tf.Variable(np.linspace(-1, 1, 40), dtype=tf.float32)
        hidden = inputs
        for level in range(2):
            hidden = tf.tanh(hidden * self.weights) * self.masks[level]
        self.loss = tf.reduce_sum((hidden - 1) ** 2)
        self.update = tf.compat.v1.train.AdamOptimizer(0.1).minimize(self.loss)


masks = []
with trace.recording():
    for level in range(2):
        masks.append(lightest_first([(7 * node + level) % 3 for node in range(40)]))
        print("level", level, masks[-1][:5])
    for level in range(len(masks)):
        masks[level] = masks[level] / 40

    x = trace.input(tf.float32, [40])
    model = Chain(x, masks)
with trace.Weights():
    trace.initialize()
    update_step = trace.function([x], model.update)
    loss_step = trace.function([x], model.loss)
    for _ in range(3):
        update_step(np.ones(40))
        print(loss_step.numpy(np.ones(40)))
