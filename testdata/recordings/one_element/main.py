import tensorflow as tf

import show

w = tf.Variable([1.5])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    vars(show)["line"](sess.run(w * 2))
