import numpy as np
import tensorflow as tf

points = np.random.rand(1000, 2).astype(np.float32)

x = tf.placeholder(tf.float32, [None, 1])
t = tf.placeholder(tf.float32, [None, 1])
hidden = tf.concat([x, t], 1)
for _ in range(4):
    hidden = tf.layers.dense(hidden, 20, tf.tanh)
u = tf.layers.dense(hidden, 1)
u_x = tf.gradients(u, x)[0]
# The heat equation.
residual = tf.gradients(u, t)[0] - 0.1 * tf.gradients(u_x, x)[0]
loss = tf.reduce_mean(tf.square(residual)) + tf.reduce_mean(tf.square(u - tf.sin(3 * x)))
train = tf.train.AdamOptimizer(1e-3).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        _, value = sess.run([train, loss], {x: points[:, :1], t: points[:, 1:]})
        print(value)
