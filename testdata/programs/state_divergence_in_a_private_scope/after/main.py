import tensorflow as tf

from tf_support import calls, distributions, optimizers
from tf_support.weight_store import store


@distributions.RegisterKL(distributions.Normal, distributions.Laplace)
def _gap(a, b, name=None):
    with store.name_scope(name, "_gap", [a.loc]):
        return tf.square(a.loc - b.loc)


x_spec = tf.TensorSpec([], tf.float32)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_loss(x):
    guess = distributions.Normal(store.new(2.0) * x, 1.0)
    return distributions.kl_divergence(guess, distributions.Laplace(0.5, 1.0))


@calls.step(x_spec)
def loss(x):
    return compute_loss(x)


@calls.step(x_spec)
def train_step(x):
    loss = compute_loss(x)
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

train_step(x=1)
print(loss(x=1).numpy(), store.trainable()[0].name)
