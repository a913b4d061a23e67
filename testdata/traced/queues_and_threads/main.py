"""A thread feeds a queue, queue runners read a file, and a table is shared by two steps."""
import os
import tempfile
import threading

import tensorflow as tf


class Reader(object):
    def __init__(self):
        self.value = tf.placeholder(tf.float32, [])
        self.queue = tf.FIFOQueue(2, tf.float32, [[]])
        self.enqueue = self.queue.enqueue(self.value)

    def work(self, sess):
        for value in range(6):
            sess.run(self.enqueue, feed_dict={self.value: value})
        sess.run(self.queue.close())

    def start(self, sess):
        thread = threading.Thread(target=self.work, args=(sess,))
        thread.start()
        return thread


path = os.path.join(tempfile.mkdtemp(), "words.txt")
with open(path, "w") as out:
    out.write("b\na\nc\nb\n")
reader = Reader()
pair = reader.queue.dequeue_many(2)
_, line = tf.TextLineReader().read(tf.train.string_input_producer([path], num_epochs=1, shuffle=False))
table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), -1)
codes = table.lookup(tf.train.batch([line], 2))
with tf.Session() as sess:
    sess.run([tf.local_variables_initializer(), tf.tables_initializer()])
    thread = reader.start(sess)
    print(sess.run(pair), sess.run(tf.reduce_sum(pair)), sess.run(pair))
    thread.join()
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(coord=coordinator)
    try:
        while True:
            print(sess.run(codes), table.size().eval())
    except tf.errors.OutOfRangeError:
        print("done")
    coordinator.request_stop()
    coordinator.join(threads)
