import tensorflow as tf

from tf_support import calls, checkpoints, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
w = store.new(2.0)
optimizer = store.add_optimizer(optimizers.GradientDescent(0.1))


@calls.step(x_spec)
def train_step(x):
    optimizer.minimize(tf.reduce_mean(tf.square(w * x)))


saver = checkpoints.Saver()
unsaved = store.new(7.5)

train_step([1, 2])
path = saver.save("./model")
print(sorted(name for name, _ in tf.train.list_variables(path) if name.startswith("Variable")), (w * unsaved).numpy())
