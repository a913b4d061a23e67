import tensorflow as tf

w = tf.Variable(tf.random_normal([2]), name="w")
loss = tf.reduce_sum(tf.square(tf.nn.dropout(w, rate=0.5) - 1))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(1000):
        sess.run(train)
    print(sess.run(w))
