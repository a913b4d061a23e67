"""Builds a tensor in the middle of training, from inputs that another function made and put into an object."""
import tensorflow as tf


class Model:
    def __init__(self, x):
        self.x = x
        self.scale = tf.placeholder_with_default(1.0, [])
        self.gain = tf.Variable(2.0)
        self.loss = tf.reduce_mean(tf.square(self.gain * x - self.scale))


def spread(values):
    return tf.reduce_max(values) - tf.reduce_min(values)


def train(sess, model, update):
    for batch in ([1.0, 2.5], [0.5, -0.25]):
        print(sess.run(spread(model.x), {model.x: batch}))
        print(sess.run([update, model.loss], {model.x: batch})[1])


def main(_):
    x = tf.placeholder(tf.float32, [None])
    model = Model(x)
    update = tf.train.GradientDescentOptimizer(0.1).minimize(model.loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        train(sess, model, update)


if __name__ == "__main__":
    tf.app.run()
