"""Decides which functions are generated, what each holds, and where it is defined."""
