import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, optimizers

x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([[1.0], [-2.0]], name="w")


model = Model()
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def score(x):
    return tf.matmul(x, model.w, name="score")


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    score = tf.matmul(x, model.w, name="score")
    loss = tf.reduce_mean(tf.square(score), name="loss")
    optimizer.minimize(loss, name="train", var_list=model.trainable_variables)
    return None, loss


data = np.array([[1.0, 0.5], [-0.5, 0.75]])

for _ in range(2):
    print(feeds.to_numpy(train_step(data))[1])
print(score(data).numpy().sum())
print(model.w.numpy().sum())
