import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
rate = tf.placeholder(tf.float32, [])
w = tf.Variable([[1.0, 2.0], [-1.0, 0.5]])
target = tf.Variable(tf.zeros([2, 2]))
loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
optimizer = tf.train.MomentumOptimizer(rate, 0.5)
warm_up = optimizer.minimize(loss, var_list=[w])
optimizer = tf.train.MomentumOptimizer(rate, 0.9)
finish = optimizer.minimize(loss, var_list=[w])
adam = tf.train.AdamOptimizer(0.1)
train = adam.minimize(loss, var_list=[w])
forget = tf.variables_initializer(adam.variables())
restart = tf.variables_initializer([w])
clip_first_row = tf.assign(w[0], tf.clip_by_value(w[0], 0.0, 0.7))
copies = []
for source, copy in [(w, target)]:
    copies.append(copy.assign(0.5 * source + 0.5 * copy))
data = np.array([[1.0, 0.5], [-0.5, 0.75]])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for turn in range(3):
        for _ in range(2):
            sess.run(warm_up, {x: data, rate: 0.1})
            sess.run(finish, {x: data, rate: 0.05})
            sess.run(train, {x: data})
        sess.run(clip_first_row)
        for op in copies:
            sess.run(op)
        print(sess.run(loss, {x: data}), sess.run(target).sum())
        sess.run(forget)
        if turn:
            sess.run(restart)
