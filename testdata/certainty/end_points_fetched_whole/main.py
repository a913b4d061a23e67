import numpy as np
import tensorflow as tf

from tensorflow.contrib import layers
from tensorflow.contrib.layers.python.layers import utils
from tensorflow.contrib.framework import add_arg_scope, arg_scope


def msra(shape, dtype=None, partition_info=None):
    return np.random.RandomState(17).randn(*shape).astype('f') * .5


@add_arg_scope
def unit(x, groups=1, scope=None):
    with tf.variable_scope(scope, 'unit', [x]):
        _, h, w, c = x.shape.as_list()
        y = tf.concat([layers.conv2d(p, c // groups, 1) for p in tf.split(x, groups, 3)], 3)
        y = tf.reshape(tf.transpose(tf.reshape(y, [-1, h, w, groups, c // groups]), [0, 1, 2, 4, 3]), [-1, h, w, c])
        return utils.collect_named_outputs('end_points', tf.get_variable_scope().name, x + y)


def shufflenet(x):
    with arg_scope([layers.conv2d], weights_initializer=msra), arg_scope([unit], groups=2):
        x = unit(unit(layers.conv2d(x, 4, 2, scope='stem')))
        logits = tf.reduce_mean(layers.conv2d(x, 3, 1, activation_fn=None), [1, 2])
    return logits, utils.convert_collection_to_dict('end_points')

x = tf.placeholder(tf.float32, [None, 3, 3, 2])
logits, end_points = shufflenet(x)
loss = tf.losses.sparse_softmax_cross_entropy([0, 1, 2], logits)
op = tf.train.GradientDescentOptimizer(.05).minimize(loss)
feed = {x: np.random.RandomState(0).randn(3, 3, 3, 2)}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(['%.4f' % sess.run([loss, op], feed)[0] for _ in range(4)])
    for name, value in sess.run(end_points, feed).items():
        print(name, '%.4f' % value.mean())
