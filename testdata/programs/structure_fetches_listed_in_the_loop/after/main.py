"""Each epoch lists what to fetch, and hands the list to the model's own `run`."""
import tensorflow as tf
import keras

from tf_support import calls, feeds


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(0.5)
        self.optimizer = keras.optimizers.SGD(0.1)

    def call(self, x):
        outputs = self.gain * x
        loss = tf.reduce_mean(tf.square(outputs - 2))
        return outputs, loss

    @calls.step(tf.TensorSpec([None], tf.float32))
    def compute_fetches(self, x):
        outputs, loss = self(x)
        return [outputs, loss]

    @calls.step(tf.TensorSpec([None], tf.float32))
    def train_step(self, x):
        with tf.GradientTape() as tape:
            outputs, loss = self(x)
        train = self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return [train, loss]

    def run(self, batch, step):
        return feeds.to_numpy(step(batch))


model = Model()
for epoch in range(2):
    for batch in ([1.0, 2.0], [0.5, 1.5]):
        _, loss = model.run(batch, step=model.train_step)
        print(loss)
    outputs, loss = model.run([3.0, 4.0], step=model.compute_fetches)
    print(outputs, loss)
