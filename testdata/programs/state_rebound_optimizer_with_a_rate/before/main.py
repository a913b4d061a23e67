"""One name holds two optimizers in turn, and a step computes the rate of each."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
rate = tf.placeholder(tf.float32, [])
w = tf.Variable([1.0, -2.0])
loss = tf.reduce_sum(tf.square(tf.layers.dense(tf.stack([w * x]), 1) - 1))
step = tf.Variable(0, trainable=False)
optimizer = tf.train.GradientDescentOptimizer(tf.train.exponential_decay(0.05, step, 2, 0.5))
slow = optimizer.minimize(loss, global_step=step)
optimizer = tf.train.MomentumOptimizer(rate, 0.6)
fast = optimizer.minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for turn in range(4):
        fetches = [loss]
        if turn != 1:
            fetches.append(slow)
        print("%.5f" % sess.run(fetches, {x: [0.5, 1.0]})[0])
        sess.run(fast, {x: [0.5, 1.0], rate: 0.02})
    print("%.5f %d" % tuple(sess.run([loss, step], {x: [0.5, 1.0]})))
