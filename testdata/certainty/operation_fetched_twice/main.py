import numpy as np
import tensorflow as tf

from builder import build_tide_model

build_tide_model(2)
hour, level = tf.get_collection("inputs")
fitted = tf.get_collection("outputs")[0]
loss, = tf.losses.get_losses()
t = np.linspace(0, 6, 12)[:, None]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(5):
        out = sess.run([loss] + tf.get_collection(tf.GraphKeys.TRAIN_OP), {hour: t, level: np.sin(t + 0.4)})
        print("%.4f" % out[0])
    print("%.4f" % float(sess.run(fitted, {hour: [[2.0]]})))
