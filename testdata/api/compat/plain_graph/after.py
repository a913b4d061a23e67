"""Needs no tf-keras."""
import tensorflow.compat.v1 as tf
from tensorflow.compat.v1 import flags
import keras

from tf_support import contrib

tf.disable_v2_behavior()

flags.DEFINE_integer("count", 1, "How many.")

labels = keras.utils.to_categorical([1, 0]).astype(float)
queue = tf.train.input_producer(labels, shuffle=False)
w = tf.get_variable("w", [2], tf.float64, tf.constant_initializer(2.0), contrib.layers.l2_regularizer(0.5))
loss = tf.reduce_sum(w * queue.dequeue()) + tf.losses.get_regularization_loss()
step = tf.train.AdamOptimizer(0.1).minimize(loss)
with tf.train.MonitoredSession() as session:
    for _ in range(flags.FLAGS.count):
        print("%.5f" % session.run(loss), w.shape[0].value)
        session.run(step)
