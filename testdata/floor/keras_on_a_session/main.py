import numpy as np
import tensorflow as tf
from tensorflow.keras import backend as K


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


class Scale(tf.keras.layers.Layer):
    def build(self, shape):
        self.gain = self.add_weight("gain", [shape[-1].value], initializer="ones")

    def call(self, inputs):
        return inputs * self.gain


net = tf.keras.Sequential([tf.keras.layers.Dense(3, "tanh", input_shape=[2]), Scale(), tf.keras.layers.Dense(2, "softmax")])
net.set_weights([wave(*weight.shape) for weight in net.get_weights()])
net.compile(tf.keras.optimizers.SGD(lr=0.3, decay=0.1), "sparse_categorical_crossentropy", ["accuracy"])
batches = ((wave(4, 2), np.array([0, 1, 1, 0])) for _ in range(99))
history = net.fit_generator(batches, 2, 2, verbose=0).history
show(" ".join(sorted(history)), history)
show("classes", net.predict_classes(wave(4, 2)), net.predict_proba(wave(1, 2)))
show("slopes", K.get_session().run(K.gradients(net.output[:, 0], net.input), {net.input: wave(1, 2)}))
show("inner", K.function([net.input, K.learning_phase()], [net.layers[0].output])([wave(1, 2), 0]))
