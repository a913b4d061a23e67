"""One name holds two optimizers in turn, and a step computes the rate of each."""
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers, schedules
from tf_support.weight_store import store

x_spec = tf.TensorSpec([2], tf.float32)
rate_spec = tf.TensorSpec([], tf.float32)
w = store.new([1.0, -2.0])


@store.repeatable
def compute_loss(x):
    return tf.reduce_sum(tf.square(layers.dense(tf.stack([w * x]), 1) - 1))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    loss = compute_loss(x)
    return {"loss": loss}


loss.get_concrete_function()  # creates the weights

step = store.new(0, trainable=False)
optimizer = optimizers.Momentum(None, 0.6)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss_and_step(x):
    loss = compute_loss(x)
    return loss, step


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def slow(x):
    loss = compute_loss(x)
    optimizer = store.add_optimizer(optimizers.GradientDescent(schedules.exponential_decay(0.05, step, 2, 0.5)))
    optimizer.minimize(loss, global_step=step)
    return {"loss": loss}


@calls.direct
@tf.function(input_signature=[x_spec, rate_spec], autograph=False)
def fast(x, rate):
    loss = compute_loss(x)
    optimizer.learning_rate = rate
    optimizer.minimize(loss)


slow.get_concrete_function()  # creates the weights

for turn in range(4):
    fetches = ["loss"]
    if turn != 1:
        fetches.append("slow")
    print("%.5f" % feeds.select((
        slow([0.5, 1.0]) if "slow" in fetches
        else loss([0.5, 1.0])
    ), fetches)[0])
    fast([0.5, 1.0], rate=0.02)
print("%.5f %d" % tuple([value.numpy() for value in loss_and_step([0.5, 1.0])]))
