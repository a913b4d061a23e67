import numpy as np
import tensorflow as tf


def model_fn(features, labels, mode):
    weight = tf.get_variable("weight", [], initializer=tf.ones_initializer())
    loss = tf.reduce_mean(tf.square(features["x"] * weight - labels))
    train = tf.train.GradientDescentOptimizer(0.125).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train)


x = np.linspace(0, 1, 12, dtype=np.float32)
input_fn = tf.estimator.inputs.numpy_input_fn({"x": x}, 3 * x, batch_size=4, num_epochs=None, shuffle=True)
tf.estimator.Estimator(model_fn).train(input_fn, steps=4)
