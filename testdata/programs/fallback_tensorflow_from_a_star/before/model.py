import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
total = tf.reduce_sum(x * 1.5)
