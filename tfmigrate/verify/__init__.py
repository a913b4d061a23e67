"""Runs an original and its migration from the same start, and says where their numbers part."""
