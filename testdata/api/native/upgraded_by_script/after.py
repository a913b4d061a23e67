import tensorflow as tf
from tf_support import ops

x = tf.constant([[1.0, 2.0], [3.0, 5.0]])
results = {
    "where": ops.where(tf.constant([True, False]), x, -x),
    "inverse": tf.linalg.inv(x),
    "kept": tf.nn.dropout(x, rate=0.0),
}
