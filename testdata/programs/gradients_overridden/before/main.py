import numpy as np
import tensorflow as tf


@tf.RegisterGradient("Triangle")
def triangle(op, gradient):
    return gradient * tf.maximum(0.0, 1 - tf.abs(op.inputs[0]))


def spike(x, graph: tf.Graph = tf.get_default_graph()):
    with graph.gradient_override_map({"Sign": "Triangle"}):
        return tf.sign(x)


def error(a, b):
    if type(a) is np.ndarray:
        return np.mean(np.square(a - b))
    return tf.reduce_mean(tf.square(a - b))


x = tf.placeholder(tf.float32, [2])
weights = tf.Variable([0.3, -0.2])
with tf.get_default_graph().gradient_override_map({"Round": "Identity"}):
    offset = tf.round(weights * 3) / 3
loss = error(spike(x * weights) + offset, 0.5)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())
for step in range(3):
    sess.run(train, {x: [1.1, 0.7]})
    print(error(sess.run(weights), 0.5))
del sess
