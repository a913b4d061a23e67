import numpy as np
import tensorflow as tf
from tensorflow.python.keras.layers import GRU

series = tf.log(tf.constant(np.arange(1, 13, dtype=np.float32).reshape(1, 4, 3)))


def computed(layer):
    model = tf.keras.Sequential([tf.keras.layers.InputLayer(batch_input_shape=(1, 4, 3)), layer])
    model.set_weights([np.cos(np.arange(w.size)).reshape(w.shape) for w in model.get_weights()])
    model.compile(tf.keras.optimizers.SGD(lr=0.5, decay=0.5), "mse")
    model.fit(series, np.ones((1, 2)), steps_per_epoch=1, epochs=3, verbose=0)
    return model.predict(series, steps=1, verbose=0)


results = {"lstm": computed(tf.keras.layers.LSTM(2)), "gru": computed(GRU(2))}
