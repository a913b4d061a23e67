import glob
import tempfile
import numpy as np
import tensorflow as tf

logdir = tempfile.mkdtemp()
rng = np.random.RandomState(48)


def variable_summaries(var):
    with tf.name_scope('summaries'):
        mean = tf.reduce_mean(var)
        tf.summary.scalar('mean', mean)
        tf.summary.scalar('stddev', tf.sqrt(tf.reduce_mean(tf.square(var - mean))))

with tf.name_scope('input'):
    x = tf.placeholder(tf.float32, [None, 3], name='x-input')

with tf.name_scope('layer1'):
    W = tf.Variable(rng.randn(3, 3).astype('f'))
    variable_summaries(W)

loss = tf.reduce_mean(tf.square(tf.matmul(x, W) - x))
tf.summary.scalar('loss', loss)
op = tf.train.GradientDescentOptimizer(.3).minimize(loss)
merged = tf.summary.merge_all()
with tf.Session() as sess, tf.summary.FileWriter(logdir) as writer:
    sess.run(tf.global_variables_initializer())
    for i in range(3):
        batch = {x: rng.randn(6, 3)}
        sess.run(op, batch)
        writer.add_summary(sess.run(merged, batch), i)
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag='trace', simple_value=W.eval().trace())]), 3)

for event in tf.train.summary_iterator(glob.glob(logdir + '/events*')[0]):
    for v in event.summary.value:
        print(event.step, v.tag, '%.4f' % v.simple_value)
