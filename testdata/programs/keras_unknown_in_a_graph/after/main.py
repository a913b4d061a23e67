"""A Keras cell under a driver of TensorFlow 1, which Keras 3 cannot run."""

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_keras()

with trace.recording():
    x = trace.input(tf.float32, [None, 3, 2])
    cell = tf.compat.v1.keras.layers.LSTMCell(2, kernel_initializer="ones", recurrent_initializer="ones")
    outputs, _ = tf.compat.v1.nn.dynamic_rnn(cell, x, dtype=tf.float32)
with trace.Weights():
    trace.initialize()
    outputs_step = trace.function([x], outputs)
    print("%.4f" % outputs_step.numpy(np.ones([1, 3, 2])).sum())
