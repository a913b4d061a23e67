"""A Keras layer or model that will own some of a graph's state, and the members that it holds."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain.values import Node
from tfmigrate.transforms.editing.fresh_names import first_free, identifier
from tfmigrate.transforms.editing.program_files import File

LAYER_ATTRIBUTES = frozenset(
    """activity_regularizer add_loss add_metric add_variable add_weight autocast build build_from_config built call
    compute_dtype compute_mask compute_output_shape count_params dtype dtype_policy from_config get_config get_weights
    input input_dtype input_spec losses metrics non_trainable_variables non_trainable_weights output path quantize
    set_weights supports_masking trainable trainable_variables trainable_weights variable_dtype variables weights
    __call__ __setattr__ __delattr__ __getattr__ __new__ __slots__ _layers _variables _losses _metrics _trainable
    _trainable_variables _build_by_run_for_kwargs _path _tracker""".split()  # noqa: SIM905
)
MODEL_ATTRIBUTES = LAYER_ATTRIBUTES | frozenset(
    "name layers loss optimizer compile compiled fit predict evaluate summary save export train_step test_step".split()  # noqa: SIM905
)


class NeedsStore(Exception):
    """The state cannot be lifted out of the code that builds the graph."""


@dataclass(eq=False)
class Member:
    name: str
    variables: set[Node]
    # The statement that it comes from, which gives its place in `__init__`.
    statement: ast.stmt
    # Code that makes it, unless that statement itself does.
    constructor: Callable[[], str] | None = None
    is_layer: bool = False
    # What a shared member was made with, so that every use can be checked to mean the same.
    settings: str = ""


@dataclass(eq=False)
class Holder:
    scope: ast.AST
    file: File
    # How code outside `call` and `__init__` names it.
    owner: str
    members: list[Member] = field(default_factory=list)
    taken: set[str] = field(default_factory=lambda: set(MODEL_ATTRIBUTES))
    # The expressions that become an attribute, and its name.
    uses: dict[ast.expr, str] = field(default_factory=dict)
    # What its constructor reads.
    arguments: list[ast.expr] = field(default_factory=list)

    def attribute(self, *wishes: str) -> str:
        words = [identifier(wish) for wish in wishes if wish]
        name = first_free([*words, f"{words[0]}_"], self.taken)
        self.taken.add(name)
        return name

    def holding(self, variables: Iterable[Node]) -> list[Member]:
        wanted = set(variables)
        return [member for member in self.members if member.variables & wanted]

    @property
    def variables(self) -> set[Node]:
        return {variable for member in self.members for variable in member.variables}

    def rename_uses(self) -> None:
        for expr, name in self.uses.items():
            self.file.became_attribute[expr] = self.file.edit_count(expr)
            self.file.replace(expr, f"{self.owner}.{name}")

    def as_self(self) -> dict[ast.AST, str]:
        return {
            expr: f"self.{name}" + ".value" * (expr in self.file.unwrapped_variables)
            for expr, name in self.uses.items()
        }
