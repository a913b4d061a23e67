import numpy as np
import tensorflow as tf


class Chain(object):
    def __init__(self, inputs):
        self.known = dict(inputs)
        self.wire()

    def wire(self):
        self.known["scaled"] = self.known["data"] * tf.get_variable("scale", initializer=[0.5, 1.5])
        self.known["total"] = tf.reduce_sum(self.known["scaled"] + self.known["shift"], 1)


data = tf.placeholder(tf.float32, (None, 2))
shift = tf.placeholder(tf.float32, ())
chain = Chain({"data": data, "shift": shift})
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for total in sess.run(chain.known["total"], {data: np.arange(6).reshape(3, 2), shift: 0.25}):
        print("%.4f" % total)
