import tensorflow as tf

code = tf.placeholder(tf.float32, [None, 2])
weights = {"out": tf.Variable([[0.3], [0.7]])}


def decode(values, own=weights):
    return tf.tanh(tf.matmul(values, own["out"]))


train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(decode(code)), var_list=weights.values())
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(2):
        sess.run(train, {code: [[1, 2]]})
        print(sess.run(decode(code), {code: [[2, 1]]}))
    print(sess.run(decode(code), {code: [[1, 1]]}))
