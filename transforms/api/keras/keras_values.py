"""What one file's text shows about its Keras objects."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.names import keras_names
from tfmigrate.analysis.tensorflow.names.source import Source, package_of

_KINDS = {
    "Model": "model",
    "Sequential": "model",
    "applications": "model",
    "layers": "layer",
    "metrics": "metric",
    "models": "model",
    "optimizers": "optimizer",
    "utils.PyDataset": "sequence",
    "utils.Sequence": "sequence",
}
# These take a symbolic tensor in Keras 3 too.
_INSPECTING = ("backend.int_shape", "backend.is_keras_tensor", "backend.ndim", "backend.dtype")


def keras_path(source: Source, node: ast.AST | None) -> str:
    """Such as "layers.Dense", for any spelling of it. Empty for anything else."""
    root, path = keras_names.split(source.name_of(node))
    return keras_names.modern(path) or "" if root else ""


def kind_of(source: Source, node: ast.AST | None) -> str:
    """One of `_KINDS` for a class, or for an expression that is only ever given such objects. Otherwise empty."""
    if isinstance(node, ast.ClassDef):
        return next(filter(None, (_kind_of_class(source, base) for base in node.bases)), "")
    if isinstance(node, ast.Call):
        return _kind_of_class(source, node.func)
    if isinstance(node, ast.Attribute) and node.attr == "optimizer" and ast.unparse(node.value).endswith("model"):
        return "optimizer"
    kinds = {kind_of(source, value) if isinstance(value, ast.Call) else "" for value in source.values_of(node)}
    return kinds.pop() if len(kinds) == 1 else ""


def _kind_of_class(source: Source, node: ast.expr) -> str:
    if path := keras_path(source, node):
        return _KINDS.get(path) or _KINDS.get(package_of(path), "")
    if source.name_of(node).startswith("tensorflow.metrics.") and source.name_of(node).split(".")[2][0].isupper():
        return "metric"
    own = source.definition(node)
    if isinstance(own, ast.ClassDef) and own not in source.ancestors(node):
        return next(filter(None, (_KINDS.get(_base_key(source, base), "") for base in own.bases)), "")
    return ""


def _base_key(source: Source, base: ast.expr) -> str:
    path = keras_path(source, base)
    return path if path in _KINDS else package_of(path)


def symbolic_uses(source: Source) -> Iterator[ast.Call]:
    """Calls of TensorFlow or backend functions on what `keras.Input` gives, or on a layer's result for it."""
    if not any(keras_path(source, node) in ("Input", "layers.Input") for node in source.references):
        return
    symbolic: set[tuple[ast.AST, str]] = set()

    def is_symbolic(node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return (source.scope_of(node), node.id) in symbolic
        if isinstance(node, ast.Call):
            applies_layer = kind_of(source, node.func) == "layer" or keras_path(source, node.func).startswith("layers.")
            is_input = keras_path(source, node.func) in ("Input", "layers.Input")
            return is_input or (applies_layer and any(map(is_symbolic, node.args)))
        return isinstance(node, ast.List | ast.Tuple | ast.BinOp) and any(map(is_symbolic, ast.iter_child_nodes(node)))

    def order(node: ast.Assign | ast.Call) -> tuple[int, int, bool]:
        return node.end_lineno or 0, node.end_col_offset or 0, isinstance(node, ast.Assign)

    events: list[ast.Assign | ast.Call] = [*source.nodes(ast.Assign), *source.nodes(ast.Call)]
    for node in sorted(events, key=order):
        if isinstance(node, ast.Call):
            if _needs_real_tensors(source, node) and any(map(is_symbolic, node.args)):
                yield node
        elif isinstance(target := node.targets[0], ast.Name):
            (symbolic.add if is_symbolic(node.value) else symbolic.discard)((source.scope_of(node), target.id))


def _needs_real_tensors(source: Source, call: ast.Call) -> bool:
    if path := keras_path(source, call.func):
        return package_of(path) == "backend" and path not in _INSPECTING
    return source.callee(call).startswith("tensorflow.") and not source.callee(call).startswith("tensorflow.nest.")
