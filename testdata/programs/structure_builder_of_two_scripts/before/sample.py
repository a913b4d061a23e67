import tensorflow as tf

from network import build

inputs = tf.placeholder(tf.float32, [1, None, 1])
points = build(inputs, None)
with tf.Session() as sess:
    tf.train.Saver().restore(sess, "./model")
    value, state = sess.run([points["prediction"], points["end"]], {inputs: [[[0.5]]]})
    for step in range(3):
        value, state = sess.run([points["prediction"], points["end"]], {inputs: value, points["start"]: state})
        print(value[0, 0, 0])
