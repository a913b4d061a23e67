"""The author's own layer class holds variables, and the model holds a list of such layers."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers


class Dense(keras.layers.Layer):
    def __init__(self, rows, columns):
        super().__init__()
        self.W = keras.Variable(tf.random.normal([rows, columns]))
        self.b = keras.Variable(tf.zeros([columns]))

    def forward(self, x):
        return tf.tanh(tf.matmul(x, self.W) + self.b)


class Network(keras.Model):
    def __init__(self, sizes):
        super().__init__()
        self.layer_list = []
        for rows, columns in zip(sizes, sizes[1:]):
            self.layer_list.append(Dense(rows, columns))
        self.x_spec = tf.TensorSpec([None, sizes[0]], tf.float32)
        self.optimizer = optimizers.Momentum(0.05, 0.9)

    @calls.step(lambda self: [self.x_spec])
    def train_step(self, x):
        with tf.GradientTape() as tape:
            out = x
            for layer in self.layer_list:
                out = layer.forward(out)
            cost = tf.reduce_mean(tf.square(out - 0.25))
        self.optimizer.apply(tape.gradient(cost, self.trainable_variables), self.trainable_variables)
        return cost

    def update(self, rows):
        return self.train_step(rows).numpy()


first, second = Network([2, 3, 1]), Network([2, 5, 4, 1])
for _ in range(3):
    print("%.5f %.5f" % (first.update(np.ones((2, 2))), second.update(np.ones((2, 2)) / 2)))
