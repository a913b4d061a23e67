import os

import tensorflow as tf
from tensorflow.keras.layers.experimental.preprocessing import Rescaling


class Count(tf.keras.metrics.Metric):
    def reset_states(self):
        self.total.assign(0)


class Trainer:
    def __init__(self, folder):
        self.model = tf.keras.Sequential([Rescaling(2.0)])
        self.optimizer = tf.optimizers.Adam(lr=0.1, epsilon=None, decay=0.0)
        self.keep = tf.keras.callbacks.ModelCheckpoint(folder + "/{epoch}.hdf5", period=1)
        self.model.save_weights(os.path.join(folder, 'last.ckpt'))
        self.model.save_weights(folder + ".h5")
        self.model.load_weights(folder + ".h5")
        self.data = open(folder + ".h5")
        self.model.save_weights(folder)
        self.model.save("exported")
        self.model.fit(self.data, workers=4, use_multiprocessing=True)
        print(self.optimizer.lr, self.model.predict_proba(self.data))
