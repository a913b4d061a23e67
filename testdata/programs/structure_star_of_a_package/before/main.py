import sys

import numpy as np
import tensorflow as tf
from nets import *

Net = wide.Net if len(sys.argv) > 1 else narrow.Net
x = tf.placeholder(tf.float32, [None, 2])
step = tf.Variable(0, trainable=False)
loss = tf.reduce_mean(tf.square(Net().inference(x) - 1))
ops = {"x": x, "loss": loss, "step": step, "train": tf.train.AdamOptimizer(0.1).minimize(loss, step)}


def epoch(sess, ops):
    _, count, value = sess.run([ops["train"], ops["step"], ops["loss"]], {ops["x"]: np.eye(2)})
    print(count, value)


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.write_graph(sess.graph_def, ".", "graph.pbtxt")
    for _ in range(2):
        epoch(sess, ops)
