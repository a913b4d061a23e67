"""State that stays where its builder made it, in a Keras-owned store of weights by name."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.analysis.tensorflow.names import support_names
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.core.outcome import SignatureChange
from tfmigrate.transforms.editing.program_files import STORE, File, Files
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.proofs.creation_order import Building
from tfmigrate.transforms.native.state import keras_layers
from tfmigrate.transforms.native.writing.definitions import Definitions, Style

_MEMBERS = {"tensorflow.Variable": "new", "tensorflow.name_scope": "name_scope"}


def _use_store(file: File) -> None:
    for node, reference in source_of(file.tree).references.items():
        tests_type = reference.call is None and any(
            isinstance(outer, ast.Call | ast.arg) for outer in list(file.ancestors(node))[1:3]
        )
        if reference.name in _MEMBERS and not tests_type and isinstance(node, ast.expr):
            file.replace(node, f"{file.store}.{_MEMBERS[reference.name]}")


def _save_optimizers_too(facts: ProgramIndex, files: Files) -> None:
    """An optimizer's state does not exist before its first step, so a list of all variables would miss it."""
    for node in {node.expr: node for node in facts.of_kind(Kind.SAVER)}.values():
        listed = argument(node.expr, 0, "var_list") if isinstance(node.expr, ast.Call) else None
        everything = listed and facts.callee(listed) in ("global_variables", "all_variables")
        if (
            everything
            and isinstance(listed, ast.Call)
            and isinstance(node.expr, ast.Call)
            and not listed.args
            and not listed.keywords
        ):
            file = files[node.visit.frame.path]
            file.change_arguments(node.expr, drop=[listed]) if len(node.expr.args) < 2 else file.substitute(
                listed, "None"
            )


class StoredState:
    form = 4

    def __init__(self, steps: Steps, paths: Iterable[str]) -> None:
        self.steps, self.paths = steps, paths
        for variable in steps.facts.of_kind(Kind.VARIABLE) if steps.facts.of_kind(Kind.SAVER) else ():
            if variable.facts.numbered_after_an_op:
                cause = "an op has this variable's name too, which gave it a number in checkpoints"
                advice = "Give the variable the name that it has there, such as `w_1`."
                raise variable.visit.blocked("TFM308", cause, variable.expr, advice)
        self.owners: dict[Node, str] = {}
        self.occupied: set[ast.AST] = set()

    def is_lazy(self, node: Node) -> bool:
        return True

    def needs_building(self) -> bool:
        return True

    def finish_plan(self, building: Building) -> None:
        building.finish(self.steps.stages)

    def rewrite(self) -> Style:
        facts, files = self.steps.facts, self.steps.bindings.files
        for path in self.paths:
            _use_store(files[path])
        _save_optimizers_too(facts, files)
        keras_layers.adopt(self.steps.bindings.units, files)
        return Style()

    def vacated(self) -> None:
        """Nothing moves but what the steps take."""

    def write(self, definitions: Definitions) -> list[SignatureChange]:
        """The builders stay as they are."""
        return []

    def switch_on(self) -> None:
        """Cells, losses and optimizers use the store only once it has been imported."""
        files = self.steps.bindings.files
        for trace in self.steps.facts.traces:
            nodes = [node for node in trace.nodes if node.kind in (Kind.VARIABLE, Kind.LAYER)]
            implied = any(f"tensorflow.{node.op}" in support_names.NEEDS_STORE for node in nodes)
            loaded = (files[path] for path in trace.modules if path in self.paths)
            if nodes and not implied and not any(file.imports.has_added(STORE) for file in loaded):
                code = "from tf_support import weight_store  # noqa: F401 (importing it switches the store on)"
                files[nodes[0].visit.frame.path].imports.for_effect(code)
