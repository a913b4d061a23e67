"""The script makes the placeholders and runs the model's tensors."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, losses, optimizers


class Classifier(keras.Model):
    def __init__(self, images, labels, hidden, rate):
        super().__init__()
        self.h = keras.layers.Dense(hidden, tf.nn.relu)
        self.logits_dense = keras.layers.Dense(2)
        self.optimizer = optimizers.Momentum(momentum=0.5)

    def call(self, images):
        h = self.h(images)
        return self.logits_dense(h)

    @calls.step(tf.TensorSpec([None, 3], tf.float32))
    def logits(self, images):
        return self(images)

    @calls.step(tf.TensorSpec([None, 3], tf.float32), tf.TensorSpec([None], tf.int32))
    def evaluate_loss(self, images, labels):
        logits = self(images)
        return losses.sparse_softmax_cross_entropy(labels, logits)

    @calls.step(
        tf.TensorSpec([None, 3], tf.float32),
        tf.TensorSpec([None], tf.int32),
        tf.TensorSpec([], tf.float32),
    )
    def train_step(self, images, labels, rate):
        logits = self(images)
        loss = losses.sparse_softmax_cross_entropy(labels, logits)
        self.optimizer.minimize(loss, var_list=self.trainable_variables, learning_rate=rate)


images_spec = tf.TensorSpec([None, 3], tf.float32)
labels_spec = tf.TensorSpec([None], tf.int32)
rate_spec = tf.TensorSpec([], tf.float32)
model = Classifier(images_spec, labels_spec, 5, rate_spec)
rows = np.arange(6.0).reshape(2, 3) / 6
for turn in range(3):
    model.train_step(rows, [0, 1], 0.5 / (turn + 1))
    print("%.5f" % model.evaluate_loss(rows, [0, 1]).numpy())
print("%.5f" % model.logits(rows).numpy()[0, 0])
