import tensorflow as tf

from tf_support import trace

with trace.recording():
    code = trace.input(tf.float32, [None, 2])
    weights = {"out": tf.Variable([[0.3], [0.7]])}


def decode(values, own=weights):
    return tf.tanh(tf.matmul(values, own["out"]))


with trace.recording():
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(decode(code)), var_list=weights.values())
with trace.Weights():
    trace.initialize()
    train_step = trace.function([code], train)
    for step in range(2):
        train_step([[1, 2]])
        print(trace.function([code], decode(code)).numpy([[2, 1]]))
    print(trace.function([code], decode(code)).numpy([[1, 1]]))
