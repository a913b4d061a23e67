"""Tags short texts from their mean embedding, in double precision."""
import numpy as np
import tensorflow as tf

words = tf.placeholder(tf.int32, [None, 4])
labels = tf.placeholder(tf.int32, [None])
table = tf.Variable(tf.random_uniform([9, 4], -0.5, 0.5, tf.float64), name="table")
gate = tf.Variable(tf.random_normal([4, 4], stddev=0.3, dtype=tf.float64), name="gate")
weights = tf.Variable(tf.random_normal([4, 4], stddev=0.3, dtype=tf.float64), name="weights")
text = tf.reduce_mean(tf.nn.embedding_lookup(table, words), axis=1)
hidden = tf.nn.dropout(text * tf.sigmoid(tf.matmul(text, gate)), 0.8)
logits = tf.matmul(hidden, weights)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)

data = np.load("data.npz")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(6):
        rows = slice(8 * step, 8 * step + 8)
        value, _ = sess.run([loss, train], {words: data["words"][rows], labels: data["labels"][rows]})
        print("%.2f" % value)
