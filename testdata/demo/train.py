"""Trains a classifier to tell three spirals apart."""
import tensorflow as tf

from data import spirals
from model import Classifier

CLASSES = 3

tf.app.flags.DEFINE_integer("steps", 200, "Number of training steps.")
tf.app.flags.DEFINE_integer("batch_size", 64, "Points in each step.")
tf.app.flags.DEFINE_integer("hidden_units", 16, "Width of the hidden layers.")
tf.app.flags.DEFINE_float("learning_rate", 0.01, "Step size for Adam.")
FLAGS = tf.app.flags.FLAGS


def main(_):
    tf.set_random_seed(0)
    model = Classifier(FLAGS.hidden_units, CLASSES, FLAGS.learning_rate)
    test_points, test_labels = spirals(500, CLASSES, seed=0)

    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for step in range(1, FLAGS.steps + 1):
            points, labels = spirals(FLAGS.batch_size, CLASSES, seed=step)
            loss = model.train(sess, points, labels)
            if step % 10 == 0:
                print("step %d: loss %.4f" % (step, loss))
        print("test accuracy %.3f" % model.evaluate(sess, test_points, test_labels))


if __name__ == "__main__":
    tf.app.run()
