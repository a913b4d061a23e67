import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable("w", [2, 1], initializer=tf.ones_initializer())
b = tf.get_variable("b", [1], initializer=tf.ones_initializer())
sess = tf.Session()
penalty = tf.add_n([tf.nn.l2_loss(v) for v in sess.graph.get_collection("trainable_variables")])
loss = tf.reduce_mean(tf.square(tf.matmul(x, w) + b)) + penalty
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)


def load(values):
    updates = []
    for variable in tf.trainable_variables():
        updates.append(tf.assign(tf.get_default_graph().get_tensor_by_name(variable.name), values[variable.name]))
    return updates


sess.run(tf.global_variables_initializer())
loading = load({"w:0": [[2.0], [3.0]], "b:0": [-1.0]})
sess.run(loading)
for _ in range(3):
    sess.run(train, {x: np.eye(2)})
    print(sess.run(loss, {x: np.eye(2)}))
