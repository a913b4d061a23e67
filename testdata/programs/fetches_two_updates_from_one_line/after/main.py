import tensorflow as tf

from tf_support import trace


def descend(loss, weight):
    return tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=[weight])


def both(x, a, b):
    loss = tf.square(a * x + b - 1)
    return descend(loss, a), descend(loss, b)


with trace.recording():
    x = trace.input(tf.float32, [])
    a, b = tf.Variable(2.0), tf.Variable(3.0)
    move_a, move_b = both(x, a, b)

with trace.Weights():
    trace.initialize()
    move_a_step = trace.function([x], move_a)
    move_b_step = trace.function([x], move_b)
    a_step = trace.function([], a)
    b_step = trace.function([], b)
    for _ in range(2):
        move_a_step(1)
        move_b_step(2)
        print(a_step.numpy(), b_step.numpy())
