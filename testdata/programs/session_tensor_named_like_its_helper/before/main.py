import tensorflow as tf


def scores(x):
    columns = tf.unstack(x, axis=1)
    columns[0] = columns[0] * tf.Variable(0.5)
    columns.append(columns[0] * columns[1])
    return tf.add_n(columns)


def loss(scores, y):
    return tf.reduce_mean(tf.square(scores - y))


if __name__ == "__main__":
    x = tf.placeholder(tf.float32, [None, 2])
    y = tf.placeholder(tf.float32, [None])
    scores = scores(x)
    loss = loss(scores, y)
    train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        sess.run(train, {x: [[1, 2]], y: [0.3]})
        print(loss.eval({x: [[1, 2]], y: [0.3]}, sess))
