"""Lowers graphs and Sessions to Keras-owned state and step functions."""
