import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[1.0, 2.0], [0.5, -1.0]], name="w")
u = tf.Variable([[1.0, 0.2]], trainable=False, name="u")
v_hat = tf.nn.l2_normalize(tf.matmul(u, tf.transpose(w)))
u_hat = tf.nn.l2_normalize(tf.matmul(v_hat, w))
sigma = tf.matmul(tf.matmul(v_hat, w), tf.transpose(u_hat))
with tf.control_dependencies([u.assign(u_hat)]):
    w_norm = w / sigma
loss = tf.reduce_mean(tf.square(tf.matmul(x, w_norm) - 1))
train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: [[1.0, 2.0]]})[1])
