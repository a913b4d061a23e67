"""Puts awkward TensorFlow 1 code another way before it is planned."""
