import tensorflow as tf
from absl import flags

from tf_support import initializers, layers


def project(inputs):
    return layers.dense(inputs, 1, kernel_initializer=initializers.Constant(0.3))
