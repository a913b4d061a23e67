"""Every way to reach TensorFlow."""
import os
import tensorflow
import tensorflow as flow  # a second alias
import tensorflow.compat.v1 as tf1
from tensorflow import log, rsqrt as inverse_root, square
from tensorflow.compat import v1
from tensorflow.compat.v1 import ceil

nn = flow.nn
x = tensorflow.constant([[1.5, 4.0]])


def shadowed(flow):
    return flow.log(2.0)


def late():
    import tensorflow as inner
    return inner.reciprocal(x)


results = {
    "alias": flow.log1p(x) + tensorflow.lgamma(x),
    "members": log(x) + inverse_root(x) + square(x) + ceil(x),
    "compat": tf1.erf(x) + v1.digamma(x) + tensorflow.compat.v1.expm1(x),
    "module": nn.softmax(x, dim=0),
    "shadowed": shadowed(__import__("math")),
    "late": late(),
    "untouched": os.path.basename("a/tf.log"),
}
