"""Executes Python's statements and expressions on abstract values."""
