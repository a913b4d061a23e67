"""Newton's method and influence functions for logistic regression."""
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(224)
A = rng.randn(14, 3)
b = np.sign(A.dot([1, -1, .5]) + rng.randn(14))

x = tf.placeholder(tf.float64, [None, 3])
y = tf.placeholder(tf.float64, [None])
theta = tf.Variable(np.zeros(3))
data_loss = tf.reduce_mean(tf.nn.softplus(-y * tf.reduce_sum(x * theta, axis=1)))
total = data_loss + .05 * tf.nn.l2_loss(theta)

g = tf.gradients(total, theta)[0]
H = tf.hessians(total, theta)[0]
direction = tf.squeeze(tf.matrix_solve(H, g[:, None]))
newton = theta.assign_sub(direction)
example_grad = tf.gradients(data_loss, theta)[0]
curvature = tf.self_adjoint_eigvals(H)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    everything = {x: A, y: b}
    for k in range(3):
        print(sess.run(newton, everything).round(4), '%.4f' % sess.run(total, everything))
    print(sess.run(curvature, everything).round(4))
    test_grad = sess.run(example_grad, {x: [[1, 1, 1]], y: [1]})
    # feeding g reuses the solver for another right hand side
    ihvp = sess.run(direction, {x: A, y: b, g: test_grad})
    print([round(-ihvp.dot(sess.run(example_grad, {x: A[i:i + 1], y: b[i:i + 1]})), 4) for i in range(4)])
