"""What a plan is made under."""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class Choices:
    # Keras layers own the state, rather than the weight store.
    keras_model: bool = False
    # The blocks that move in one piece.
    whole: frozenset[ast.AST] = frozenset()
    # XLA compiles the steps that suit it.
    jit: bool = False


class KeepWhole(Exception):
    """Planning has to start again, without splitting this block."""

    def __init__(self, block: ast.AST) -> None:
        self.block = block
