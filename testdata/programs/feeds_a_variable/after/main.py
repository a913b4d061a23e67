import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.new([[1.0], [2.0]])
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    return tf.reduce_mean(tf.square(tf.matmul(x, w)))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    optimizer.minimize(loss)


data = np.array([[1.0, 0.5], [-0.5, 0.25]])

history = []
for _ in range(3):
    train_step(data)
    history.append(w.numpy())
for earlier in history[:2]:
    print(feeds.with_values({w: earlier}, lambda: loss(data)).numpy())
print(loss(data).numpy())
