import numpy as np
import keras
from keras.layers.core import Dense
from keras.optimizers import SGD

inputs = keras.Input((2,))
hidden = Dense(1, kernel_initializer="ones")(inputs)
model = keras.Model(inputs, hidden)
model.compile(SGD(lr=0.1), "mse")
model.fit(np.eye(2), np.zeros(2), epochs=3, verbose=0)
forward = keras.backend.function([inputs], [hidden])
results = {"weights": model.get_weights(), "forward": forward([np.eye(2)])}
