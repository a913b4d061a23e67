import numpy as np
from tensorflow.keras import backend as K
from keras.layers import Layer
from keras.layers import Activation, Dense
from keras.layers import SimpleRNN
from keras.models import Model, Sequential
from keras.layers import Input
from keras.optimizers import SGD
from keras.preprocessing.sequence import pad_sequences
import keras

from tf_support import keras2

x = np.cos(np.arange(12, dtype=np.float32)).reshape(4, 3)
y = keras.utils.to_categorical([0, 1, 1, 0], 2).astype(np.float32)


def batches():
    while True:
        yield x, y


def mean_error(truth, guess):
    return K.mean(K.square(truth - guess), axis=-1)


model = Sequential([Dense(2, input_shape=(3,), kernel_initializer="ones"), Activation("softmax")])
model.compile(SGD(learning_rate=0.5), mean_error)
model.fit(batches(), steps_per_epoch=3, epochs=2, verbose=0)
model.save_weights("best.weights.h5")
model.load_weights("best.weights.h5")

steps = Input(batch_shape=(4, 1, 3))
memory = SimpleRNN(1, stateful=True, kernel_initializer="ones", recurrent_initializer="ones")
stateful = Model(inputs=steps, outputs=memory(steps))
stateful.predict(x[:, None], verbose=0)
keras2.reset_states(stateful)

results = {
    "weights": model.get_weights(),
    "classes": keras2.predict_classes(model, x),
    "generated": model.predict(batches(), steps=1, verbose=0),
    "after_reset": stateful.predict(x[:, None], verbose=0),
    "padded": pad_sequences([[1], [2, 3]]),
    "is_layer": isinstance(memory, Layer),
}
