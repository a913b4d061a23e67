"""Assignments as the only updates, and an initializer that runs twice."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    count = tf.Variable(0, name="count")
    total = tf.Variable(1.5, name="total")
    amount = trace.input(tf.float32, [])
    increment = tf.compat.v1.assign_add(count, 1)
    with tf.control_dependencies([increment]):
        deposit = tf.compat.v1.assign(total, total * 1.1 + amount)
    halve = total.assign(total / 2)
    init = tf.compat.v1.global_variables_initializer()

with trace.Weights():
    trace.evaluate(init)
    deposit_step = trace.function([amount], deposit)
    for value in (1.0, 2.0, 3.0):
        print("%.4f" % deposit_step.numpy(value), trace.evaluate(count))
    trace.evaluate(halve)
    print("%.4f" % trace.evaluate(total))
    trace.evaluate(init)
    print("%.4f" % trace.evaluate(total), trace.evaluate(count))
