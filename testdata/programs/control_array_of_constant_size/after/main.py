"""A TensorArray that depends on no input is filled by a loop that does."""
import tensorflow as tf
from tf_support import calls

x_spec = tf.TensorSpec([], tf.float32)


@calls.step(x_spec)
def stacked(x):
    powers = tf.TensorArray(tf.float32, size=3)
    _, filled = tf.while_loop(lambda i, _: i < 3, lambda i, a: (i + 1, a.write(i, x ** tf.cast(i, dtype=tf.float32))), (0, powers))
    return filled.stack()


print(stacked(x=1.5).numpy())
