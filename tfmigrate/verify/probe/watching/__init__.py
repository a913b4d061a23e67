"""Sees what a program does: its runs, steps, printed lines, tests and writes."""
