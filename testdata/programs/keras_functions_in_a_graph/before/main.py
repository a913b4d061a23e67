"""The losses, backend functions, initializers and regularizers of tf.keras, in a graph that a Session runs."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import backend as K
from tensorflow.keras.losses import mean_absolute_error

losses = tf.keras.losses

x = tf.placeholder(tf.float32, [None, 3])
labels = tf.placeholder(tf.int32, [None])
start = tf.keras.initializers.Constant([0.5, -0.2, 0.1, 0.3, 0.7, -0.4, 0.2, 0.0, -0.6])
weights = tf.get_variable("weights", [3, 3], initializer=start, regularizer=tf.keras.regularizers.l2(l=0.1))
bias = tf.get_variable("bias", [3], initializer=tf.keras.initializers.RandomNormal())
scores = K.dot(x, weights) + bias
wanted = tf.one_hot(labels, 3)
sure = K.softmax(scores * 40)
pairs = K.expand_dims(scores) * K.expand_dims(x, 1)

terms = [
    mean_absolute_error(x, scores),
    losses.mean_squared_error(x[:, :1], K.sum(scores, axis=1)),
    losses.mape(x, scores) / 100,
    losses.msle(x, scores),
    losses.hinge(wanted, scores) + losses.squared_hinge(x, scores),
    losses.logcosh(x, scores) + losses.poisson(wanted, K.exp(scores)),
    losses.cosine_similarity(x, scores),
    losses.kld(wanted, K.softmax(scores)),
    losses.categorical_crossentropy(wanted, sure),
    losses.categorical_crossentropy(wanted, tf.identity(sure), label_smoothing=0.1),
    losses.categorical_crossentropy(wanted, sure * 2),
    losses.sparse_categorical_crossentropy(labels, sure),
    losses.sparse_categorical_crossentropy(labels[:, None], tf.identity(sure)),
    losses.sparse_categorical_crossentropy(labels, sure * 0.5),
    losses.binary_crossentropy(wanted, K.sigmoid(scores * 40)),
    losses.binary_crossentropy(wanted, tf.identity(K.sigmoid(scores - 30))),
    losses.binary_crossentropy(wanted, K.hard_sigmoid(scores * 3), label_smoothing=0.2),
    losses.Huber(0.5, reduction="sum")(x, scores),
    losses.MeanSquaredError()(x[:, 0], scores[:, :1]),
    losses.MeanAbsoluteError(reduction="none")(x[:, :1], scores[:, 0]),
    losses.BinaryCrossentropy(from_logits=True)(wanted, scores),
    losses.SparseCategoricalCrossentropy(from_logits=True)(labels, scores),
    tf.keras.metrics.categorical_accuracy(wanted, scores) + tf.keras.metrics.binary_accuracy(wanted, scores),
    K.batch_dot(pairs, pairs, axes=[1, 2]),
    K.batch_dot(scores, x, axes=1),
    K.batch_dot(pairs, scores, axes=[2, 1]),
    K.batch_dot(scores, pairs, axes=[1, 1]),
    K.dot(pairs, weights),
    K.relu(scores, alpha=0.1, max_value=0.8, threshold=0.2) + K.elu(scores, 0.5),
    K.std(K.l2_normalize(scores, 0), axis=1) + K.mean(K.greater(scores, 0.0)),
    K.sqrt(K.clip(K.abs(scores), K.epsilon(), None)) / K.int_shape(x)[1],
    tf.keras.activations.softmax(pairs, axis=1),
    tf.keras.regularizers.l1_l2()(weights),
]
loss = tf.add_n([tf.reduce_mean(term) for term in terms]) / 100 + tf.losses.get_regularization_loss()
train = tf.train.GradientDescentOptimizer(0.05).minimize(loss)

feed = {x: np.random.RandomState(3).randn(4, 3), labels: [0, 2, 1, 1]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(train, feed)
    for index, value in enumerate(sess.run(terms, feed)):
        print(index, np.shape(value), "%.5f" % np.mean(value), "%.5f" % np.ravel(value)[-1])
