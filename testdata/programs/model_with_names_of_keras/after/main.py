"""The class uses attributes that Keras has its own meaning for, and a subclass uses them too."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls


class Base(keras.Model):
    def __init__(self, layers):
        super().__init__()
        self.layers_ = layers
        self.weights_ = [keras.Variable(tf.random.normal([a, b])) for a, b in zip(layers, layers[1:])]
        self.losses_ = []
        self.build_model()

    def build_model(self):
        self.inputs_spec = tf.TensorSpec([None, self.layers_[0]], tf.float32)
        self.optimizer = keras.optimizers.Adam(0.05, epsilon=1e-8)

    def call(self, input):
        hidden = input
        for weight in self.weights_:
            hidden = self.activate(tf.matmul(hidden, weight))
        output = hidden
        return tf.reduce_mean(tf.square(output - 0.3))

    @calls.step(lambda self: [self.inputs_spec])
    def evaluate_loss(self, input):
        return self(input)

    @calls.step(lambda self: [self.inputs_spec])
    def train_step(self, input):
        with tf.GradientTape() as tape:
            loss = self(input)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss

    def fit(self, rows):
        self.losses_.append(self.train_step(rows).numpy())
        return self.evaluate_loss(rows).numpy()


class Smooth(Base):
    def activate(self, x):
        return tf.tanh(x) * len(self.weights_)


net = Smooth([2, 5, 1])
rows = np.arange(6.0).reshape(3, 2) / 6
for _ in range(3):
    print("%.5f" % net.fit(rows))
print(len(net.losses_), net.layers_, len(net.weights_), "%.5f" % net.losses_[0])
