"""A small convolutional classifier made of tf.layers."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, initializers, layers, losses

random = np.random.RandomState(9)
pixels = random.rand(8, 36)
digits = random.randint(3, size=8)

x_spec = tf.TensorSpec([None, 36], tf.float32)
y_spec = tf.TensorSpec([None], tf.int32)
training_spec = tf.TensorSpec([], tf.bool)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.conv = keras.layers.Conv2D(4, 3, padding="same", activation=tf.nn.relu)
        self.logits = keras.layers.Dense(3, kernel_initializer=initializers.xavier_initializer())


model = Model()
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)


def forward(x, training):
    image = tf.reshape(x, [-1, 6, 6, 1])
    conv = model.conv(image)
    pool = layers.max_pooling(conv, 2, 2)
    flat = layers.dropout(layers.flatten(pool), rate=0.25, training=training)
    return model.logits(flat)


@calls.step(x_spec, training_spec)
def logits(x, training):
    return forward(x, training)


@calls.step(x_spec, y_spec, training_spec)
def train_step(x, y, training):
    with tf.GradientTape() as tape:
        logits = forward(x, training)
        loss = losses.sparse_softmax_cross_entropy(labels=y, logits=logits)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for step in range(4):
    print("%.5f" % train_step(pixels, digits, training=True).numpy())
print(logits(pixels[:1], training=False).numpy())
