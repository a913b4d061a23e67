"""Gives each side a protected working copy and a Python to run in."""
