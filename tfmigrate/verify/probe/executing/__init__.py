"""Loads and runs the user's code, with its loops shortened."""
