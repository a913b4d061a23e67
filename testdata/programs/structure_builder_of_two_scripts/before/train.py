import numpy as np
import tensorflow as tf

from network import build

inputs = tf.placeholder(tf.float32, [3, None, 1])
targets = tf.placeholder(tf.float32, [3, None, 1])
points = build(inputs, targets)
saver = tf.train.Saver()
series = np.random.RandomState(0).rand(3, 6, 1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        loss, _ = sess.run([points["loss"], points["train"]], {inputs: series[:, :-1], targets: series[:, 1:]})
        print(loss)
    saver.save(sess, "./model")
