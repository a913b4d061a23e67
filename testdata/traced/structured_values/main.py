"""Sparse inputs, the state of a cell, fetched gradients, dictionaries and text."""
import collections

import numpy as np
import tensorflow as tf

Pair = collections.namedtuple("Pair", "left right")
table = tf.Variable(np.arange(8.0).reshape(4, 2), dtype=tf.float32)
rows = tf.sparse_placeholder(tf.float32)
product = tf.sparse_tensor_dense_matmul(rows, table)
slices = tf.gradients(tf.gather(table, [1, 3]), table)[0]
state = Pair(tf.zeros([2]), tf.ones([2]))
words = tf.placeholder(tf.string, [None])
width = table.get_shape()[1].value
sizes = [size.value for size in table.shape]
sess = tf.InteractiveSession()
tf.global_variables_initializer().run()
given = ([[0, 1], [1, 2]], [1.0, 2.0], [2, 4])
print(sess.run(product, {rows: given}), product.eval({rows: tf.SparseTensorValue(*given)}), width, sizes)
print(sess.run(slices).indices, sess.run(tf.string_split(words), {words: ["a b", "c"]}).values)
found = sess.run({"sum": state.left + state.right, "state": state}, {state: Pair(np.ones(2), np.arange(2))})
print(found["sum"], found["state"].right, sess.run([]), sess.run(tf.no_op()))
table.load(np.ones((4, 2)), sess)
print(sess.make_callable(tf.reduce_sum(table) + state.left, [state.left])([1, 2]))
try:
    sess.run(state.left, {state.left: [1, 2, 3]})
except ValueError:
    print("wrong shape")
try:
    sess.run(product)
except tf.errors.InvalidArgumentError:
    print("not fed")
sess.close()
tf.reset_default_graph()
print(len(tf.global_variables()))
