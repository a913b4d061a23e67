"""Builds in one module, feeds from a second and runs in a third."""
import os
import sys

import numpy as np
import tensorflow as tf

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), ".."))
from ranker import build
from ranker.feeding import make_feed

random = np.random.RandomState(14)
network = build(3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        feed = make_feed(network.placeholders, 1 + random.randn(6, 3), random.randn(6, 3))
        feed.update({network.placeholders["margin"]: 0.5 * step})
        outs = sess.run([network.update, network.loss], feed_dict=feed)
        print("%.5f" % outs[1])
