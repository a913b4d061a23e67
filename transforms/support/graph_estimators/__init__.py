"""`tf.estimator` for programs that still build a graph, and the loops that run such a graph."""
