import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers, tracing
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
        scale = store.new([0.5, 1.5])

        def compute_scaled(penalized, x):
            scaled = x * scale
            penalized.append(scale)
            return scaled

        self.compute_scaled = compute_scaled

    def add_layer(self):
        self.compute_out = tracing.once(self.compute_out)
        self.create_weights.get_concrete_function()  # creates the weights

    def compute_out(self, scaled, penalized):
        return self.dense(scaled, penalized)

    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def create_weights(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        self.compute_out(scaled, penalized)

    def dense(self, values, penalized):
        weights = store.new(np.random.randn(2, 2), dtype=tf.float32)
        penalized.append(weights)
        return tf.gather_nd(tf.matmul(values, weights), [[0, 1], [1, 0]])

    def add_loss(self):
        self.optimizer = optimizers.RMSProp(0.1)

    def build_loss(self, out, penalized):
        loss = tf.reduce_mean(tf.square(out))
        for weights in penalized:
            loss += 0.1 * tf.nn.l2_loss(weights)
        return loss

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def compute_loss(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        out = self.compute_out(scaled, penalized)
        return self.build_loss(out, penalized)

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def train_step(self, x):
        penalized = self.compute_penalized()
        scaled = self.compute_scaled(penalized, x)
        out = self.compute_out(scaled, penalized)
        loss = self.build_loss(out, penalized)
        self.optimizer.minimize(loss)


model = Model()
for step in range(3):
    model.train_step(np.eye(2))
    print(model.compute_loss(np.ones([2, 2])).numpy())
