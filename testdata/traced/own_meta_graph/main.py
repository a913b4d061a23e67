"""Imports the file that it has just written into the same graph, which has a branch and its gradient."""
import tensorflow as tf

training = tf.placeholder(tf.bool, [])
w = tf.Variable(2.0)
loss = tf.cond(training, lambda: tf.square(w * 3), lambda: w * 5)
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, {training: True})
    saver.save(sess, "./model")
    sess.run(train, {training: True})
    saver = tf.train.import_meta_graph("./model.meta")
    saver.restore(sess, "./model")
    print(sess.run(loss, {training: False}))
