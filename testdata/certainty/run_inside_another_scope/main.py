import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
w = tf.get_variable("w", initializer=[1.0, 2.0])
with tf.variable_scope("head"):
    v = tf.get_variable("v", initializer=[3.0, 1.0])
hidden = tf.layers.dense((x * w * v)[None], 1, kernel_initializer=tf.ones_initializer())
loss = tf.reduce_sum(tf.square(hidden))
train = tf.train.GradientDescentOptimizer(0.001).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: np.ones(2)})
with tf.variable_scope("probe"):
    b = tf.get_variable("b", initializer=0.5)
    shifted = loss + b
    sess.run(b.initializer)
    print("%.4f" % sess.run(shifted, {x: np.ones(2)}))
