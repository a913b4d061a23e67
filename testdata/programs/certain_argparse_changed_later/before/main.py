import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import argparse
p = argparse.ArgumentParser()
p.add_argument('--reg', type=float, default=.1)
args = p.parse_args()
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable(tf.ones([2, 1]))
loss = tf.reduce_mean(tf.matmul(x, w) ** 2) + args.reg * tf.nn.l2_loss(w)
train = tf.train.GradientDescentOptimizer(.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for e in range(2):
    sess.run(train, {x: X})
    vars(args)['reg'] = 5.
print(sess.run(loss, {x: X}))
