"""Each turn makes its own weights, some only by a setting, and the sizes carry over from turn to turn."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers


class Net(keras.Model):
    def __init__(self, sizes, use_bias=True):
        super().__init__()
        self.sizes = sizes
        self.use_bias = use_bias
        self.W_list = []
        self.b_list = []
        for size in self.sizes:
            # The kernel
            shape = [3, size]
            self.W_list.append(keras.Variable(tf.random.truncated_normal(shape, stddev=0.5), name="W"))
            if self.use_bias:
                self.b_list.append(keras.Variable(tf.constant(0.1, shape=[size]), name="b"))
        self.optimizer = optimizers.GradientDescent(0.1)

    @calls.step(tf.TensorSpec([None, 3], tf.float32))
    def step(self, x):
        with tf.GradientTape() as tape:
            branches = []
            for i, size in enumerate(self.sizes):
                W = self.W_list[i]
                out = tf.matmul(x, W)
                if self.use_bias:
                    b = self.b_list[i]
                    out = out + b
                branches.append(tf.reduce_sum(tf.tanh(out), 1) / size)
            loss = tf.reduce_mean(tf.square(tf.add_n(branches) - 1))
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss


class Stack(keras.layers.Layer):
    def __init__(self, sizes):
        super().__init__()
        self.sizes = sizes
        width = 3
        self.w_list = []
        for i in range(len(self.sizes)):
            self.w_list.append(keras.Variable(keras.initializers.GlorotUniform(), shape=[width, sizes[i]]))
            width = sizes[i]

    def call(self, x):
        for i in range(len(self.sizes)):
            w = self.w_list[i]
            x = tf.tanh(tf.matmul(x, w))
        return x


net = Net([2, 4, 5])
other_spec = tf.TensorSpec([None, 3], tf.float32)
stack = Stack([6, 7, 1])
fit_optimizer = optimizers.GradientDescent(0.1)


@calls.step(other_spec)
def fit(other):
    with tf.GradientTape() as tape:
        error = tf.reduce_mean(tf.square(stack(other) - 0.5))
    fit_optimizer.apply(tape.gradient(error, stack.trainable_variables), stack.trainable_variables)
    return error


rows = np.arange(6.0).reshape(2, 3) / 6
for _ in range(3):
    print("%.5f %.5f" % (net.step(rows).numpy(), fit(rows).numpy()))
