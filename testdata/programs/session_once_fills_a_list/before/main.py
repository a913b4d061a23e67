import numpy as np
import tensorflow as tf

np.random.seed(3)


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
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
        self.train = tf.train.RMSPropOptimizer(0.1).minimize(self.loss)


model = Model()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        sess.run(model.train, {model.x: np.eye(2)})
        print(sess.run(model.loss, {model.x: np.ones([2, 2])}))
