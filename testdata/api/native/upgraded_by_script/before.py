try:
    import tensorflow.compat.v1 as tf
    tf.disable_v2_behavior()
except ImportError:
    import tensorflow as tf

x = tf.constant([[1.0, 2.0], [3.0, 5.0]])
results = {
    "where": tf.where(tf.constant([True, False]), x, -x),
    "inverse": tf.matrix_inverse(x),
    "kept": tf.nn.dropout(x, rate=0.0),
}
