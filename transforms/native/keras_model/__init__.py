"""Gives a graph's state to Keras layers and models, where it can be lifted out of the code that builds the graph."""

from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.state import KerasModelState

__all__ = ["NeedsStore", "KerasModelState"]
