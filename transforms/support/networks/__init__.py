"""`tf.layers`, slim and the layers of contrib."""
