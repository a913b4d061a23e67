import numpy as np
import tensorflow as tf

from tf_support import calls, distributions, feeds, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 3], tf.float32)
entries = store.new([1.0, 0.2, -0.3, 1.5, 0.4, 0.8])
mean = store.new([0.1, 0.2, 0.3])
optimizer = optimizers.Adam(0.05)


def compute_gaps(q, p):
    plain = distributions.MultivariateNormalDiag(mean * 2, [1.0, 2.0, 0.5])
    return [distributions.kl_divergence(q, p), distributions.kl_divergence(plain, q), distributions.kl_divergence(p, plain)]


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def evaluate(x):
    lower = distributions.fill_triangular(entries)
    upper = distributions.fill_triangular(tf.stack([entries, 2 * entries]), upper=True)
    q = distributions.MultivariateNormalTriL(mean, lower)
    p = distributions.MultivariateNormalFullCovariance(x, [[2.0, 0.5, 0.0], [0.5, 1.0, 0.1], [0.0, 0.1, 3.0]])
    gaps = compute_gaps(q, p)
    figures = [q.entropy(), p.entropy(), q.covariance(), p.covariance(), p.stddev(), p.mean(), p.prob(mean), lower, upper]
    return gaps + figures


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    lower = distributions.fill_triangular(entries)
    q = distributions.MultivariateNormalTriL(mean, lower)
    p = distributions.MultivariateNormalFullCovariance(x, [[2.0, 0.5, 0.0], [0.5, 1.0, 0.1], [0.0, 0.1, 3.0]])
    gaps = compute_gaps(q, p)
    loss = tf.reduce_mean(gaps[0] - q.log_prob(x))
    optimizer.minimize(loss)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def draws(x):
    p = distributions.MultivariateNormalFullCovariance(x, [[2.0, 0.5, 0.0], [0.5, 1.0, 0.1], [0.0, 0.1, 3.0]])
    return p.sample(2, seed=3)


data = {"x": np.array([[0.5, -1.0, 2.0], [1.0, 0.0, 0.3]])}
for _ in range(2):
    train_step(**data)
for value in feeds.to_numpy(evaluate(**data)):
    print(value.shape, value.ravel().tolist())
print(draws(**data).numpy().ravel().tolist())
