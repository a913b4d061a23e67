import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import argparse
p = argparse.ArgumentParser()
p.add_argument('--reg', type=float, default=.1)
args = p.parse_args()
x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable(tf.ones([2, 1]))


model = Model()
optimizer = keras.optimizers.SGD(.1)


@calls.step(x_spec, pinned=True)
def loss(x):
    return tf.reduce_mean(tf.matmul(x, model.w) ** 2) + args.reg * tf.nn.l2_loss(model.w)


@calls.step(x_spec, pinned=True)
def train_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.matmul(x, model.w) ** 2) + args.reg * tf.nn.l2_loss(model.w)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)


loss.get_concrete_function()  # traced now, before what it reads can change
train_step.get_concrete_function()  # traced now, before what it reads can change

for e in range(2):
    train_step(X)
    vars(args)['reg'] = 5.
print(loss(X).numpy())
