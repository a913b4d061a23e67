import tensorflow as tf

from tf_support import calls, cells, feeds, layers, optimizers, rnn
from tf_support.weight_store import store


def build(inputs, targets):
    train_step = None
    cell = cells.BasicLSTMCell(4)
    if targets is not None:
        start = cell.zero_state(3, tf.float32)
    else:
        start = cell.zero_state(1, tf.float32)

    @store.repeatable
    def compute_prediction(inputs, start):
        outputs, end = rnn.dynamic_rnn(cell, inputs, initial_state=start)
        prediction = layers.dense(outputs, 1)
        return end, prediction

    if targets is not None:
        optimizer = store.add_optimizer(optimizers.Adam(0.1))

        @calls.step(inputs, targets, feeds.spec_of(start))
        def train_step(inputs, targets, start=start):
            points = {}
            end, prediction = compute_prediction(inputs, start)
            loss = tf.reduce_mean(tf.square(prediction - targets))
            points["loss"] = loss
            points["train"] = optimizer.minimize(loss)
            return loss

        train_step.get_concrete_function()  # traced now, before what it reads can change

    @calls.step(inputs, feeds.spec_of(start))
    def prediction_and_end(inputs, start=start):
        end, prediction = compute_prediction(inputs, start)
        return prediction, end

    prediction_and_end.get_concrete_function()  # creates the weights

    return prediction_and_end, train_step
