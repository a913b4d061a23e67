"""Writes the planned functions, and removes the code that they replace."""
