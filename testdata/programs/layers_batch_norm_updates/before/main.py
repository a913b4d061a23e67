"""Moving statistics that change only through UPDATE_OPS."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(10)
x = tf.placeholder(tf.float32, [None, 3])
is_training = tf.placeholder(tf.bool, [])
hidden = tf.layers.dense(x, 4, use_bias=False)
hidden = tf.layers.batch_normalization(hidden, momentum=0.6, training=is_training)
output = tf.layers.dense(tf.tanh(hidden), 1)
loss = tf.reduce_mean(tf.square(output - x[:, :1]))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train_op = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        batch = 2 + random.randn(8, 3)
        sess.run(train_op, {x: batch, is_training: True})
        # This run uses the batch's statistics and must not record them.
        on_batch = sess.run(loss, {x: batch, is_training: True})
        print("%.5f %.5f" % (on_batch, sess.run(loss, {x: batch, is_training: False})))
