import numpy as np
import tensorflow as tf


def beside(worker):
    def choose(op):
        node = op if isinstance(op, tf.NodeDef) else op.node_def
        return "/cpu:0" if node.op.startswith("Variable") else worker

    return choose


x = tf.placeholder(tf.float32, [None, 2])
with tf.device(beside("/gpu:0")):
    hidden = tf.layers.dense(x, 3, tf.tanh)
with tf.device(tf.train.replica_device_setter()):
    hidden = tf.layers.dense(hidden, 2)
with tf.device(tf.train.replica_device_setter(1, "/cpu:0", worker_device="/gpu:1")):
    loss = tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1) - 1))
tf.assert_same_float_dtype([x, hidden])
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: np.eye(2)})
        print(sess.run(loss, {x: np.eye(2)}))
