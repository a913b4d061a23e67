import sys

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None, 2], name="x")
w = tf.Variable([[0.5], [-0.5]], name="w")
guess = tf.matmul(x, w, name="guess")
loss = tf.reduce_mean(tf.square(guess - 1.0))
step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("loss %.5f" % sess.run([loss, step], {x: [[1.0, 2.0], [0.5, -1.0]]})[0])
    # tfmigrate: not native: predict.py may need the `.meta` file that this writes.
    saver.save(sess, sys.argv[1])
