import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
x = tf.placeholder(tf.float32, [])
w = tf.Variable(1.)
loss = tf.check_numerics(w * 2 + tf.log(x), 'bad')
train = tf.train.GradientDescentOptimizer(.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: -1.})
print(sess.run(w))
