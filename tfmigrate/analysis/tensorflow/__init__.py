"""Facts about TensorFlow code: what its names mean, and what a whole program builds and runs."""
