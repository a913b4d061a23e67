"""Turns what the two sides recorded into a verdict."""
