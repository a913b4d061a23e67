"""Replaces Sessions and placeholders with functions, and gives a graph's state to Keras."""

from tfmigrate.transforms.graph.following import builds_graph, lines_that_may_resume
from tfmigrate.transforms.graph.lowering import lower
from tfmigrate.transforms.graph.plan import Lowered
from tfmigrate.transforms.graph.tactics import Tactics

__all__ = ["Lowered", "Tactics", "builds_graph", "lines_that_may_resume", "lower"]
