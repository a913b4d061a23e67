"""The choices that a plan is made under, and the exceptions that ask for another attempt with other choices."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tfmigrate.analysis.trace import Blocked


@dataclass(frozen=True)
class Tactics:
    """The choices that one attempt at a plan starts from."""

    # Keras layers own the state, rather than the weight store.
    owned: bool = False
    # Variables and plain values that moved code makes stay within the host's reach.
    keeps_values: bool = False
    # A builder that prints figures may run more than once.
    repeats_messages: bool = False
    # The blocks that must not be split.
    whole: frozenset[ast.AST] = frozenset()
    # Statements that make no tensor but have to move, such as one that chooses among inputs.
    also_moved: frozenset[ast.AST] = frozenset()
    # Methods whose statements are sorted although they are given tensors.
    builders: frozenset[ast.AST] = frozenset()
    # Runs whose step is traced once for each key by which the host picks an update.
    keyed: frozenset[ast.AST] = frozenset()
    # An `if` may be spread over many functions.
    scatters: bool = False
    # XLA compiles the steps that suit it.
    jit: bool = False


class KeepWhole(Exception):
    """Planning has to start again, without splitting this block."""

    def __init__(self, block: ast.AST) -> None:
        self.block = block


class Curable(Blocked):
    """Other tactics may get past it."""

    def __init__(self, blocked: Blocked, also_moved: Iterable[ast.AST] = (), builders: Iterable[ast.AST] = ()) -> None:
        super().__init__(blocked.path, blocked.line, blocked.code, blocked.cause)
        self.also_moved, self.builders = frozenset(also_moved), frozenset(builders)

    def cure(self, tactics: Tactics) -> Tactics:
        return replace(
            tactics, also_moved=tactics.also_moved | self.also_moved, builders=tactics.builders | self.builders
        )
