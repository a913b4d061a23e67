import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
hidden = tf.layers.dense(x, 3, tf.tanh, name="body")
frozen = set(tf.trainable_variables())
loss = tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1, name="head") - 1))
head = [v for v in tf.trainable_variables() if v not in frozen]
scale = {v: 2.0 for v in head}
optimizer = tf.train.GradientDescentOptimizer(0.1)
train = optimizer.apply_gradients([(g * scale[v], v) for g, v in optimizer.compute_gradients(loss, head)])
if loss == 0:
    print("never")

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(len(set(tf.trainable_variables()) - frozen))
    for _ in range(3):
        print(sess.run([train, loss], {x: np.eye(2)})[1])
