"""Building blocks."""
import tensorflow as tf
import keras


class Linear(keras.layers.Layer):
    """Takes its width from its input."""

    def __init__(self, units, penalty=None):
        super().__init__()
        self.units = units
        self.penalty = penalty

    def build(self, x_shape):
        width = tf.TensorShape(x_shape).as_list()[-1]
        self.matrix = self.add_weight(shape=[width, self.units], initializer="glorot_uniform", regularizer=self.penalty)
        self.bias = self.add_weight(shape=[self.units], initializer="zeros")

    def call(self, x):
        return tf.matmul(x, self.matrix) + self.bias


class Tower(keras.layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.linear = Linear(units, keras.regularizers.L2(0.1 / 2))
        self.dense = keras.layers.Dense(1, None, kernel_regularizer=keras.regularizers.L1(0.01))

    def call(self, x, keep):
        x = tf.nn.dropout(tf.tanh(self.linear(x)), rate=1 - keep)
        return self.dense(x)

    def checkpoint_names(self):
        """The weights, by their names in checkpoints."""
        return {
            "first/matrix": self.linear.matrix,
            "first/bias": self.linear.bias,
            "fully_connected/weights": self.dense.kernel,
            "fully_connected/biases": self.dense.bias,
        }
