"""A model takes batches and keeps a running value, but not in the runs that look at something else."""
import numpy as np
import tensorflow as tf

from tf_support import trace


class Model:
    def __init__(self, rows):
        batch = tf.compat.v1.data.Dataset.from_tensor_slices(rows).repeat().batch(1).make_one_shot_iterator().get_next()
        self.weight = tf.Variable([[0.3], [0.2]])
        self.norm = tf.norm(self.weight)
        self.loss = tf.reduce_mean(tf.matmul(batch, self.weight) ** 2)
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(self.loss)


with trace.recording():
    model = Model(np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32))
    x = trace.input(tf.float32, [2])
    memory = tf.Variable([0.0, 0.0], trainable=False)
    following = tf.tanh(memory + x)
    with tf.control_dependencies([memory.assign(following)]):
        output = tf.reduce_sum(following)
    peek = tf.reduce_mean(following)

    averages = tf.train.ExponentialMovingAverage(0.5)
    track = averages.apply([peek])
    with tf.control_dependencies([track]):
        tracked = 2 * peek
    average = averages.average(peek)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([], [model.loss, model.train])
    norm_step = trace.function([], model.norm)
    output_step = trace.function([x], output)
    tracked_step = trace.function([x], tracked)
    average_step = trace.function([], average)
    for _ in range(3):
        print(train_step.numpy()[0], norm_step.numpy())
        print(output_step.numpy([0.5, 1.0]), tracked_step.numpy([0.25, 0.5]), average_step.numpy())
