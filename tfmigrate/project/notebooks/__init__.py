"""Presents a notebook as Python text, and writes that text back into its cells."""
