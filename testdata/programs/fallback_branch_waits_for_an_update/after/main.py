"""An update from outside a `cond` runs whichever branch is taken."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
go = tf.placeholder(tf.bool, [])
averages = tf.train.ExponentialMovingAverage(0.5)
track = averages.apply([loss])


def fresh():
    # tfmigrate: not native: A branch waits for an update that was made outside it.
    with tf.control_dependencies([track]):
        return tf.identity(loss)


shown = tf.cond(go, fresh, lambda: 0.0)
average = averages.average(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(shown, {x: [1.0, 2.0], go: False})
        print(sess.run(average))
