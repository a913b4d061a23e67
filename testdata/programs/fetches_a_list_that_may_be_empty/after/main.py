import sys

import tensorflow as tf
import keras

from tf_support import calls, feeds


class Model(keras.layers.Layer):
    def __init__(self, bounded):
        super().__init__()
        self.weight = keras.Variable(0.5)
        self.optimizer = keras.optimizers.SGD(0.1)

        @calls.direct
        @tf.function(autograph=False)
        def limits():
            limits = []
            if bounded:
                limits.append(self.weight.assign(tf.clip_by_value(self.weight, 0.0, 1.1)))

        self.limits = limits

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([], tf.float32)], autograph=False)
    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.square(self.weight * x - 3)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return None, loss

    def fit(self):
        for step in range(4):
            print(feeds.to_numpy(self.train_step(x=1.3))[1])
            self.limits()



Model(sys.argv[1] == "bounded").fit()
