import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

np.random.seed(3)


class Model:
    def __init__(self):
        self.scale_inputs()
        self.add_layer()
        self.add_loss()

    def compute_penalized(self):
        return []

    def scale_inputs(self):
        self.scale = store.new([0.5, 1.5])

    def compute_scaled(self, penalized, x):
        scaled = x * self.scale
        penalized.append(self.scale)
        return scaled

    def add_layer(self):
        self.create_weights.get_concrete_function()  # creates the weights

    @store.repeatable
    def compute_out(self, scaled, penalized):
        return self.dense(scaled, penalized)

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def create_weights(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        self.compute_out(scaled, penalized)

    def dense(self, values, penalized):
        weights = store.new(store.once(np.random.randn)(2, 2), dtype=tf.float32)
        penalized.append(weights)
        return tf.gather_nd(tf.matmul(values, weights), [[0, 1], [1, 0]])

    def add_loss(self):
        self.optimizer = optimizers.RMSProp(0.1)

    def compute_loss(self, out, penalized):
        loss = tf.reduce_mean(tf.square(out))
        for weights in penalized:
            loss += 0.1 * tf.nn.l2_loss(weights)
        return loss

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def evaluate_loss(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        out = self.compute_out(scaled, penalized)
        return self.compute_loss(out, penalized)

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def train_step(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        out = self.compute_out(scaled, penalized)
        loss = self.compute_loss(out, penalized)
        self.optimizer.minimize(loss)


model = Model()
for step in range(3):
    model.train_step(np.eye(2))
    print(model.evaluate_loss(np.ones([2, 2])).numpy())
