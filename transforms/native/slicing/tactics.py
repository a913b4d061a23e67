"""The choices that a plan is made under, and the exceptions that ask for another attempt with other choices."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tfmigrate.core.blocked import Blocked


@dataclass(frozen=True)
class Tactics:
    """The choices that one attempt at a plan starts from."""

    # Keras layers own the state, rather than the weight store.
    keras_model: bool = False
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
    # Functions whose statements are sorted, since some runs must do without a part of them.
    opened: frozenset[ast.AST] = frozenset()
    may_open: bool = False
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
    """Other tactics may get past it. Each keyword names a set in them, and what to add to it."""

    def __init__(self, blocked: Blocked, **more: Iterable[ast.AST]) -> None:
        super().__init__(blocked.path, blocked.line, blocked.code, blocked.cause)
        self.more = {name: frozenset(nodes) for name, nodes in more.items()}

    def cure(self, tactics: Tactics) -> Tactics:
        allowed = {name: nodes for name, nodes in self.more.items() if name != "opened" or tactics.may_open}
        return replace(tactics, **{name: getattr(tactics, name) | nodes for name, nodes in allowed.items()})
