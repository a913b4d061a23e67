"""Shows its tensors one run at a time: from loops, from comprehensions and from a collection."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
gain = store.new([0.5, -1.5])
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def evaluate(x):
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    return {"loss": loss, "outputs": outputs}


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss_and_outputs(x):
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    return loss, outputs


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    return {"loss": loss}


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
@store.collecting()
def compute_get_collection(x):
    outputs = gain * x
    store.add_to_collection("shown", outputs)
    return store.collection("shown")[0]


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def gradients(x):
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    return tf.gradients(loss, [gain, x])


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    optimizer.minimize(loss)
    return {"loss": loss}


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def multiples(x):
    outputs = gain * x
    return [outputs * times for times in range(3)]


feed = {"x": [1.0, 2.0]}
for name, tensor in feeds.to_numpy(evaluate(**feed)).items():
    print(name, tensor)
for index, gradient in enumerate(feeds.to_numpy(gradients(**feed))):
    print(index, gradient)
print(np.hstack([tensor for tensor in [value.numpy() for value in loss_and_outputs(**feed)]]))
print(np.hstack([feeds.to_numpy(multiples(**feed))[times] for times in (2, 1)]))
print(compute_get_collection(**feed).numpy())
for turn in range(3):
    if "train" in tf.nest.flatten(["train" if turn % 2 else None, "loss"]):
        step_outputs = train_step(**feed)
    else:
        step_outputs = loss(**feed)
    _, value = feeds.select(step_outputs, ["train" if turn % 2 else None, "loss"])
    print(value)
for times in range(2):
    @calls.always_traced
    @tf.function(input_signature=[x_spec], autograph=False)
    @store.collecting()
    def total(x):
        outputs = gain * x
        return tf.reduce_sum(outputs) * times

    total.get_concrete_function()  # traced now, before what it reads can change

    print(total(**feed).numpy())
