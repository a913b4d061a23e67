"""The comments on a layer's settings belong with its constructor."""
import tensorflow as tf
import keras
from tf_support import calls

x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = keras.layers.Dense(
            units=3,  # kept small
            # activation=tf.nn.relu,
            activation=tf.tanh,
            # shown in TensorBoard
        )


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        # two features
        hidden = model.hidden(x)
        loss = tf.reduce_mean(tf.square(hidden - 0.5))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for _ in range(3):
    print("%.5f" % train_step([[1, 2]]).numpy())
