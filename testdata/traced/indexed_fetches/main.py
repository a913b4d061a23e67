import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
grid = tf.Variable([[1.0, 2.0], [3.0, 4.5]])
product = tf.matmul(x, grid)
members = [product, grid]
sess = tf.Session()
sess.run(tf.global_variables_initializer())


def rows():
    return np.array([[1.0, 0.5], [0.25, 2.0]])


print("%.4f" % sess.run(grid[1, 1]))


def more_rows():
    return rows() * 2


print("%.4f" % sess.run(product[0], {x: more_rows()}).sum())
print("%.4f" % sess.run(members[0], {x: rows()}).sum())
print("%.4f" % grid[0][1].eval(session=sess))
