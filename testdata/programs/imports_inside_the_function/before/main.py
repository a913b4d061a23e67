"""Imports TensorFlow late, as a worker process does."""


def work(steps):
    import tensorflow as tf

    x = tf.placeholder(tf.float32, [None])
    slope = tf.Variable(tf.log(3.0))
    loss = tf.reduce_mean(tf.square(slope * x - 1))
    train_op = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(steps):
            print(sess.run([loss, train_op], {x: [1.0, 2.0]})[0])


if __name__ == "__main__":
    work(3)
