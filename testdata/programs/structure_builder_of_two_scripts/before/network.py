import tensorflow as tf


def build(inputs, targets):
    points = {}
    cell = tf.nn.rnn_cell.BasicLSTMCell(4)
    if targets is not None:
        start = cell.zero_state(3, tf.float32)
    else:
        start = cell.zero_state(1, tf.float32)
    outputs, end = tf.nn.dynamic_rnn(cell, inputs, initial_state=start)
    prediction = tf.layers.dense(outputs, 1)
    if targets is not None:
        loss = tf.reduce_mean(tf.square(prediction - targets))
        points["loss"] = loss
        points["train"] = tf.train.AdamOptimizer(0.1).minimize(loss)
    else:
        points["start"] = start
        points["end"] = end
        points["prediction"] = prediction
    return points
