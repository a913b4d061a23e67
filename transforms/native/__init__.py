"""Replaces Sessions and placeholders with functions, and gives a graph's state to Keras."""

from tfmigrate.transforms.native.lowering import check, lower
from tfmigrate.transforms.native.plan import Lowered
from tfmigrate.transforms.native.slicing.choices import Choices

__all__ = ["Choices", "Lowered", "check", "lower"]
