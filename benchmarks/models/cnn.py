import numpy as np
import tensorflow as tf

images = np.random.rand(32, 28, 28, 1).astype(np.float32)

x = tf.placeholder(tf.float32, [None, 28, 28, 1])
y = tf.placeholder(tf.int64, [None])
first = tf.layers.max_pooling2d(tf.layers.conv2d(x, 16, 5, padding="same", activation=tf.nn.relu), 2, 2)
second = tf.layers.max_pooling2d(tf.layers.conv2d(first, 32, 5, padding="same", activation=tf.nn.relu), 2, 2)
loss = tf.losses.sparse_softmax_cross_entropy(y, tf.layers.dense(tf.layers.flatten(second), 10))
train = tf.train.MomentumOptimizer(0.001, 0.9).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        _, value = sess.run([train, loss], {x: images, y: np.random.randint(10, size=32)})
        print(value)
