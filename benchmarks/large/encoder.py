"""An encoder of BERT-base's size, 12 layers of 768 units. It prints how long its first step took, and all before."""

import time

import numpy as np
import tensorflow as tf

LAYERS, WIDTH, HEADS, WORDS, LENGTH = 12, 768, 12, 30522, 16


def dense(x, units, name):
    with tf.variable_scope(name):
        kernel = tf.get_variable("kernel", [int(x.shape[-1]), units])
        return tf.matmul(x, kernel) + tf.get_variable("bias", [units], initializer=tf.zeros_initializer())


def normalized(x, name):
    with tf.variable_scope(name):
        mean, variance = tf.nn.moments(x, [1], keep_dims=True)
        scale = tf.get_variable("scale", [WIDTH], initializer=tf.ones_initializer())
        offset = tf.get_variable("offset", [WIDTH], initializer=tf.zeros_initializer())
        return tf.nn.batch_normalization(x, mean, variance, offset, scale, 1e-12)


def by_head(x):
    return tf.transpose(tf.reshape(x, [-1, LENGTH, HEADS, WIDTH // HEADS]), [0, 2, 1, 3])


def block(x):
    query, key, value = [by_head(dense(x, WIDTH, name)) for name in ("query", "key", "value")]
    attention = tf.nn.dropout(tf.nn.softmax(tf.matmul(query, key, transpose_b=True) / 8), 0.9)
    mixed = tf.reshape(tf.transpose(tf.matmul(attention, value), [0, 2, 1, 3]), [-1, WIDTH])
    x = normalized(x + tf.nn.dropout(dense(mixed, WIDTH, "mix"), 0.9), "first")
    inner = dense(x, 4 * WIDTH, "expand")
    inner = inner * 0.5 * (1 + tf.tanh(0.7979 * (inner + 0.044715 * inner**3)))
    return normalized(x + tf.nn.dropout(dense(inner, WIDTH, "reduce"), 0.9), "second")


started = time.perf_counter()
words = tf.placeholder(tf.int32, [None, LENGTH])
hidden = tf.gather(tf.get_variable("embeddings", [WORDS, WIDTH]), tf.reshape(words, [-1]))
for layer in range(LAYERS):
    with tf.variable_scope(f"layer_{layer}"):
        hidden = block(hidden)
loss = tf.reduce_mean(tf.square(dense(hidden, 1, "head") - 1))
train = tf.train.AdamOptimizer(1e-5).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    ready = time.perf_counter()
    sess.run([train, loss], {words: np.ones((2, LENGTH))})
    print(time.perf_counter() - ready, ready - started)
