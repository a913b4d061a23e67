"""The object that a function's state moves to, and the members that it holds."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain.values import Frame, Kind, Node, Value
from tfmigrate.transforms.editing.fresh_names import first_free, identifier
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.attributes import OF_KERAS, SET_BY_KERAS

STATE = (Kind.VARIABLE, Kind.LAYER)
METHODS = ("optimizer", "compile", "fit", "predict", "evaluate", "summary", "save", "export", "train_step")


class NeedsStore(Exception):
    """The state cannot be lifted out of the code that builds the graph."""


@dataclass(eq=False)
class Member:
    name: str
    variables: set[Node]
    # The statement that it comes from, which gives its place in the constructor.
    statement: ast.stmt
    # Code that makes it, unless that statement itself does.
    constructor: Callable[[], str] | None = None
    is_layer: bool = False
    # What a shared member was made with, so that every use can be checked to mean the same.
    settings: str = ""
    # It is a list, with an item for each turn of this loop.
    loop: ast.For | None = None
    # The members of a helper that became a layer.
    inner: "Holder | None" = None
    # A stock layer's weights by their names in a checkpoint, if those are not the layer's own.
    weights: dict[str, str] = field(default_factory=dict)
    # For a name that the author set, what each call of the function put there.
    values: list[tuple[Frame, Value]] = field(default_factory=list)


def new_attributes() -> Callable[..., str]:
    """Gives out the attribute names of a class that has none yet."""
    taken = {*OF_KERAS, *SET_BY_KERAS, *METHODS}

    def fresh(*wishes: str) -> str:
        words = [identifier(wish) for wish in wishes if wish]
        taken.add(name := first_free([*words, f"{words[0]}_" * (words[0] in OF_KERAS)], taken))
        return name

    return fresh


@dataclass(eq=False)
class Holder:
    scope: ast.AST
    file: File
    # What the function's code puts before a member's name: "self.", "model." or nothing.
    prefix: str
    fresh: Callable[..., str] = field(default_factory=new_attributes)
    members: list[Member] = field(default_factory=list)
    # The expressions that now stand for a member, with code for it.
    uses: dict[ast.expr, str] = field(default_factory=dict)

    def holding(self, variables: Iterable[Node]) -> list[Member]:
        wanted = set(variables)
        return [member for member in self.members if member.variables & wanted]

    @property
    def variables(self) -> set[Node]:
        return {variable for member in self.members for variable in member.variables}

    def rename_uses(self) -> None:
        for expr, code in self.uses.items():
            self.file.became_attribute[expr] = self.file.edit_count(expr)
            self.file.replace(expr, self.prefix + code)

    def as_self(self) -> dict[ast.AST, str]:
        unwrapped = self.file.unwrapped_variables
        return {expr: f"self.{code}" + ".value" * (expr in unwrapped) for expr, code in self.uses.items()}


def variables_of(nodes: Iterable[Node]) -> set[Node]:
    """With the weights of the cells and layer objects among the nodes."""
    listed = list(nodes)
    layers = (part for node in listed if node.kind is Kind.LAYER for part in node.upstream())
    return {n for n in listed if n.kind is Kind.VARIABLE} | {p.facts.weights for p in layers if p.facts.weights}
