"""Gives moved code a way to refer to each value that it reads."""
