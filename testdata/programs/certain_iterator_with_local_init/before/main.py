import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
it = tf.data.Dataset.range(4).make_initializable_iterator()
v = tf.cast(it.get_next(), tf.float32)
_, up = tf.metrics.mean(v)
with tf.Session() as sess:
    for e in range(2):
        sess.run([it.initializer, tf.local_variables_initializer()])
        print([sess.run(up) for _ in range(2 + e)][-1])
