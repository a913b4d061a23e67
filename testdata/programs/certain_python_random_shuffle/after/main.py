import numpy as np
import tensorflow as tf

from tf_support import calls, layers, losses, optimizers

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import random
random.seed(3)
x_spec = tf.TensorSpec([None, 2], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)
optimizer = optimizers.Adam(.05)


@calls.step(x_spec, y_spec)
def train_step(x, y):
    h = layers.dense(x, 3, tf.nn.relu)
    loss = losses.mean_squared_error(y, layers.dense(h, 1))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

order = list(range(6))
for e in range(3):
    random.shuffle(order)
    print(order, train_step(X[order[:3]], Y[order[:3]]).numpy())
