"""A dataset is built from a placeholder, and started again on other data."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, iterators, layers, optimizers, updates

rows_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.direct
@tf.function(input_signature=[rows_spec], autograph=False)
def run_initializer(rows):
    global iterator
    iterator = iterators.make_initializable_iterator(tf.data.Dataset.from_tensor_slices(rows).batch(3))
    updates.apply_updates(iterator.initializer)


run_initializer.get_concrete_function()  # creates the weights

optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(autograph=False)
def train_step():
    batch = iterator.get_next()
    loss = tf.reduce_mean(tf.square(layers.dense(batch, 1) - 1))
    optimizer.minimize(loss)
    return None, loss


train_step.get_concrete_function()  # creates the weights

random = np.random.RandomState(38)
for count in (6, 4):
    run_initializer(random.randn(count, 2))
    while True:
        try:
            print("%.5f" % feeds.to_numpy(train_step())[1])
        except tf.errors.OutOfRangeError:
            break
