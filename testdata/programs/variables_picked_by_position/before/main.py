import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
hidden = tf.layers.dense(x, 2, tf.tanh, use_bias=False)
mixer = tf.Variable([[1.0, 0.5], [-0.5, 2.0]])
loss = tf.reduce_mean(tf.square(tf.matmul(hidden, mixer) - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=tf.trainable_variables()[:1])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([train, loss], {x: np.eye(2)})[1])
