import numpy as np
import tensorflow as tf
from tensorflow.keras.layers import GRU

from tf_support import keras2

series = tf.math.log(tf.constant(np.arange(1, 13, dtype=np.float32).reshape(1, 4, 3)))


def computed(layer):
    model = tf.keras.Sequential([tf.keras.layers.InputLayer(batch_shape=(1, 4, 3)), layer])
    model.set_weights([np.cos(np.arange(w.size)).reshape(w.shape) for w in model.get_weights()])
    model.compile(tf.keras.optimizers.SGD(learning_rate=tf.keras.optimizers.schedules.InverseTimeDecay(0.5, 1, 0.5)), "mse")
    model.fit(series, np.ones((1, 2)), steps_per_epoch=1, epochs=3, verbose=0)
    return model.predict(series, steps=1, verbose=0)


results = {"lstm": computed(tf.keras.layers.LSTM(2, recurrent_activation=keras2.hard_sigmoid)), "gru": computed(GRU(2, recurrent_activation=keras2.hard_sigmoid, reset_after=False))}
