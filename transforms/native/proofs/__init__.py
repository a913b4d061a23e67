"""Blocks a plan under which moving code could show."""
