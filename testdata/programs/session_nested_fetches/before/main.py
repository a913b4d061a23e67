"""Fetches dictionaries, tuples and nested lists, with a feed that is built beforehand."""
import numpy as np
import tensorflow as tf

samples = tf.placeholder(tf.float32, [None, 2])
centre = tf.Variable([0.5, -0.5])
distances = tf.norm(samples - centre, axis=1)
spread = tf.reduce_mean(distances)
move = tf.train.GradientDescentOptimizer(0.4).minimize(spread)

sess = tf.Session()
sess.run(tf.global_variables_initializer())
feed = {samples: np.random.RandomState(2).randn(6, 2)}
for _ in range(3):
    result = sess.run({"move": move, "spread": spread, "each": distances}, feed)
    print(result["move"], "%.5f" % result["spread"], "%.5f" % result["each"].max())
(mean, [each, position]) = sess.run((spread, [distances, centre]), feed_dict=feed)
print("%.5f" % mean, each.shape, each.dtype, position)
