"""The names of `tf.keras` in a program with a graph: each is known to keep its numbers, or blocks the program."""

import ast
from collections.abc import Iterable, Iterator

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Const, Library
from tfmigrate.analysis.tensorflow.names import keras_tables
from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import Source, source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.state import keras_layers

_ROOT = "tensorflow.keras."


def _uses(facts: ProgramIndex, tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Each Keras name that the file spells, also through a name that it gave to a module."""
    source = source_of(tree)
    yield from ((r.name.removeprefix(_ROOT), r.node) for r in source.references.values() if r.name.startswith(_ROOT))
    for node in source.nodes(ast.Attribute):
        match facts.values(node.value) if source.whole_chain(node) not in source.references else []:
            case [Library(name=module)] if module.startswith(_ROOT[:-1]):
                if module.removeprefix(_ROOT[:-1]).lstrip(".") in keras_tables.MODULES:
                    yield f"{module}.{node.attr}".removeprefix(_ROOT), node


def check(facts: ProgramIndex, paths: Iterable[str]) -> None:
    spelled = set()
    for file in paths:
        source = source_of(facts.modules.trees[file])
        for path, node in _uses(facts, source.tree):
            spelled.add(path)
            if not keras_tables.is_known(path):
                cause = f"`tf.keras.{path}` is not known to do in Keras 3 what it did in a graph"
                raise Blocked(file, node.lineno, "TFM308", cause)
            if keras_tables.CHANGED_IN_TF2.match(path) and _may_be_for_tf2(source):
                cause = f"`tf.keras.{path}` differs between TensorFlow 1 and 2, and this file may be for either"
                raise Blocked(file, node.lineno, "TFM308", cause)
        _check_standalone(file, source)
    for event in facts.events(actions.KERAS):
        if (path := event.detail.path) in keras_tables.SUCCESSORS and path not in spelled:
            raise event.visit.blocked("TFM308", f"`tf.keras.{path}` is reached in a roundabout way", event.expr)
    _check_masks(facts)
    _check_learning_phase(facts)
    keras_layers.check(facts)


def _check_standalone(file: str, source: Source) -> None:
    """The package `keras` is now Keras 3. What it hands to its own layers is its own affair."""
    for use in source.references.values():
        path = use.name.removeprefix("keras.")
        if path != use.name and keras_tables.CHANGED_IN_KERAS_3.match(path) and not keras_tables.UNCHANGED.match(path):
            callees = (source.callee(outer) for outer in source.ancestors(use.call or use.node))
            if not any(callee.startswith("keras.") for callee in callees):
                cause = f"`{use.name}` may reach the graph, and gives other numbers in Keras 3"
                raise Blocked(file, use.node.lineno, "TFM308", cause)


def _may_be_for_tf2(source: Source) -> bool:
    plain = (use for use in source.references.values() if not use.through_compat)
    return source.uses_compat and any(use.name.startswith(_ROOT[:-1]) for use in plain) and not written_for_tf1(source)


def _check_masks(facts: ProgramIndex) -> None:
    layers = [event for event in facts.events(actions.KERAS) if event.detail.path.startswith("layers.")]
    if keras_layers.own_layers(facts) or not all(keras_tables.MASKING.match(event.detail.path) for event in layers):
        for event in layers:
            masks = event.detail.arguments.keywords.get("mask_zero")
            if masks and not (isinstance(masks, Const) and not masks.value):
                cause = "some Keras layers of this program now treat a mask in another way"
                raise event.visit.blocked("TFM308", cause, event.expr)


def _check_learning_phase(facts: ProgramIndex) -> None:
    """Layers now run when a step is traced, so all must see one phase."""
    for trace in facts.traces:
        events = [event for event in trace.events if event.action is actions.KERAS]
        for event in (event for event in events if event.detail.path == "backend.set_learning_phase"):
            is_constant = all(isinstance(value, Const) for value in event.detail.arguments.all())
            earlier = (
                other.detail.path for other in events if other.time < event.time and other.expr is not event.expr
            )
            is_late = any(path.startswith(("layers.", "backend.set_")) for path in earlier)
            if not is_constant or is_late or facts.events(actions.GRAPH):
                cause = "the learning phase of Keras is not one constant for all layers"
                raise event.visit.blocked("TFM308", cause, event.expr)


def respell(facts: ProgramIndex, file: File) -> None:
    for path, node in _uses(facts, file.tree):
        if successor := keras_tables.SUCCESSORS.get(path):
            plain = successor.removeprefix("tf.")
            code = file.imports.support(successor) if plain == successor else f"{file.tf}.{plain}"
            file.replace(node, code)
