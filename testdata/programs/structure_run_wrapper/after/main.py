"""A wrapper round sess.run, with fetches and feeds that depend on its arguments."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store


class Model(object):
    def __init__(self):
        self.x_spec = tf.TensorSpec([None, 2], tf.float32)
        self.rate_spec = tf.TensorSpec([], tf.float32)
        w = store.new([[1.0], [-2.0]])
        self.optimizer = optimizers.Momentum(None, 0.5)

        def compute_loss(x):
            output = tf.matmul(x, w)
            loss = tf.reduce_mean(tf.square(output - 1))
            return output, loss

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def loss_and_output(x):
            output, loss = compute_loss(x)
            return {"loss": loss, "output": output}

        @calls.direct
        @tf.function(input_signature=[self.x_spec, self.rate_spec], autograph=False)
        def train_step(x, rate):
            output, loss = compute_loss(x)
            self.optimizer.minimize(loss, learning_rate=rate)
            return {"loss": loss, "output": output}

        self.loss_and_output = loss_and_output
        self.train_step = train_step


def run_batch(model, batch, rate=None, verbose=False):
    fetches = ["loss"]
    feed = {"x": batch}
    if rate is not None:
        fetches.append("update")
        feed["rate"] = rate
    if verbose:
        fetches.append("output")
    if "update" in fetches:
        outputs = model.train_step(**feed)
    else:
        outputs = model.loss_and_output(feed["x"])
    results = feeds.select(outputs, fetches)
    if verbose:
        print("first output %.5f" % results[-1][0, 0])
    return results[0]


def main():
    batch = np.random.RandomState(15).randn(5, 2)
    model = Model()
    for epoch in range(4):
        print("train %.5f" % run_batch(model, batch, 0.2 / (1 + epoch), verbose=epoch == 2))
    print("test %.5f" % run_batch(model, -batch))


main()
