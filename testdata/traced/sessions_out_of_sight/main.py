"""Sessions under other names, which come back from functions and go to callbacks, beside a class with a `run`."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [])
y = x + tf.train.batch([tf.constant(1.0)], 1)[0]


class Loop(object):
    def run(self, callback, given=None):
        return callback(given)


def setup():
    made = tf.Session()
    return made, 2


def launch():
    return tf.Session()


def drive(thing, what, feed):
    return thing.run(what, feed)


s, count = setup()
tf.train.start_queue_runners(s)
print(s.run(y, {x: count}), launch().run(x * 2, {x: 4}))
print(Loop().run(lambda it: it.run(x + 5, {x: 1}), s))
print(drive(Loop(), str, 7), list(map(drive, [s], [y], [{x: 3}])))
