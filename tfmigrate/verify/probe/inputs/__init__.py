"""Makes up inputs where a program has no data."""
