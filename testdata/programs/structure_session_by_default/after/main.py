import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, ops


class Ranker(keras.layers.Layer):
    def __init__(self, loss="hinge"):
        super().__init__()
        self.x_spec = tf.TensorSpec([None, 2], tf.float32)
        self.score = keras.layers.Dense(1)
        self.optimizer = keras.optimizers.SGD(0.1)

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def train_step(x):
            with tf.GradientTape() as tape:
                score = self.score(x)
                if loss == "hinge":
                    loss_tensor = tf.reduce_mean(tf.maximum(0.0, 1 - score))
                else:
                    loss_tensor = tf.reduce_mean(tf.nn.softplus(-score))
            self.optimizer.apply(tape.gradient(loss_tensor, self.trainable_variables), self.trainable_variables)
            return None, loss_tensor

        self.train_step = train_step

    def fit(self, data):
        return feeds.to_numpy(self.train_step(data))[1]

    def stale(self, data):
        return ops.never_set("accuracy")


ranker = Ranker("log")
for _ in range(3):
    print(ranker.fit(np.eye(2)))
