"""Optimizers, and the loops that run them."""
