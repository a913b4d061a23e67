"""Rewrites what Python, numpy, SciPy, pandas and their neighbours have dropped. Every rung needs these."""
