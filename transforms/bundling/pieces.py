"""The parts of a support module that are copied or left out one by one: statements, and the methods of some classes."""

import ast
import textwrap
from dataclasses import dataclass
from functools import cache, cached_property

from tfmigrate.core.walking import first_line, imports_in
from tfmigrate.transforms.bundling import features, options
from tfmigrate.transforms.bundling.features import Feature
from tfmigrate.transforms.bundling.usage import Usage, usage_of
from tfmigrate.transforms.support_sources import Member, parsed, relative_imports

# The modules whose classes are used by the project and the support package alone, but for the methods listed.
# Keras, TensorFlow, TensorBoard or another program calls those.
CLOSED = {
    "averages": "",
    "calls": "get_concrete_function",
    "checkpoints": "",
    "collected": "",
    "distributions": "",
    "hparams": "",
    "mnist": "",
    "optimizers": "apply apply_gradients build learning_rate",
    "scopes": "",
    "summaries": "add_event add_summary close flush get_logdir",
    "trace": """
        close evaluate flush function get_concrete_function graph initialize make_callable numpy restore run save setUp
        test_session weights _resource_apply_dense _resource_apply_sparse
    """,
    "variables": "_initialize_with_initializer",
    "weight_store": "trainable",
}
# `verify` calls these with all their arguments.
_WATCHED = ("initialize", "input_producer")


@dataclass(frozen=True)
class Variant:
    """A piece as one copy has it."""

    # None if it is as in the source.
    text: str | None
    nodes: tuple[ast.AST, ...]

    @cached_property
    def usage(self) -> Usage:
        return usage_of(*self.nodes)

    @cached_property
    def imports(self) -> list[Member]:
        """Those that wait until they are needed."""
        found = (node for root in self.nodes for node in imports_in(root) if isinstance(node, ast.ImportFrom))
        return [member for node in found for member in relative_imports(node).values()]


@dataclass(frozen=True)
class Piece:
    module: str
    node: ast.stmt
    owner: ast.ClassDef | None = None

    @cached_property
    def name(self) -> str:
        """As in "Saver.save"."""
        return ".".join(getattr(part, "name", "") for part in (self.owner, self.node) if part)

    @cached_property
    def methods(self) -> list["Piece"]:
        """Those that are pieces of their own."""
        if not isinstance(self.node, ast.ClassDef):
            return []
        named = usage_of(*(each for each in self.node.body if not isinstance(each, ast.FunctionDef))).names
        functions = (each for each in self.node.body if isinstance(each, ast.FunctionDef))
        return [Piece(self.module, each, self.node) for each in functions if each.name not in named]

    @cached_property
    def text(self) -> str:
        return textwrap.dedent("".join(parsed(self.module).lines[row] for row in self.rows))

    @cached_property
    def features(self) -> frozenset[Feature]:
        """Those that its own text depends on."""
        return features.asked_in(self.text) if isinstance(self.node, ast.FunctionDef) else frozenset()

    @cached_property
    def is_optional(self) -> bool:
        """For a method. A class keeps its first statement, so that it has one."""
        name = self.name.partition(".")[2]
        is_first = self.owner is not None and self.node is self.owner.body[0]
        return not (name.startswith("__") or is_first or name in CLOSED.get(self.module, name).split())

    def is_named(self, usage: Usage) -> bool:
        """For a method."""
        return not self.is_optional or usage.has_name(f".{self.name.partition('.')[2]}")

    def absent_options(self, usage: Usage) -> frozenset[str]:
        if not isinstance(self.node, ast.FunctionDef) or self.node.name in _WATCHED:
            return frozenset()
        if self.owner and not (self.is_optional or (self.node.name == "__init__" and self.module in CLOSED)):
            return frozenset()
        name = self.owner.name if self.owner and self.node.name == "__init__" else self.node.name
        callees = [f".{name}"] if self.owner and name == self.node.name else [f".{name}", name]
        return frozenset(
            node.arg
            for node, _, place in options.options_of(self.node)
            if not any(usage.may_give(callee, place and place - bool(self.owner), node.arg) for callee in callees)
        )

    @property
    def rows(self) -> range:
        """Its lines in the module, from zero."""
        return range(first_line(self.node) - 1, self.node.end_lineno or 0)


@cache
def piece(module: str, statement: ast.stmt) -> Piece:
    return Piece(module, statement)


@cache
def variant(piece: Piece, absent: frozenset[str], lacking: frozenset[Feature]) -> Variant:
    if isinstance(node := piece.node, ast.ClassDef):
        apart = [method.node for method in piece.methods]
        return Variant(None, (*node.decorator_list, *node.bases, *(each for each in node.body if each not in apart)))
    new = old = piece.text
    if piece.features:
        new = features.answered(new, lacking)
    if absent:
        new = options.without(new, absent, node.col_offset)
    if new == old:
        return Variant(None, (node,))
    return Variant(textwrap.indent(new, " " * node.col_offset), tuple(ast.parse(new).body))
