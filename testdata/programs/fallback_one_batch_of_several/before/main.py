"""A loop takes several batches, and each run needs one of them."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
rows = tf.data.Dataset.range(9).make_one_shot_iterator()
halves = [tf.to_float(rows.get_next()) / 2 for _ in range(2)]

with tf.Session() as sess:
    print(sess.run(halves[0]), sess.run(halves[1]), sess.run(halves[0]))
