import tensorflow as tf
from tensorflow.python.platform import flags

flags.DEFINE_integer(flag_name="count", default_value=1, docstring="How many.")
tf.flags.DEFINE_boolean("loud", False, "Whether to shout.")
FLAGS = tf.flags.FLAGS
DOUBLE = 2 * FLAGS.count
FLAGS.loud = True


def main(_):
    print(DOUBLE, FLAGS.loud, "count" in FLAGS, FLAGS.flag_values_dict()["count"])


tf.app.run()
