"""Decodes chosen codes by feeding the encoder's output."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, tracing

x_spec = tf.TensorSpec([None, 4], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.encoder = keras.layers.Dense(2, tf.tanh)
        self.decoder = keras.layers.Dense(4)


model = Model()
optimizer = keras.optimizers.SGD(0.3)


@tf.function(input_signature=[x_spec], autograph=False)
def code(x):
    return model.encoder(x)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    with tf.GradientTape() as tape:
        code = model.encoder(x)
        decoded = model.decoder(code)
        loss = tf.reduce_mean(tf.square(decoded - x))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return None, loss


@tracing.with_inputs([code])
def decoded(code):
    return model.decoder(code)


data = np.random.RandomState(22).randn(8, 4)
for _ in range(3):
    print("%.5f" % feeds.to_numpy(train_step(data))[1])
print(decoded([[1.0, -1.0]]).numpy())
