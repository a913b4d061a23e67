"""A command-line word chooses the model class."""
import sys

import numpy as np
import tensorflow as tf

from base import Regressor

from tf_support import layers


class Linear(Regressor):
    def network(self, inputs):
        return layers.dense(inputs, 1)


class Deep(Regressor):
    def __init__(self, features):
        self.widths = [5, 4]
        super(Deep, self).__init__(features)

    def network(self, inputs):
        for width in self.widths:
            inputs = layers.dense(inputs, width, tf.tanh)
        return layers.dense(inputs, 1)


MODELS = {"linear": Linear, "deep": Deep}

data = np.random.RandomState(12).randn(10, 3)
model = MODELS[sys.argv[1]](3)
for _ in range(3):
    print("%.5f" % model.fit(data, np.sin(data[:, :1])))
print(model.predict(data[:1]))
