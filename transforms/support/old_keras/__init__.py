"""Keras as it was in TensorFlow 1.15."""
