import numpy as np
import tensorflow as tf

from tf_support import trace


@tf.RegisterGradient("Triangle")
def triangle(op, gradient):
    return gradient * tf.maximum(0.0, 1 - tf.abs(op.inputs[0]))


with trace.recording():
    def spike(x, graph: tf.Graph = tf.compat.v1.get_default_graph()):
        with graph.gradient_override_map({"Sign": "Triangle"}):
            return tf.sign(x)


def error(a, b):
    if type(a) is np.ndarray:
        return np.mean(np.square(a - b))
    return tf.reduce_mean(tf.square(a - b))


with trace.recording():
    x = trace.input(tf.float32, [2])
    weights = tf.Variable([0.3, -0.2])
    with tf.compat.v1.get_default_graph().gradient_override_map({"Round": "Identity"}):
        offset = tf.round(weights * 3) / 3
    loss = error(spike(x * weights) + offset, 0.5)
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)

    variables = trace.Weights()
    variables.initialize()
    train_step = variables.function([x], train)
    for step in range(3):
        train_step([1.1, 0.7])
        print(error(variables.evaluate(weights), 0.5))
del variables
