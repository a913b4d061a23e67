import numpy as np
import tensorflow as tf

ds = tf.contrib.distributions

x = tf.placeholder(tf.float32, [None, 3])
entries = tf.Variable([1.0, 0.2, -0.3, 1.5, 0.4, 0.8])
mean = tf.Variable([0.1, 0.2, 0.3])
lower = ds.fill_triangular(entries)
upper = ds.fill_triangular(tf.stack([entries, 2 * entries]), upper=True)
q = ds.MultivariateNormalTriL(mean, lower)
p = ds.MultivariateNormalFullCovariance(x, [[2.0, 0.5, 0.0], [0.5, 1.0, 0.1], [0.0, 0.1, 3.0]])
plain = ds.MultivariateNormalDiag(mean * 2, [1.0, 2.0, 0.5])
gaps = [ds.kl_divergence(q, p), ds.kl_divergence(plain, q), ds.kl_divergence(p, plain)]
figures = [q.entropy(), p.entropy(), q.covariance(), p.covariance(), p.stddev(), p.mean(), p.prob(mean), lower, upper]
loss = tf.reduce_mean(gaps[0] - q.log_prob(x))
train = tf.train.AdamOptimizer(0.05).minimize(loss)
draws = p.sample(2, seed=3)

data = {x: np.array([[0.5, -1.0, 2.0], [1.0, 0.0, 0.3]])}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(train, data)
    for value in sess.run(gaps + figures, data):
        print(value.shape, value.ravel().tolist())
    print(sess.run(draws, data).ravel().tolist())
