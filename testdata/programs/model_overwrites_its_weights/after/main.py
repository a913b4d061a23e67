"""Only the last turn's variable is in the attribute, and all of them train."""
import tensorflow as tf
import keras
from tf_support import calls


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.scales = []
        for start in (1.0, 2.0):
            self.scale = keras.Variable(start)
            self.scales.append(self.scale)
        self.optimizer = keras.optimizers.SGD(0.01)

    @calls.step(tf.TensorSpec([], tf.float32))
    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.square(x * self.scales[0] * self.scales[1] - 5)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss

    def step(self):
        return self.train_step(x=1.0).numpy()


model = Model()
for _ in range(3):
    print("%.5f" % model.step())
