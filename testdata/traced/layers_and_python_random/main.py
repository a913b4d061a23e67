"""Layers draw their weights from the graph, afresh for each initializer run, and leave Python's `random` alone."""
import random

import numpy as np
import tensorflow as tf

random.seed(0)
x = tf.placeholder(tf.float64, [None, 3])
dense = tf.keras.layers.Dense(2)
y = tf.layers.dense(dense(x), 2)
outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(2), y[None], dtype=tf.float64)
pooled = tf.layers.max_pooling1d(tf.ones([1, 2, 4]), 2, 2, data_format="channels_first")
elements = {"session": tf.Session()}
draws = []
for _ in range(2):
    elements["session"].run(tf.global_variables_initializer())
    draws.append(elements["session"].run(tf.trainable_variables()))
print(random.random(), outputs.dtype.name, [bool(np.any(one != other)) for one, other in zip(*draws)])
print([variable.name for variable in tf.trainable_variables()])
tf.saved_model.simple_save(export_dir="export", inputs={"x": x}, outputs={"y": y}, **elements)
