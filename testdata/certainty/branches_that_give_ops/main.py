"""Dynamic loss scaling: steps whose gradients overflow are skipped."""
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(318)
x = tf.placeholder(tf.float32, [None, 3])
y = tf.placeholder(tf.float32, [None, 1])
loss = tf.losses.mean_squared_error(y, tf.layers.dense(x, 1, kernel_initializer=tf.constant_initializer(.5)))

log2_scale = tf.Variable(8., trainable=False, name='log2_scale')
skipped = tf.Variable(0, trainable=False, name='skipped')
scale = 2. ** log2_scale
opt = tf.train.MomentumOptimizer(.1, .5)
scaled, variables = zip(*opt.compute_gradients(loss * scale))
grads = [g / scale for g in scaled]
fits_in_half = tf.reduce_all([tf.reduce_all(tf.is_finite(tf.cast(g, tf.float16))) for g in scaled])


def good_step():
    return tf.group(opt.apply_gradients(zip(grads, variables)), tf.assign_add(log2_scale, 1.))


def bad_step():
    return tf.group(tf.assign_sub(log2_scale, 2.), tf.assign_add(skipped, 1))


with tf.control_dependencies(grads):
    train_op = tf.cond(fits_in_half, good_step, bad_step)

data = rng.randn(8, 3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(6):
        outlier = 1000 if step == 2 else 1
        sess.run(train_op, {x: data, y: data[:, :1] * outlier})
        print('loss %.4f scale %.0f skipped %d' % tuple(sess.run([loss, scale, skipped], {x: data, y: data[:, :1]})))
