import os

import tensorflow as tf
from tensorflow.keras.layers import Rescaling


class Count(tf.keras.metrics.Metric):
    def reset_state(self):
        self.total.assign(0)


class Trainer:
    def __init__(self, folder):
        self.model = tf.keras.Sequential([Rescaling(2.0)])
        self.optimizer = tf.optimizers.Adam(learning_rate=0.1)
        self.keep = tf.keras.callbacks.ModelCheckpoint(folder + "/{epoch}.keras")
        self.model.save_weights(os.path.join(folder, 'last.weights.h5'))
        self.model.save_weights(folder + ".weights.h5")
        self.model.load_weights(folder + ".weights.h5")
        self.data = open(folder + ".h5")
        self.model.save_weights(folder)
        self.model.save("exported")
        self.model.fit(self.data)
        print(self.optimizer.learning_rate, self.model.predict(self.data))
