"""Takes chance out of a run: random draws, shuffling, clocks and the order of threads."""
