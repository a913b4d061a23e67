"""Helpers that keep the arithmetic, names and file formats of TensorFlow 1."""
