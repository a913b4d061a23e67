"""A small convolutional classifier made of tf.layers."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(9)
pixels = random.rand(8, 36)
digits = random.randint(3, size=8)

x = tf.placeholder(tf.float32, [None, 36])
y = tf.placeholder(tf.int32, [None])
training = tf.placeholder(tf.bool)

image = tf.reshape(x, [-1, 6, 6, 1])
conv = tf.layers.conv2d(image, 4, 3, padding="same", activation=tf.nn.relu)
pool = tf.layers.max_pooling2d(conv, 2, 2)
flat = tf.layers.dropout(tf.layers.flatten(pool), rate=0.25, training=training)
logits = tf.layers.dense(flat, 3, kernel_initializer=tf.contrib.layers.xavier_initializer())
loss = tf.losses.sparse_softmax_cross_entropy(labels=y, logits=logits)
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print("%.5f" % sess.run([train_op, loss], {x: pixels, y: digits, training: True})[1])
    print(sess.run(logits, {x: pixels[:1], training: False}))
