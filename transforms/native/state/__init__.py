"""Keeps weights, Keras layers and optimizers where their builder makes them."""
