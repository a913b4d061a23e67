"""The losses, backend functions, initializers and regularizers of tf.keras, in a graph that a Session runs."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, initializers, keras_backend, keras_losses, keras_weights, losses as tf_losses, optimizers
from tf_support.weight_store import store

losses = tf.keras.losses

x_spec = tf.TensorSpec([None, 3], tf.float32)
labels_spec = tf.TensorSpec([None], tf.int32)
start = initializers.Constant([0.5, -0.2, 0.1, 0.3, 0.7, -0.4, 0.2, 0.0, -0.6])
weights = store.get("weights", [3, 3], initializer=start, regularizer=keras_weights.l2(l=0.1))
bias = store.get("bias", [3], initializer=keras_weights.RandomNormal())

optimizer = optimizers.GradientDescent(0.05)


def forward(x, labels):
    scores = keras_backend.dot(x, weights) + bias
    wanted = tf.one_hot(labels, 3)
    sure = keras_backend.softmax(scores * 40)
    pairs = keras_backend.expand_dims(scores) * keras_backend.expand_dims(x, 1)
    return [
        keras_losses.mean_absolute_error(x, scores),
        keras_losses.mean_squared_error(x[:, :1], keras_backend.sum(scores, axis=1)),
        keras_losses.mean_absolute_percentage_error(x, scores) / 100,
        keras_losses.mean_squared_logarithmic_error(x, scores),
        keras_losses.hinge(wanted, scores) + keras_losses.squared_hinge(x, scores),
        keras_losses.logcosh(x, scores) + keras_losses.poisson(wanted, tf.exp(scores)),
        keras_losses.cosine_similarity(x, scores),
        keras_losses.kullback_leibler_divergence(wanted, keras_backend.softmax(scores)),
        keras_losses.categorical_crossentropy(wanted, sure),
        keras_losses.categorical_crossentropy(wanted, tf.identity(sure), label_smoothing=0.1),
        keras_losses.categorical_crossentropy(wanted, sure * 2),
        keras_losses.sparse_categorical_crossentropy(labels, sure),
        keras_losses.sparse_categorical_crossentropy(labels[:, None], tf.identity(sure)),
        keras_losses.sparse_categorical_crossentropy(labels, sure * 0.5),
        keras_losses.binary_crossentropy(wanted, tf.sigmoid(scores * 40)),
        keras_losses.binary_crossentropy(wanted, tf.identity(tf.sigmoid(scores - 30))),
        keras_losses.binary_crossentropy(wanted, keras_backend.hard_sigmoid(scores * 3), label_smoothing=0.2),
        keras_losses.Huber(0.5, reduction="sum")(x, scores),
        keras_losses.MeanSquaredError()(x[:, 0], scores[:, :1]),
        keras_losses.MeanAbsoluteError(reduction="none")(x[:, :1], scores[:, 0]),
        keras_losses.BinaryCrossentropy(from_logits=True)(wanted, scores),
        keras_losses.SparseCategoricalCrossentropy(from_logits=True)(labels, scores),
        keras_losses.categorical_accuracy(wanted, scores) + keras_losses.binary_accuracy(wanted, scores),
        keras_backend.batch_dot(pairs, pairs, axes=[1, 2]),
        keras_backend.batch_dot(scores, x, axes=1),
        keras_backend.batch_dot(pairs, scores, axes=[2, 1]),
        keras_backend.batch_dot(scores, pairs, axes=[1, 1]),
        keras_backend.dot(pairs, weights),
        keras_backend.relu(scores, alpha=0.1, max_value=0.8, threshold=0.2) + keras_backend.elu(scores, 0.5),
        keras_backend.std(keras_backend.l2_normalize(scores, 0), axis=1) + keras_backend.mean(tf.greater(scores, 0.0)),
        keras_backend.sqrt(keras_backend.clip(tf.abs(scores), keras_backend.epsilon(), None)) / keras_backend.int_shape(x)[1],
        keras_backend.softmax_activation(pairs, axis=1),
        keras_weights.l1_l2()(weights),
    ]


@calls.step(x_spec, labels_spec)
def terms(x, labels):
    return forward(x, labels)


@calls.step(x_spec, labels_spec)
def train_step(x, labels):
    terms = forward(x, labels)
    loss = tf.add_n([tf.reduce_mean(term) for term in terms]) / 100 + tf_losses.get_regularization_loss()
    optimizer.minimize(loss)


feed = {"x": np.random.RandomState(3).randn(4, 3), "labels": [0, 2, 1, 1]}
for _ in range(2):
    train_step(**feed)
for index, value in enumerate(feeds.to_numpy(terms(**feed))):
    print(index, np.shape(value), "%.5f" % np.mean(value), "%.5f" % np.ravel(value)[-1])
