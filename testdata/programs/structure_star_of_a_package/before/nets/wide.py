import tensorflow as tf


class Net:
    def inference(self, x):
        shape = x.get_shape().as_list()
        shape[0] = tf.shape(x)[0]
        return tf.layers.dense(tf.reshape(x, shape), 5)
