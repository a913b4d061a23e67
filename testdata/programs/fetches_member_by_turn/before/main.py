import numpy as np
import tensorflow as tf

image = tf.placeholder(tf.float32, [None, 3])
net, current = {}, image
for name in ("low", "middle", "high"):
    current = net[name] = tf.layers.dense(current, 3, tf.tanh)
total = tf.reduce_sum(current)
data = np.arange(6).reshape(2, 3) / 5

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for layer in ("high", "low"):
        print(layer, net[layer].eval(feed_dict={image: data}).sum())
    for layer in sorted(["middle", "low"]):
        value, features = sess.run([total, net[layer]], {image: data})
        print(value, features.max())
