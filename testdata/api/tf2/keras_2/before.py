import numpy as np
from keras import backend as K
from keras.engine.topology import Layer
from keras.layers.core import Activation, Dense
from keras.layers.recurrent import SimpleRNN
from keras.models import Input, Model, Sequential
from keras.optimizers import SGD
from keras.preprocessing.sequence import pad_sequences
from keras.utils import np_utils

x = np.cos(np.arange(12, dtype=np.float32)).reshape(4, 3)
y = np_utils.to_categorical([0, 1, 1, 0], 2).astype(np.float32)


def batches():
    while True:
        yield x, y


def mean_error(truth, guess):
    return K.mean(K.square(truth - guess), axis=-1)


model = Sequential([Dense(2, input_shape=(3,), kernel_initializer="ones"), Activation("softmax")])
model.compile(SGD(lr=0.5), mean_error)
model.fit_generator(batches(), 3, epochs=2, verbose=0, workers=1)
model.save_weights("best.h5")
model.load_weights("best.h5")

steps = Input(batch_shape=(4, 1, 3))
memory = SimpleRNN(1, stateful=True, kernel_initializer="ones", recurrent_initializer="ones")
stateful = Model(input=steps, output=memory(steps))
stateful.predict(x[:, None], verbose=0)
stateful.reset_states()

results = {
    "weights": model.get_weights(),
    "classes": model.predict_classes(x),
    "generated": model.predict_generator(batches(), 1),
    "after_reset": stateful.predict(x[:, None], verbose=0),
    "padded": pad_sequences([[1], [2, 3]]),
    "is_layer": isinstance(memory, Layer),
}
