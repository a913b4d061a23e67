"""Reads collections before they are complete, and resets a scope together with its optimizer's state."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
training = tf.placeholder_with_default(False, [])
start = tf.constant_initializer(0.3)
with tf.variable_scope("model"):
    hidden = tf.layers.batch_normalization(x, training=training, momentum=0.5, name="first")
    early_updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    hidden = tf.layers.batch_normalization(hidden * 2 + 1, training=training, momentum=0.5, name="second")
    loss = tf.reduce_mean((tf.layers.dense(hidden, 1, kernel_initializer=start, name="out") - 1) ** 2)
    with tf.control_dependencies(early_updates):
        train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss)
reset = tf.variables_initializer(tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, "model"))

rows = [[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        for _ in range(2):
            sess.run(train, {x: rows, training: True})
        print(sess.run(loss, {x: rows}))
        sess.run(reset)
