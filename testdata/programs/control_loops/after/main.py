"""cond, while_loop, scan, map_fn and a TensorArray, all under a gradient."""
import tensorflow as tf
import keras
from tf_support import calls

series_spec = tf.TensorSpec([None], tf.float32)
squash_spec = tf.TensorSpec([], tf.bool)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.decay = keras.Variable(0.5)


model = Model()

optimizer = keras.optimizers.SGD(0.01)


@calls.step(series_spec, squash_spec)
def train_step(series, squash):
    def body(index, powers):
        return index + 1, powers.write(index, bent[index] * model.decay.value ** tf.cast(index, dtype=tf.float32))

    with tf.GradientTape() as tape:
        smoothed = tf.scan(lambda last, value: model.decay * last + value, series, initializer=0.0)
        bent = tf.cond(squash, lambda: tf.map_fn(tf.tanh, smoothed), lambda: smoothed)
        count = tf.shape(series)[0]
        _, powers = tf.while_loop(lambda index, _: index < count, body, [0, tf.TensorArray(tf.float32, size=count)])
        loss = tf.square(tf.reduce_sum(powers.stack()) - 1)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for step in range(4):
    print("%.5f" % train_step([1.0, 2.0, -1.0, 0.5][: step + 1], step % 2 == 1).numpy())
print("%.5f" % model.decay.numpy())
