import sys

import numpy as np
import tensorflow as tf
from nets import *

from tf_support import calls, optimizers
from tf_support.weight_store import store

Net = wide.Net if len(sys.argv) > 1 else narrow.Net
x_spec = tf.TensorSpec([None, 2], tf.float32)
step = store.new(0, trainable=False)
optimizer = optimizers.Adam(0.1)


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(Net().inference(x) - 1))
    optimizer.minimize(loss, step)
    return step, loss


train_step.get_concrete_function()  # creates the weights

ops = {"x": x_spec, "loss": None, "step": step, "train": None}


def epoch(ops):
    count, value = [value.numpy() for value in train_step(np.eye(2))]
    print(count, value)


for _ in range(2):
    epoch(ops)
