import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
step = tf.train.get_or_create_global_step()
loss = tf.reduce_mean(tf.square(tf.layers.dense(x, 1) - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss, step)
data = np.random.RandomState(44).randn(4, 2)
supervisor = tf.train.Supervisor(logdir="run")
with supervisor.managed_session() as sess:
    for _ in range(2):
        _, value = sess.run([train, loss], {x: data})
        print("%d %.5f" % (sess.run(step), value))
