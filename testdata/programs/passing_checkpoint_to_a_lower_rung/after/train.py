"""Only variables pass between the two scripts, so this one may be native."""
import tensorflow as tf

from tf_support import calls, checkpoints, feeds, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
with store.scope("net"):
    w = store.get("w", initializer=2.0)
optimizer = store.add_optimizer(optimizers.Adam(0.1))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    loss = tf.reduce_mean(tf.square(w * x - 1.0))
    optimizer.minimize(loss)
    return loss, None


saver = checkpoints.Saver()
if tf.train.latest_checkpoint("."):
    saver.restore(tf.train.latest_checkpoint("."))
for _ in range(2):
    print(feeds.to_numpy(train_step([1.0, 2.0]))[0])
saver.save("./model")
