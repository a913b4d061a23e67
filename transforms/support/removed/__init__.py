"""`tf.contrib` for programs that still build a graph. A module has the members of its namesake that still work."""
