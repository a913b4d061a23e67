import tensorflow as tf

from tf_support import layers


class Net:
    def inference(self, x):
        shape = x.shape.as_list()
        shape[0] = tf.shape(x)[0]
        return layers.dense(tf.reshape(x, shape), 2)
