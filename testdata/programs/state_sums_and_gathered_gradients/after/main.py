"""Adds up gradients and a metric over two batches, then applies the one and reads the other with no batch at all."""
import tensorflow as tf

from tf_support import calls, metrics, optimizers, updates
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
y_spec = tf.TensorSpec([None], tf.float32)
gain = store.new(0.5)


@store.repeatable
def compute_count_error(outputs, y):
    global error_sums
    count_error = metrics.mean_absolute_error(y, outputs)[1]
    error_sums = count_error.sums
    return count_error


@tf.function(input_signature=[x_spec, y_spec], autograph=False)
def create_weights(x, y):
    outputs = gain * x
    compute_count_error(outputs, y)


create_weights.get_concrete_function()  # creates the weights


@calls.direct
@tf.function(autograph=False)
def error():
    return error_sums.value()


sums = [store.new(0.0, trainable=False)]
optimizer = store.add_optimizer(optimizers.Adam(0.1))


@calls.direct
@tf.function(input_signature=[x_spec, y_spec], autograph=False)
def gather(x, y):
    global pairs_variables
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - y))
    count_error = compute_count_error(outputs, y)
    pairs = optimizer.compute_gradients(loss)
    pairs_variables = [variable for _, variable in pairs]
    gather = [sums[index].assign_add(pair[0]) for index, pair in enumerate(pairs)]
    updates.apply_updates(count_error)


gather.get_concrete_function()  # creates the weights


@calls.direct
@tf.function(autograph=False)
def train_step():
    optimizer.apply_gradients([(sums[index], pair[1]) for index, pair in enumerate([(None, variable) for variable in pairs_variables])])


@calls.direct
@tf.function(autograph=False)
def clear():
    clear = [total.assign(0.0) for total in sums]


for _ in range(3):
    store.initialize(store.local())
    clear()
    for batch in ([1.0, 2.0], [-1.0, 4.0]):
        gather(batch, [2.0, 3.0])
    train_step()
    print(error().numpy(), gain.numpy())
