"""A model takes batches and keeps a running value, but not in the runs that look at something else."""
import numpy as np
import tensorflow as tf

from tf_support import averages as tf_averages, calls, feeds, iterators, optimizers, updates
from tf_support.weight_store import store


class Model:
    def __init__(self, rows):
        @store.repeatable
        def compute_batch():
            return iterators.make_one_shot_iterator(tf.data.Dataset.from_tensor_slices(rows).repeat().batch(1)).get_next()

        @tf.function(autograph=False)
        def create_weights():
            compute_batch()

        create_weights.get_concrete_function()  # creates the weights

        self.weight = store.new([[0.3], [0.2]])
        self.optimizer = optimizers.GradientDescent(0.05)

        @calls.direct
        @tf.function(autograph=False)
        def train_step():
            batch = compute_batch()
            loss = tf.reduce_mean(tf.matmul(batch, self.weight) ** 2)
            self.optimizer.minimize(loss)
            return loss, None

        self.train_step = train_step

    @calls.direct
    @tf.function(autograph=False)
    def norm(self):
        return tf.norm(self.weight)


model = Model(np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32))
x_spec = tf.TensorSpec([2], tf.float32)
memory = store.new([0.0, 0.0], trainable=False)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def output(x):
    following = tf.tanh(memory + x)
    memory.assign(following)
    return tf.reduce_sum(following)


averages = tf_averages.ExponentialMovingAverage(0.5)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def tracked(x):
    global average
    following = tf.tanh(memory + x)
    peek = tf.reduce_mean(following)
    track = averages.apply([peek])
    updates.apply_updates([track])
    tracked = 2 * peek
    average = averages.average(peek)
    return tracked


tracked.get_concrete_function()  # creates the weights

for _ in range(3):
    print(feeds.to_numpy(model.train_step())[0], model.norm().numpy())
    print(output([0.5, 1.0]).numpy(), tracked([0.25, 0.5]).numpy(), average.numpy())
