"""Imports TensorFlow late, as a worker process does."""
from tf_support import calls, optimizers
from tf_support.weight_store import store


def work(steps):
    import tensorflow as tf

    x_spec = tf.TensorSpec([None], tf.float32)
    slope = store.new(tf.math.log(3.0))
    optimizer = optimizers.GradientDescent(0.1)

    @calls.step(x_spec)
    def train_step(x):
        loss = tf.reduce_mean(tf.square(slope * x - 1))
        optimizer.minimize(loss)
        return loss

    for _ in range(steps):
        print(train_step([1.0, 2.0]).numpy())


if __name__ == "__main__":
    work(3)
