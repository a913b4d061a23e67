"""Builds in one module, feeds from a second and runs in a third."""
import os
import sys

import numpy as np
from tf_support import feeds, old_numpy

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), ".."))
from ranker import build
from ranker.feeding import make_feed

random = np.random.RandomState(14)
network, train_step = build(3)
for step in range(4):
    feed = make_feed(network.placeholders, 1 + random.randn(6, 3), random.randn(6, 3))
    feed.update({"margin": 0.5 * step})
    outs = list(feeds.to_numpy(train_step(**feed)))
    print("%.5f" % old_numpy.number(outs[1]))
