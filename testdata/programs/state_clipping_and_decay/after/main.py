"""Clipped gradients, a global step and a decaying rate."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, initializers, optimizers, schedules

random = np.random.RandomState(8)
inputs, targets = 3 * random.randn(10, 4), random.randn(10, 2)

x_spec = tf.TensorSpec([None, 4], tf.float32)
y_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable(initializers.RandomNormal(), shape=[4, 2], name="w")
        self.b = keras.Variable(initializers.Constant(0.3), shape=[2], name="b")
        self.global_step = keras.Variable(0, trainable=False, name="global_step")


model = Model()
optimizer = optimizers.Momentum(use_nesterov=True, momentum=0.9)


@calls.step()
def rate():
    return schedules.exponential_decay(0.2, model.global_step, 2, 0.5, staircase=True)


@calls.step(x_spec, y_spec)
def train_step(x, y):
    loss = tf.nn.l2_loss(tf.nn.bias_add(tf.matmul(x, model.w.value), model.b.value) - y) / 10
    rate = schedules.exponential_decay(0.2, model.global_step, 2, 0.5, staircase=True)
    optimizer.learning_rate = rate
    pairs = optimizer.compute_gradients(loss, var_list=model.trainable_variables)
    clipped = [(tf.clip_by_value(gradient, -1.0, 1.0), variable) for gradient, variable in pairs]
    optimizer.apply_gradients(clipped, global_step=model.global_step)
    return loss


for _ in range(6):
    value = train_step(inputs, targets).numpy()
    print(int(model.global_step.numpy()), "%.5f" % value, "%.5f" % rate().numpy())
