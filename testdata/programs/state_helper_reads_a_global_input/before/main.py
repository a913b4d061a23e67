import tensorflow as tf


def network(x):
    weights = tf.Variable([[0.5], [0.25]])
    return tf.matmul(x * scale, weights)


x = tf.placeholder(tf.float32, [None, 2])
scale = tf.placeholder(tf.float32)
out = network(x)
loss = tf.reduce_mean(tf.square(out))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(2):
        sess.run(train, {x: [[1, 2]], scale: 0.8})
        print(loss.eval({x: [[1, 2]], scale: 1.0}))
