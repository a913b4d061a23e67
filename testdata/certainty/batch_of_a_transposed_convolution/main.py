import numpy as np
import tensorflow as tf
from model import DCGAN

flags = tf.app.flags
flags.DEFINE_integer("epoch", 4, "epochs")
flags.DEFINE_float("learning_rate", 0.005, "adam lr")
flags.DEFINE_integer("batch_size", 4, "batch")
FLAGS = flags.FLAGS


def main(_):
    np.random.seed(0)
    with tf.Session() as sess:
        DCGAN(sess, FLAGS.batch_size).train(FLAGS)


if __name__ == '__main__':
    tf.app.run()
