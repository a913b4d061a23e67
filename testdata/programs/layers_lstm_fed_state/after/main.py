"""An LSTM whose final state is fed back as the next initial state."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, cells, feeds, losses, rnn

BATCH, STEPS = 2, 3

x_spec = tf.TensorSpec([BATCH, STEPS, 1], tf.float32)
y_spec = tf.TensorSpec([BATCH, STEPS, 1], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.cell = cells.BasicLSTMCell(5)
        self.loss_dense = keras.layers.Dense(1)


model = Model()
initial_state = model.cell.zero_state(BATCH, tf.float32)
optimizer = keras.optimizers.Adam(0.05, epsilon=1e-8)


@calls.step(x_spec, y_spec, feeds.spec_of(initial_state))
def train_step(x, y, initial_state=initial_state):
    with tf.GradientTape() as tape:
        outputs, final_state = rnn.dynamic_rnn(model.cell, x, initial_state=initial_state)
        loss = losses.mean_squared_error(y, model.loss_dense(outputs))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss, final_state


state = feeds.to_numpy(initial_state)
for window in range(4):
    times = window * STEPS + np.arange(BATCH * STEPS).reshape(BATCH, STEPS, 1)
    feed = {"x": np.sin(times), "y": np.cos(times), "initial_state": state}
    value, state = feeds.to_numpy(train_step(**feed))
    print("%.5f %.5f %.5f" % (value, state.c.sum(), state.h.sum()))
