import tensorflow as tf

from tf_support import trace


def scores(x):
    w = tf.Variable([1.0, 2.0])
    plain = x * w
    with tf.control_dependencies([tf.compat.v1.assert_positive(x)]):
        logs = tf.math.log(x) * w
    return plain, logs, tf.debugging.check_numerics(tf.sqrt(x) * w, "roots")


with trace.recording():
    x = trace.input(tf.float32, [2])
    plain, logs, roots = scores(x)
with trace.Weights():
    trace.initialize()
    plain_step = trace.function([x], plain)
    print(plain_step.numpy([-1.0, 2.0]))
    roots_step = trace.function([x], roots)
    print(roots_step.numpy([0.0, 2.0]))
    logs_step = trace.function([x], logs)
    print(logs_step.numpy([1.0, 2.0]))
