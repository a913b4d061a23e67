"""The abstract interpreter's values, its state, and the trace that it records."""
