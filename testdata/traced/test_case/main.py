import unittest

import tensorflow as tf


class DoubleTest(tf.test.TestCase):
    def setUp(self):
        super(DoubleTest, self).setUp()
        self.w = tf.get_variable("w", initializer=2.0)

    def test_cached(self):
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run(tf.assign_add(self.w, 1.0))
        with self.cached_session():
            print(self.w.eval(), len(tf.global_variables()))

    def test_evaluate(self):
        self.evaluate(self.w.initializer)
        self.assertAllClose(self.w * 2, 4.0)
        x = tf.placeholder(tf.float32)
        with self.session() as sess:
            print(sess.run(x + 1, feed_dict={x: 1}), self.evaluate(tf.is_variable_initialized(self.w)))


result = unittest.TestResult()
unittest.defaultTestLoader.loadTestsFromTestCase(DoubleTest).run(result)
print(result.errors, result.failures)
