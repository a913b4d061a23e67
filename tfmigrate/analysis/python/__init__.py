"""Facts about Python code. Nothing here knows of TensorFlow."""
