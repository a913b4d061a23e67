"""Classifies small images, with batch norm and dropout."""
import numpy as np
import tensorflow as tf

data = np.load("data.npz")

images = tf.placeholder(tf.float32, [None, 6, 6, 1])
labels = tf.placeholder(tf.int32, [None])
training = tf.placeholder(tf.bool, [])

maps = tf.layers.conv2d(images, 3, 3, activation=tf.tanh, name="conv")
hidden = tf.layers.dense(tf.reshape(maps, [-1, 48]), 8, use_bias=False, name="hidden")
hidden = tf.layers.batch_normalization(hidden, momentum=0.9, epsilon=1e-3, training=training, name="norm")
hidden = tf.layers.dropout(tf.nn.relu(hidden), 0.25, training=training)
logits = tf.layers.dense(hidden, 4, name="logits")
chances = tf.nn.softmax(logits, axis=1)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train = tf.train.AdamOptimizer(0.01, epsilon=1e-4).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(6):
        rows = slice(8 * step, 8 * step + 8)
        value, _ = sess.run([loss, train], {images: data["images"][rows], labels: data["labels"][rows], training: True})
        print("step %d, loss %.2f" % (step, value))
    print(sess.run(chances, {images: data["images"][:4], training: False}).argmax(1))
