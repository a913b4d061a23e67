"""Only variables pass between the two scripts, so this one may be native."""
import tensorflow as tf

from tf_support import calls, checkpoints, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
with store.scope("net"):
    w = store.get("w", initializer=2.0)
optimizer = store.add_optimizer(optimizers.Adam(0.1))


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(w * x - 1.0))
    optimizer.minimize(loss)
    return loss


saver = checkpoints.Saver()
if tf.train.latest_checkpoint("."):
    saver.restore(tf.train.latest_checkpoint("."))
for _ in range(2):
    print(train_step([1.0, 2.0]).numpy())
saver.save("./model")
