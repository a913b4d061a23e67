"""The builder draws from numpy's global generator, which the training loop goes on using."""
import numpy as np
import tensorflow as tf

from tf_support import trace

np.random.seed(6)


def random_features(inputs, size):
    projection = np.random.randn(2, size).astype(np.float32)
    return tf.cos(tf.matmul(inputs, projection))


with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    y = trace.input(tf.float32, [None, 1])
    readout = tf.Variable(np.random.randn(6, 1) * 0.1, dtype=tf.float32)
    prediction = tf.matmul(random_features(x, 6), readout)
    loss = tf.reduce_mean(tf.abs(prediction - y))
    train = tf.compat.v1.train.RMSPropOptimizer(0.05).minimize(loss)

weights = trace.Weights()
trace.initialize()
train_step = trace.function([x, y], [loss, train])
for step in range(4):
    batch = np.random.randn(8, 2)
    print("%.5f" % train_step.numpy(batch, batch[:, :1] ** 2)[0])
prediction_step = trace.function([x], prediction)
print(prediction_step.numpy([[0.0, 1.0]]), "%.5f" % np.random.rand())
