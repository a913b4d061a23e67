"""The stock Keras layers for pictures and sequences, in single and double precision, with a fixed learning phase."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

tf.keras.backend.set_learning_phase(1)


def picture_features(pictures):
    grown = layers.Conv2DTranspose(2, 3, 2, "same")(layers.Conv2D(2, 3, padding="same", activation="elu")(pictures))
    return [
        layers.AveragePooling2D()(layers.BatchNormalization()(grown)),
        layers.MaxPool2D(3, 2, "same")(layers.PReLU(shared_axes=[1, 2])(grown)),
        layers.GlobalMaxPooling2D()(layers.SeparableConv2D(2, 2)(layers.DepthwiseConv2D(2)(pictures))),
        layers.Flatten()(layers.Cropping2D(1)(layers.ZeroPadding2D(2)(layers.ReLU(0.5, 0.1)(pictures)))),
        layers.UpSampling2D(2)(pictures),
        layers.UpSampling2D(2, interpolation="bilinear")(pictures),
    ]


def sequence_features(steps):
    normal = layers.LayerNormalization()(layers.Conv1D(3, 2, padding="causal")(steps))
    repeated = layers.RepeatVector(4)(normal[:, -1])
    return [
        layers.Dense(2, activation="softmax")(layers.LeakyReLU(0.1)(normal)),
        layers.concatenate([layers.add([normal, repeated]), layers.Multiply()([steps, steps])]),
        layers.Softmax(1)(layers.Permute((2, 1))(layers.ELU(0.5)(layers.UpSampling1D()(normal)))),
        layers.Activation("hard_sigmoid")(layers.Reshape((-1, 2))(steps)),
        layers.Lambda(lambda part: part * steps[:, 0, :1])(layers.GlobalAveragePooling1D()(normal)),
    ]


def recurrent_features(steps):
    words = layers.Embedding(3, 2, input_length=4)(tf.argmax(steps, -1))
    return [
        layers.GRU(3)(layers.LSTM(2, return_sequences=True, implementation=2)(steps)),
        layers.Bidirectional(layers.LSTM(2, kernel_initializer=tf.keras.initializers.he_normal()))(words),
        layers.TimeDistributed(layers.Dense(2))(layers.TimeDistributed(layers.BatchNormalization())(steps)),
    ]


pictures = tf.placeholder(tf.float32, [None, 4, 4, 2])
steps = tf.placeholder(tf.float32, [None, 4, 2])
features = picture_features(pictures) + sequence_features(steps) + recurrent_features(steps)
precise = sequence_features(tf.cast(steps, tf.float64))
loss = tf.add_n([tf.cast(tf.reduce_mean(tf.sin(item)), tf.float32) for item in features + precise])
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

random = np.random.RandomState(8)
feed = {pictures: random.randn(2, 4, 4, 2), steps: random.randn(2, 4, 2)}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, feed)
    for group in sess.run([features, precise], feed):
        for value in group:
            print(value.dtype, value.shape, "%.4f" % np.abs(value).mean(), "%.4f" % value.ravel()[-2])
