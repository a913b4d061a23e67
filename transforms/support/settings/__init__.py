"""Flags, hyperparameters and small helpers."""
