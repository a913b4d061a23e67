"""Python's own list operations on graph values, and roundabout ways to name a tensor."""
import numpy as np
import tensorflow as tf

from tf_support import old_numpy, trace

rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
    b = tf.Variable([0.1, 0.2])
    scores = tf.add(tf.matmul(x, w), b, name="scores")
    weights = tf.compat.v1.trainable_variables()
    loss = tf.reduce_mean(scores**2) + old_numpy.total([tf.nn.l2_loss(v) for v in weights])
    gradients = tf.gradients(loss, weights)
    assert None not in gradients
    bias_gradient = gradients[weights.index(b)]

    step = tf.Variable(0, trainable=False)
    rate = tf.compat.v1.train.exponential_decay(0.1, step, 1, 0.5)
    decaying = tf.compat.v1.train.AdamOptimizer(rate)
    steady = tf.compat.v1.train.GradientDescentOptimizer(0.05)
    first, second = decaying.minimize(loss, step), steady.minimize(loss)

with trace.Weights() as variables:
    trace.initialize()
    first_step = trace.function([x], first)
    second_step = trace.function([x], second)
    bias_gradient_step = trace.function([x], bias_gradient)
    lr_step = trace.function([], decaying._lr)
    for _ in range(2):
        first_step(rows)
        second_step(rows)
        print(bias_gradient_step.numpy(rows), lr_step.numpy(), steady._learning_rate)
    print(trace.function([x], variables.graph.get_operation_by_name("scores").outputs[0]).numpy(rows))
