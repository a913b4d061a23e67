import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.compat.v1.get_variable("w", [2, 1], initializer=tf.compat.v1.ones_initializer())
    b = tf.compat.v1.get_variable("b", [1], initializer=tf.compat.v1.ones_initializer())
    weights = trace.Weights()
    penalty = tf.add_n([tf.nn.l2_loss(v) for v in weights.graph.get_collection("trainable_variables")])
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w) + b)) + penalty
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)


def load(values):
    updates = []
    for variable in tf.compat.v1.trainable_variables():
        updates.append(tf.compat.v1.assign(trace.by_name(tf.compat.v1.get_default_graph(), variable.name), values[variable.name]))
    return updates


trace.initialize()
with trace.recording():
    loading = load({"w:0": [[2.0], [3.0]], "b:0": [-1.0]})
trace.evaluate(loading)
train_step = trace.function([x], train)
loss_step = trace.function([x], loss)
for _ in range(3):
    train_step(np.eye(2))
    print(loss_step.numpy(np.eye(2)))
