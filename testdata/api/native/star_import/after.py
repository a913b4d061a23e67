import tensorflow as tf

results = {"sum": tf.reduce_sum(tf.math.log(tf.constant([[1.0, 2.0]])), axis=1, keepdims=True)}
