"""Each epoch lists what to fetch, and hands the list to the model's own `run`."""
import tensorflow as tf
import keras

from tf_support import calls, feeds


class Model(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.x_spec = tf.TensorSpec([None], tf.float32)
        gain = keras.Variable(0.5)
        self.gain = gain
        self.optimizer = keras.optimizers.SGD(0.1)

        def compute_loss(x):
            outputs = gain * x
            loss = tf.reduce_mean(tf.square(outputs - 2))
            return outputs, loss

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def compute_fetches(x):
            outputs, loss = compute_loss(x)
            return [outputs, loss]

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def train_step(x):
            with tf.GradientTape() as tape:
                outputs, loss = compute_loss(x)
            train = self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
            return [train, loss]

        self.compute_fetches = compute_fetches
        self.train_step = train_step

    def run(self, batch, step):
        return feeds.to_numpy(step(batch))


model = Model()
for epoch in range(2):
    for batch in ([1.0, 2.0], [0.5, 1.5]):
        _, loss = model.run(batch, step=model.train_step)
        print(loss)
    outputs, loss = model.run([3.0, 4.0], step=model.compute_fetches)
    print(outputs, loss)
