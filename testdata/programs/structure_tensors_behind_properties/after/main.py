"""A model gives its tensors out through properties, and a flag picks one of two helpers that read a global input."""
import sys

import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

shift_spec = tf.TensorSpec([], tf.float32)


class Model:
    def __init__(self):
        self._inputs_spec = tf.TensorSpec([None], tf.float32)
        gain = store.get("gain", initializer=0.5)

        def compute_cost(inputs):
            _outputs = gain * inputs
            _cost = tf.reduce_mean(tf.square(_outputs - 2))
            return _outputs, _cost

        self.compute_cost = compute_cost


def epoch(model):
    outputs = train_step([1.0, 2.0]).numpy()
    return outputs


@calls.direct
@tf.function(input_signature=[shift_spec], autograph=False)
def adjusted(shift):
    def shifted(values):
        return values + shift


    def scaled(values):
        return values * shift

    adjust = shifted if len(sys.argv) > 1 else scaled
    return adjust(tf.constant([1.0, 3.0]))


model = Model()
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[model._inputs_spec], autograph=False)
def train_step(inputs):
    _outputs, _cost = model.compute_cost(inputs)
    optimizer.minimize(_cost)
    return _outputs


for _ in range(2):
    print(epoch(model))
print(adjusted(shift=0.25).numpy())
