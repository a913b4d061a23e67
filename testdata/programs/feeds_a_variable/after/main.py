import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.Variable([[1.0], [2.0]])
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
data = np.array([[1.0, 0.5], [-0.5, 0.25]])

with trace.Weights():
    trace.initialize()
    history = []
    train_step = trace.function([x], train)
    for _ in range(3):
        train_step(data)
        history.append(trace.evaluate(w))
    loss_step = trace.function([x, w], loss)
    for earlier in history[:2]:
        print(loss_step.numpy(data, earlier))
    loss_fn = trace.function([x], loss)
    print(loss_fn.numpy(data))
