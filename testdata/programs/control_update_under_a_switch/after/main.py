import numpy as np
import tensorflow as tf

from tf_support import averages, branching, calls, layers, optimizers, updates
from tf_support.weight_store import store


def normalized(inputs, training):
    mean, variance = tf.nn.moments(inputs, [0])
    ema = averages.ExponentialMovingAverage(decay=0.5)
    keep_track = branching.update_if(training, lambda: ema.apply([mean, variance]), lambda: [])

    def of_the_batch():
        updates.apply_updates([keep_track])
        return tf.identity(mean), tf.identity(variance)

    center, spread = tf.cond(training, of_the_batch, lambda: (ema.average(mean), ema.average(variance)))
    return (inputs - center) * tf.math.rsqrt(spread + 0.1)


def spectrally_normalized(weight):
    u = store.get("u", [1, 1], initializer=tf.ones_initializer(), trainable=False)
    v = tf.stop_gradient(tf.nn.l2_normalize(tf.matmul(u, weight, transpose_b=True)))
    new_u = 0.5 * tf.matmul(v, weight)
    u.assign(new_u)
    return weight / tf.norm(new_u)


rng = np.random.RandomState(0)
x_spec = tf.TensorSpec([None, 3], tf.float32)
is_training_spec = tf.TensorSpec([], tf.bool)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def apply_output(x, is_training):
    hidden = normalized(layers.dense(x, 4), is_training)
    return tf.matmul(hidden, spectrally_normalized(store.get("w", [4, 1])))


@calls.step(x_spec, is_training_spec)
def loss(x, is_training):
    output = apply_output(x, is_training)
    return tf.reduce_mean(tf.square(output - 1))


@calls.step(x_spec, is_training_spec)
def train_step(x, is_training):
    output = apply_output(x, is_training)
    loss = tf.reduce_mean(tf.square(output - 1))
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

for step in range(4):
    batch = rng.rand(6, 3)
    train_step(batch, is_training=True)
    print(loss(batch, is_training=False).numpy())
