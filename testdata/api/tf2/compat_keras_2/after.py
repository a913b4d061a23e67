import os

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow as tf

inputs = tf.keras.Input((2,))
hidden = tf.keras.layers.Dense(1, kernel_initializer="ones")(inputs)
model = tf.keras.Model(inputs, hidden)
model.compile(tf.keras.optimizers.legacy.SGD(lr=0.1), "mse")
model.fit(np.eye(2), np.zeros(2), epochs=3, verbose=0)
# tfmigrate: not native: `keras.backend.function` does not work in Keras 3
forward = tf.keras.backend.function([inputs], [hidden])
results = {"weights": model.get_weights(), "forward": forward([np.eye(2)])}
