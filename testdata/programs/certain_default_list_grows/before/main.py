import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
def mlp(h, sizes=[3]):
    sizes.append(1)
    for s in sizes:
        h = tf.layers.dense(h, s)
    return h
x = tf.placeholder(tf.float32, [None, 2])
loss = tf.reduce_mean(mlp(x) ** 2)
train = tf.train.GradientDescentOptimizer(.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: X})
print(sess.run(loss, {x: X}))
