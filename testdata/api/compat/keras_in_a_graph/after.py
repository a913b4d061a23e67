import os

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None, 2, 2])
y = tf.keras.layers.LSTM(1, kernel_initializer="ones", recurrent_initializer="ones")(x)
# tfmigrate: not native: `keras.backend.get_session` does not work in Keras 3
session = tf.keras.backend.get_session()
session.run(tf.global_variables_initializer())
results = {"y": session.run(y, {x: np.eye(2)[None]})}
