import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
w = tf.Variable(2.0)
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(tf.square(w * x)))
saver = tf.train.Saver()
unsaved = tf.Variable(7.5)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, {x: [1, 2]})
    path = saver.save(sess, "./model")
    print(sorted(name for name, _ in tf.train.list_variables(path) if name.startswith("Variable")), sess.run(w * unsaved))
