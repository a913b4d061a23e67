import functools

import tensorflow as tf

import util


class SignDescent(tf.train.Optimizer):
    def __init__(self):
        super(SignDescent, self).__init__(False, "Sign")

    def _apply_dense(self, grad, var):
        return tf.assign_sub(var, 0.25 * tf.sign(grad))


def show(label, sess=None):
    sess = sess or util.get_session()
    print(label, sess.run(tf.trainable_variables()))


sess = util.get_session()
report = functools.partial(show, sess=sess)
for name in ["a", "b"]:
    x, scale = tf.placeholder(tf.float32, []), tf.placeholder_with_default(1.0, [])
    loss = tf.square(tf.get_variable(name, initializer=1.0) * x * scale - 4)
    train = util.Function([x], [loss], [SignDescent().minimize(loss)])
    util.initialize()
    print(train(2), train(2, feed_dict={scale: 3}))
    report(name)
