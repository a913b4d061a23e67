"""Finds mistakes in code that is already TF2, and cures those that are safe to cure."""
