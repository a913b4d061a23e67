import tensorflow as tf


class Regressor(object):
    """Subclasses say what the network is."""

    def __init__(self, features):
        self.inputs = tf.placeholder(tf.float32, [None, features])
        self.targets = tf.placeholder(tf.float32, [None, 1])
        self.build()
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def network(self, inputs):
        raise NotImplementedError

    def build(self):
        self.outputs = self.network(self.inputs)
        self.loss = tf.reduce_mean(tf.square(self.outputs - self.targets))
        self.train_op = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)

    def fit(self, inputs, targets):
        return self.sess.run([self.loss, self.train_op], {self.inputs: inputs, self.targets: targets})[0]

    def predict(self, inputs):
        return self.sess.run(self.outputs, {self.inputs: inputs})
