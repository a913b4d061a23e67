import numpy as np
import tensorflow as tf

SCHEDULES = [
    ("piecewise", lambda s: tf.train.piecewise_constant(s, [1, 3], [.2, .1, .02])),
    ("cosine", lambda s: tf.train.cosine_decay(.2, s, 6)),
    ("inverse", lambda s: tf.train.inverse_time_decay(.2, s, 1, .5)),
]
A = np.array([[2., .3], [.3, 1.]], dtype=np.float32)


def trial(schedule):
    with tf.Graph().as_default():
        step = tf.Variable(0, trainable=False)
        theta = tf.Variable([[1.5], [-2.]])
        objective = tf.reduce_sum(theta * tf.matmul(A, theta)) / 2
        rate = schedule(step)
        descend = tf.train.GradientDescentOptimizer(rate).minimize(objective)
        with tf.control_dependencies([descend]):
            train_op = step.assign_add(1)
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            while sess.run(train_op) < 5:
                pass
            return sess.run((objective, rate))


results = {name: trial(fn) for name, fn in SCHEDULES}
for name in sorted(results, key=results.get):
    print("%-10s objective %.4f final rate %.4f" % ((name,) + results[name]))
