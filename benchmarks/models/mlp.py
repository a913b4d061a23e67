import numpy as np
import tensorflow as tf

features = np.random.rand(128, 784).astype(np.float32)

x = tf.placeholder(tf.float32, [None, 784])
y = tf.placeholder(tf.int64, [None])
first = tf.layers.dense(x, 256, tf.nn.relu)
second = tf.layers.dense(first, 256, tf.nn.relu)
loss = tf.losses.sparse_softmax_cross_entropy(y, tf.layers.dense(second, 10))
train = tf.train.AdamOptimizer(1e-4).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        _, value = sess.run([train, loss], {x: features, y: np.random.randint(10, size=128)})
        print(value)
