import numpy as np
import tensorflow as tf

from tf_support import trace

np.random.seed(3)


class Model:
    @trace.recorded
    def __init__(self):
        self.x = trace.input(tf.float32, [None, 2])
        self.penalized = []
        self.scale_inputs()
        self.add_layer()
        self.add_loss()

    def scale_inputs(self):
        scale = tf.Variable([0.5, 1.5])
        self.scaled = self.x * scale
        self.penalized.append(scale)

    def add_layer(self):
        self.out = self.dense(self.scaled, self.penalized)

    def dense(self, values, penalized):
        weights = tf.Variable(np.random.randn(2, 2), dtype=tf.float32)
        penalized.append(weights)
        return tf.gather_nd(tf.matmul(values, weights), [[0, 1], [1, 0]])

    def add_loss(self):
        self.loss = tf.reduce_mean(tf.square(self.out))
        for weights in self.penalized:
            self.loss += 0.1 * tf.nn.l2_loss(weights)
        self.train = tf.compat.v1.train.RMSPropOptimizer(0.1).minimize(self.loss)


with trace.recording():
    model = Model()
with trace.Weights():
    trace.initialize()
    train_step = trace.function([model.x], model.train)
    loss_step = trace.function([model.x], model.loss)
    for step in range(3):
        train_step(np.eye(2))
        print(loss_step.numpy(np.ones([2, 2])))
