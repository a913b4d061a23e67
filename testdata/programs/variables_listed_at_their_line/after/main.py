"""Reads collections before they are complete, and resets a scope together with its optimizer's state."""
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    training = trace.optional_input(False, [])
    start = tf.compat.v1.constant_initializer(0.3)
    with tf.compat.v1.variable_scope("model"):
        hidden = tf.compat.v1.layers.batch_normalization(x, training=training, momentum=0.5, name="first")
        early_updates = tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.UPDATE_OPS)
        hidden = tf.compat.v1.layers.batch_normalization(hidden * 2 + 1, training=training, momentum=0.5, name="second")
        loss = tf.reduce_mean((tf.compat.v1.layers.dense(hidden, 1, kernel_initializer=start, name="out") - 1) ** 2)
        with tf.control_dependencies(early_updates):
            train = tf.compat.v1.train.MomentumOptimizer(0.1, 0.9).minimize(loss)
    reset = tf.compat.v1.variables_initializer(tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.GLOBAL_VARIABLES, "model"))

rows = [[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]]
with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, training], train)
    loss_step = trace.function([x], loss)
    for _ in range(2):
        for _ in range(2):
            train_step(rows, True)
        print(loss_step.numpy(rows))
        trace.evaluate(reset)
