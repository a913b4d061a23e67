"""`var_list` is a list of lists, and a sum of penalties grows on an attribute."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.kernels = [keras.Variable([[0.5], [-1.0]]), keras.Variable([[2.0]])]
        self.biases = [keras.Variable([0.1])]
        self.optimizer = keras.optimizers.Adam(0.1, epsilon=1e-8)

    def call(self, x):
        penalty = 0
        out = tf.matmul(tf.matmul(x, self.kernels[0]) + self.biases[0], self.kernels[1])
        for kernel in self.kernels:
            penalty += tf.nn.l2_loss(kernel)
        return tf.reduce_mean(tf.square(out)) + 0.1 * penalty

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def evaluate_loss(self, x):
        return self(x)

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = self(x)
        variables = tf.nest.flatten([self.kernels, self.biases])
        self.optimizer.apply(tape.gradient(loss, variables), variables)


model = Model()
data = np.random.RandomState(41).randn(4, 2)
for _ in range(3):
    model.train_step(data)
    print("%.5f" % model.evaluate_loss(data).numpy())
