import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store


x_spec = tf.TensorSpec([None, 2], tf.float32)
scale_spec = tf.TensorSpec([], tf.float32)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_loss(x, scale):
    def network(x):
        weights = store.new([[0.5], [0.25]])
        return tf.matmul(x * scale, weights)

    out = network(x)
    return tf.reduce_mean(tf.square(out))


@calls.step(x_spec, scale_spec)
def loss(x, scale):
    return compute_loss(x, scale)


@calls.step(x_spec, scale_spec)
def train_step(x, scale):
    loss = compute_loss(x, scale)
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

for step in range(2):
    train_step([[1, 2]], scale=0.8)
    print(loss([[1, 2]], scale=1.0).numpy())
