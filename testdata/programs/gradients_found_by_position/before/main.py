"""Python's own list operations on graph values, and roundabout ways to name a tensor."""
import numpy as np
import tensorflow as tf

rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
b = tf.Variable([0.1, 0.2])
scores = tf.add(tf.matmul(x, w), b, name="scores")
weights = tf.trainable_variables()
loss = tf.reduce_mean(scores**2) + np.sum([tf.nn.l2_loss(v) for v in weights])
gradients = tf.gradients(loss, weights)
assert None not in gradients
bias_gradient = gradients[weights.index(b)]

step = tf.Variable(0, trainable=False)
rate = tf.train.exponential_decay(0.1, step, 1, 0.5)
decaying = tf.train.AdamOptimizer(rate)
steady = tf.train.GradientDescentOptimizer(0.05)
first, second = decaying.minimize(loss, step), steady.minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(first, {x: rows})
        sess.run(second, {x: rows})
        print(sess.run(bias_gradient, {x: rows}), sess.run(decaying._lr), steady._learning_rate)
    print(sess.run(sess.graph.get_operation_by_name("scores").outputs[0], {x: rows}))
