"""Sorts statements into those that stay and those that move, and finds the ones that each run needs."""
