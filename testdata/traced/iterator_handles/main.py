"""One pipeline that is fed the handle of either iterator."""
import tensorflow as tf

train = tf.data.Dataset.range(100).map(lambda i: i * 2).make_one_shot_iterator()
test = tf.data.Dataset.range(3).make_initializable_iterator()
handle = tf.placeholder(tf.string, [])
item = tf.data.Iterator.from_string_handle(handle, tf.int64, []).get_next()
generated = tf.data.Dataset.from_generator(lambda: iter([5, 6]), tf.int32).make_one_shot_iterator().get_next()
doubled = tf.py_func(lambda value: value * 2, [item], tf.int64)
sess = tf.Session()
of_train, of_test = sess.run([train.string_handle(), test.string_handle()])
for _ in range(2):
    sess.run(test.initializer)
    print(sess.run(item, {handle: of_train}), sess.run(doubled, {handle: of_train}), sess.run(item, {handle: of_test}))
    print(sess.run(generated))
