import numpy as np
import tensorflow as tf

def build_tide_model(harmonics):
    hour = tf.placeholder(tf.float32, [None, 1])
    level = tf.placeholder(tf.float32, [None, 1])
    phase = hour * np.arange(1, harmonics + 1, dtype=np.float32)
    basis = tf.concat([tf.sin(phase), tf.cos(phase)], 1)
    fitted = tf.layers.dense(basis, 1, kernel_initializer=tf.constant_initializer(np.linspace(0.2, -0.2, 2 * harmonics)))
    loss = tf.losses.mean_squared_error(level, fitted)
    tf.add_to_collection("inputs", hour)
    tf.add_to_collection("inputs", level)
    tf.add_to_collection("outputs", fitted)
    tf.add_to_collection(tf.GraphKeys.TRAIN_OP, tf.train.GradientDescentOptimizer(0.3).minimize(loss))
