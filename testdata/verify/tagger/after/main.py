"""Tags short texts from their mean embedding, in double precision."""
import numpy as np
import tensorflow as tf

PRECISION = tf.float64

table = tf.Variable(tf.random.uniform([9, 4], -0.5, 0.5, PRECISION))
gate = tf.Variable(tf.random.normal([4, 4], stddev=0.3, dtype=PRECISION))
weights = tf.Variable(tf.random.normal([4, 4], stddev=0.3, dtype=PRECISION))


def train(words, labels, learning_rate=0.5):
    with tf.GradientTape() as tape:
        text = tf.reduce_mean(tf.gather(table, tf.convert_to_tensor(words)), axis=1)
        hidden = tf.nn.dropout(text * tf.sigmoid(tf.matmul(text, gate)), rate=0.2)
        logits = tf.matmul(hidden, weights)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(tf.convert_to_tensor(labels), logits))
    trained = [table, gate, weights]
    for variable, gradient in zip(trained, tape.gradient(loss, trained, unconnected_gradients="zero")):
        variable.assign_sub(learning_rate * tf.convert_to_tensor(gradient))
    return loss


data = np.load("data.npz")
for step in range(6):
    rows = slice(8 * step, 8 * step + 8)
    value = train(data["words"][rows], data["labels"][rows]).numpy()
    print("%.2f" % value)
