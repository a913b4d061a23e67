import collections

import tensorflow as tf

Setting = collections.namedtuple("Setting", "value")
x = tf.log(tf.ones([2, 3, 4]))


def by_index(x):
    shape = x.get_shape().with_rank(3)
    last = shape[-1]
    return [x.get_shape()[0].value, shape[1].value, last.value, tf.TensorShape([5])[0].value]


def unpacked(x):
    height, width = x.get_shape()[1:]
    return height.value * width.value


def in_loops(x):
    shape = x.shape
    shape = [size.value for size in shape]
    total = 0
    for index, size in enumerate(x.shape[1:]):
        total += index * size.value
    return [shape, total, list(map(lambda size: size.value, x.shape))]


class Layer(object):
    def build(self, input_shape):
        return input_shape[-1].value


def no_sizes(x):
    settings = [Setting(7)]
    for item in x.shape:
        pass
    for item in settings:
        pass
    return [settings[0].value, item.value, x.shape.dims[0].value]


print(by_index(x), unpacked(x), in_loops(x), Layer().build(x.shape), no_sizes(x))
