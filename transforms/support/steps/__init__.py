"""Traces steps, calls them, and feeds them."""
