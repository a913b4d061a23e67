"""The middle rung: building code stays where it is and runs once into a record, and each run becomes a step."""

from tfmigrate.transforms.traced.rewriting import Traced, rewrite_traced

__all__ = ["Traced", "rewrite_traced"]
