import numpy as np
import tensorflow as tf

table = tf.contrib.lookup.index_table_from_tensor(["a", "b", "c"], default_value=0)
words = tf.placeholder(tf.string, [None])
queue = tf.FIFOQueue(8, tf.int64, shapes=[[]])
fill = queue.enqueue_many(table.lookup(words))
embedding = tf.get_variable("embedding", [3, 2])
loss = tf.reduce_sum(tf.square(tf.gather(embedding, queue.dequeue_many(2))))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run([tf.global_variables_initializer(), tf.tables_initializer()])
    sess.run(fill, {words: ["c", "b", "c", "unknown"]})
    for _ in range(2):
        print(sess.run([train, loss])[1], sess.run(queue.size()))
