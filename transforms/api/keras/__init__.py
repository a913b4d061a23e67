"""Takes Keras 2 code to Keras 3."""
