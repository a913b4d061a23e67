"""Every way to reach TensorFlow."""
import os
import tensorflow
import tensorflow as flow  # a second alias
from tensorflow import square

nn = flow.nn
x = tensorflow.constant([[1.5, 4.0]])


def shadowed(flow):
    return flow.log(2.0)


def late():
    import tensorflow as inner
    return inner.math.reciprocal(x)


results = {
    "alias": flow.math.log1p(x) + tensorflow.math.lgamma(x),
    "members": tensorflow.math.log(x) + tensorflow.math.rsqrt(x) + square(x) + tensorflow.math.ceil(x),
    "compat": tensorflow.math.erf(x) + tensorflow.math.digamma(x) + tensorflow.math.expm1(x),
    "module": nn.softmax(x, axis=0),
    "shadowed": shadowed(__import__("math")),
    "late": late(),
    "untouched": os.path.basename("a/tf.log"),
}
