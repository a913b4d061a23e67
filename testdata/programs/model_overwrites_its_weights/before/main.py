"""Only the last turn's variable is in the attribute, and all of them train."""
import tensorflow as tf


class Model:
    def __init__(self):
        scales = []
        for start in (1.0, 2.0):
            self.scale = tf.Variable(start)
            scales.append(self.scale)
        self.x = tf.placeholder(tf.float32, [])
        self.loss = tf.square(self.x * scales[0] * scales[1] - 5)
        self.train = tf.train.GradientDescentOptimizer(0.01).minimize(self.loss)

    def step(self, sess):
        return sess.run([self.train, self.loss], {self.x: 1.0})[1]


model = Model()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % model.step(sess))
