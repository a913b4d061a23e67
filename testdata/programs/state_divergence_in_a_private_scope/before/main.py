import tensorflow as tf


@tf.distributions.RegisterKL(tf.distributions.Normal, tf.distributions.Laplace)
def _gap(a, b, name=None):
    with tf.name_scope(name, "_gap", [a.loc]):
        return tf.square(a.loc - b.loc)


x = tf.placeholder(tf.float32, [])
guess = tf.distributions.Normal(tf.Variable(2.0) * x, 1.0)
loss = tf.distributions.kl_divergence(guess, tf.distributions.Laplace(0.5, 1.0))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, {x: 1})
    print(sess.run(loss, {x: 1}), tf.trainable_variables()[0].name)
