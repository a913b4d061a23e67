import tensorflow as tf


class Classifier(object):
    """A perceptron with two hidden layers."""

    def __init__(self, hidden_units, classes, learning_rate):
        self.points = tf.placeholder(tf.float32, [None, 2], name="points")
        self.labels = tf.placeholder(tf.int64, [None], name="labels")

        first = tf.layers.dense(self.points, hidden_units, tf.nn.tanh, name="first")
        second = tf.layers.dense(first, hidden_units, tf.nn.relu, name="second")
        logits = tf.layers.dense(second, classes, name="logits")

        # The loss takes logits, so there is no softmax layer.
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=self.labels, logits=logits)
        self.loss = tf.reduce_mean(losses)
        correct = tf.equal(tf.argmax(logits, 1), self.labels)
        self.accuracy = tf.reduce_mean(tf.cast(correct, tf.float32))
        self.train_op = tf.train.AdamOptimizer(learning_rate).minimize(self.loss)

    def train(self, sess, points, labels):
        feed = {self.points: points, self.labels: labels}
        loss, _ = sess.run([self.loss, self.train_op], feed_dict=feed)
        return loss

    def evaluate(self, sess, points, labels):
        return sess.run(self.accuracy, feed_dict={self.points: points, self.labels: labels})
