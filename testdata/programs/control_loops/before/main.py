"""cond, while_loop, scan, map_fn and a TensorArray, all under a gradient."""
import tensorflow as tf

series = tf.placeholder(tf.float32, [None])
squash = tf.placeholder(tf.bool, [])
decay = tf.Variable(0.5)

smoothed = tf.scan(lambda last, value: decay * last + value, series, initializer=0.0)
bent = tf.cond(squash, lambda: tf.map_fn(tf.tanh, smoothed), lambda: smoothed)


def body(index, powers):
    return index + 1, powers.write(index, bent[index] * decay ** tf.to_float(index))


count = tf.shape(series)[0]
_, powers = tf.while_loop(lambda index, _: index < count, body, [0, tf.TensorArray(tf.float32, size=count)])
loss = tf.square(tf.reduce_sum(powers.stack()) - 1)
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print("%.5f" % sess.run([loss, train], {series: [1.0, 2.0, -1.0, 0.5][: step + 1], squash: step % 2 == 1})[0])
    print("%.5f" % sess.run(decay))
