import numpy as np
import tensorflow as tf

from tf_support.contrib import distributions as ds

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 3])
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
    train = tf.compat.v1.train.AdamOptimizer(0.05).minimize(loss)
    draws = p.sample(2, seed=3)

data = {x: np.array([[0.5, -1.0, 2.0], [1.0, 0.0, 0.3]])}
with trace.Weights():
    trace.initialize()
    train_step = trace.function(dict, train)
    for _ in range(2):
        train_step(data)
    for value in trace.function(dict, gaps + figures).numpy(data):
        print(value.shape, value.ravel().tolist())
    draws_step = trace.function(dict, draws)
    print(draws_step.numpy(data).ravel().tolist())
