"""A Keras cell under a driver of TensorFlow 1, which Keras 3 cannot run."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 3, 2])
cell = tf.keras.layers.LSTMCell(2, kernel_initializer="ones", recurrent_initializer="ones")
outputs, _ = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print("%.4f" % sess.run(outputs, {x: np.ones([1, 3, 2])}).sum())
