"""Reads the files that a program wrote."""
