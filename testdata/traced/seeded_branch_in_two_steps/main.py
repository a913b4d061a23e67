import tensorflow as tf

training = tf.placeholder(tf.bool, [])
dropped = tf.layers.dropout(tf.range(8.0), 0.5, seed=3, training=training)
total, top = tf.reduce_sum(dropped), tf.reduce_sum(tf.square(dropped))
with tf.Session() as sess:
    for _ in range(2):
        print(sess.run(total, {training: True}), sess.run(top, {training: True}))
