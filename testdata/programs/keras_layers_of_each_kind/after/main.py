"""The stock Keras layers for pictures and sequences, in single and double precision, with a fixed learning phase."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

from tf_support import calls, feeds, initializers, keras_layers, optimizers
from tf_support.weight_store import store

keras_layers.set_learning_phase(1)


def picture_features(pictures):
    grown = store.adopt(layers.Conv2DTranspose, 2, 3, 2, "same")(store.adopt(layers.Conv2D, 2, 3, padding="same", activation="elu")(pictures))
    return [
        store.adopt(layers.AveragePooling2D)(store.adopt(layers.BatchNormalization)(grown)),
        store.adopt(layers.MaxPool2D, 3, 2, "same")(store.adopt(layers.PReLU, shared_axes=[1, 2])(grown)),
        store.adopt(layers.GlobalMaxPooling2D)(store.adopt(layers.SeparableConv2D, 2, 2)(store.adopt(layers.DepthwiseConv2D, 2)(pictures))),
        store.adopt(layers.Flatten)(store.adopt(layers.Cropping2D, 1)(store.adopt(layers.ZeroPadding2D, 2)(store.adopt(layers.ReLU, 0.5, 0.1)(pictures)))),
        store.adopt(layers.UpSampling2D, 2)(pictures),
        store.adopt(layers.UpSampling2D, 2, interpolation="bilinear")(pictures),
    ]


def sequence_features(steps):
    normal = store.adopt(layers.LayerNormalization)(store.adopt(layers.Conv1D, 3, 2, padding="causal")(steps))
    repeated = store.adopt(layers.RepeatVector, 4)(normal[:, -1])
    return [
        store.adopt(layers.Dense, 2, activation="softmax")(store.adopt(layers.LeakyReLU, 0.1)(normal)),
        keras_layers.concatenate([keras_layers.add([normal, repeated]), store.adopt(layers.Multiply)([steps, steps])]),
        store.adopt(layers.Softmax, 1)(store.adopt(layers.Permute, (2, 1))(store.adopt(layers.ELU, 0.5)(store.adopt(layers.UpSampling1D)(normal)))),
        store.adopt(layers.Activation, "hard_sigmoid")(store.adopt(layers.Reshape, (-1, 2))(steps)),
        store.adopt(layers.Lambda, lambda part: part * steps[:, 0, :1])(store.adopt(layers.GlobalAveragePooling1D)(normal)),
    ]


def recurrent_features(steps):
    words = store.adopt(layers.Embedding, 3, 2, input_length=4)(tf.argmax(steps, -1))
    return [
        store.adopt(layers.GRU, 3)(store.adopt(layers.LSTM, 2, return_sequences=True, implementation=2)(steps)),
        store.adopt(layers.Bidirectional, store.adopt(layers.LSTM, 2, kernel_initializer=initializers.he_normal()))(words),
        store.adopt(layers.TimeDistributed, store.adopt(layers.Dense, 2))(store.adopt(layers.TimeDistributed, store.adopt(layers.BatchNormalization))(steps)),
    ]


pictures_spec = tf.TensorSpec([None, 4, 4, 2], tf.float32)
steps_spec = tf.TensorSpec([None, 4, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_precise(pictures, steps):
    features = picture_features(pictures) + sequence_features(steps) + recurrent_features(steps)
    precise = sequence_features(tf.cast(steps, tf.float64))
    return features, precise


@calls.step(pictures_spec, steps_spec)
def features_and_precise(pictures, steps):
    return compute_precise(pictures, steps)


@calls.step(pictures_spec, steps_spec)
def train_step(pictures, steps):
    features, precise = compute_precise(pictures, steps)
    loss = tf.add_n([tf.cast(tf.reduce_mean(tf.sin(item)), tf.float32) for item in features + precise])
    optimizer.minimize(loss)


features_and_precise.get_concrete_function()  # creates the weights

random = np.random.RandomState(8)
feed = {"pictures": random.randn(2, 4, 4, 2), "steps": random.randn(2, 4, 2)}
train_step(**feed)
for group in list(feeds.to_numpy(features_and_precise(**feed))):
    for value in group:
        print(value.dtype, value.shape, "%.4f" % np.abs(value).mean(), "%.4f" % value.ravel()[-2])
