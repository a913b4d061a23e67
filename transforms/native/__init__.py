"""Replaces Sessions and placeholders with functions, and gives a graph's state to Keras."""

from tfmigrate.analysis.tensorflow.program_interpreter import builds_graph, lines_that_may_resume
from tfmigrate.transforms.native.lowering import lower
from tfmigrate.transforms.native.plan import Lowered
from tfmigrate.transforms.native.slicing.tactics import Tactics

__all__ = ["Lowered", "Tactics", "builds_graph", "lines_that_may_resume", "lower"]
