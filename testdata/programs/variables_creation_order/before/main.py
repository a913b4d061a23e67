"""Picks a variable by its place in the order of creation, where layers and plain variables alternate."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
hidden = tf.layers.dense(x, 3, tf.tanh, use_bias=False)
readout = tf.Variable([[0.5], [-0.5], [1.0]])
loss = tf.reduce_mean(tf.square(tf.matmul(hidden, readout) - 1))
train_first = tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=tf.trainable_variables()[:1])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train_first], {x: [[1.0, 2.0]]})[0])
print([variable.name for variable in tf.trainable_variables()])
