import tensorflow as tf

moment = tf.Variable([1.0, 2.0, 3.0])
decayed = tf.assign(moment, moment * 0.5)
decayed = tf.scatter_add(decayed, [0], [4.0])
both = tf.scatter_sub(tf.scatter_update(moment, [1], [9.0]), [2], [0.25])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(decayed), sess.run(decayed), sess.run(both))
