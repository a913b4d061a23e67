"""A dataset is built from a placeholder, and started again on other data."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    rows = trace.input(tf.float32, [None, 2])
    iterator = tf.compat.v1.data.Dataset.from_tensor_slices(rows).batch(3).make_initializable_iterator()
    batch = iterator.get_next()
    loss = tf.reduce_mean(tf.square(tf.compat.v1.layers.dense(batch, 1) - 1))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
random = np.random.RandomState(38)
with trace.Weights():
    trace.initialize()
    initializer_step = trace.function([rows], iterator.initializer)
    train_step = trace.function([], [train, loss])
    for count in (6, 4):
        initializer_step(random.randn(count, 2))
        while True:
            try:
                print("%.5f" % train_step.numpy()[1])
            except tf.errors.OutOfRangeError:
                break
