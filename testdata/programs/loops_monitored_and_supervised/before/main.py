"""A monitored Session stops at a step, and a Supervisor resumes from its checkpoint."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
step = tf.train.get_or_create_global_step()
loss = tf.reduce_mean(tf.square(tf.layers.dense(x, 1) - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss, step)
data = np.random.RandomState(44).randn(4, 2)
with tf.train.MonitoredTrainingSession(checkpoint_dir="run", hooks=[tf.train.StopAtStepHook(3)]) as sess:
    while not sess.should_stop():
        _, value = sess.run([train, loss], {x: data})
        print("%.5f" % value)
