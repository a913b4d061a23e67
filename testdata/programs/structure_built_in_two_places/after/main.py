"""One function makes the inputs and the network, and its caller adds the loss."""
import numpy as np
import tensorflow as tf

from network import forward

from tf_support import calls, optimizers


def score(data, step):
    return step(data).numpy()


def main():
    data = np.random.RandomState(32).randn(6, 2)
    x, compute_out = forward(2)
    optimizer = optimizers.Momentum(0.2, 0.9)

    @calls.step(x)
    def compute_measure(x):
        out = compute_out(x)
        return tf.reduce_mean(tf.nn.softplus(out))

    @calls.step(x)
    def evaluate_measure(x):
        out = compute_out(x)
        return tf.reduce_max(out) - tf.reduce_min(out)

    @calls.step(x)
    def train_step(x):
        out = compute_out(x)
        loss = tf.reduce_mean(tf.nn.softplus(out))
        optimizer.minimize(loss)

    for _ in range(3):
        train_step(data)
        print("%.5f %.5f" % (score(data, step=compute_measure), score(data, step=evaluate_measure)))


main()
