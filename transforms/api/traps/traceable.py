"""Proves that an eager function computes the same under `tf.function`: it holds only tensors and stock Keras."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.api.keras.keras_values import keras_path
from tfmigrate.transforms.editing.arguments import Arguments, literal

# These give tensors for tensors, and draw no random numbers.
_OPS = re.compile(
    r"tensorflow\.(?:(?:math|linalg)\.\w+|nn\.(?!\w*dropout|\w*sample|nce)\w+|reduce_\w+|(?:zeros|ones)(?:_like)?"
    r"|GradientTape|abs|add|add_n|argmax|cast|clip_by_\w+|concat|constant|equal|exp|expand_dims|gather|matmul|maximum"
    r"|minimum|multiply|one_hot|pow|reshape|shape|sigmoid|sqrt|square|squeeze|stack|stop_gradient|subtract|tanh"
    r"|transpose|where)"
)
_STOCK = re.compile(r"Input|(?:models\.)?(?:Model|Sequential)|(?:losses|metrics|optimizers|layers)\.(?!Lambda)\w+")
_METHODS = ("gradient", "watch", "apply", "apply_gradients", "update_state", "assign", "assign_add", "assign_sub")
_ATTRIBUTES = (*_METHODS, "trainable_variables", "trainable_weights", "losses", "shape", "dtype")
_PLAIN = (
    *(ast.Assign, ast.Expr, ast.Return, ast.With, ast.withitem, ast.Tuple, ast.List, ast.Constant, ast.keyword),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.USub, ast.Subscript, ast.Slice, ast.expr_context),
)
# What changes a model or an optimizer from outside, and would not reach a trace.
_SETTINGS = ("trainable", "learning_rate", "lr", "rate")
_FEEDS = ("from_tensor_slices", "batch")
_KEEPS_TENSORS = ("take", "skip", "repeat", "shuffle", "prefetch", "cache", "map")


def is_traceable(source: Source, function: ast.FunctionDef) -> bool:
    stored = (node.attr for node in source.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store))
    if any(name in _SETTINGS for name in stored) or source.nodes(ast.Global):
        return False
    uses = (name for name in source.nodes(ast.Name) if source.definition(name) is function)
    return _is_pure(source, function, ()) and all(_is_called_on_tensors(source, use) for use in uses)


def _is_called_on_tensors(source: Source, use: ast.Name) -> bool:
    """An array would become a tensor too early, and a Python value would cost a trace."""
    call = source.parents[use]
    if not isinstance(call, ast.Call) or call.func is not use or call.keywords:
        return False
    return all(_is_tensor(source, argument) for argument in call.args)


def _is_tensor(source: Source, node: ast.expr) -> bool:
    if not isinstance(node, ast.Name):
        return False
    stores = source.stores(node.id, node)
    return bool(stores) and all(_binds_tensor(source, store) for store in stores)


def _binds_tensor(source: Source, store: ast.AST) -> bool:
    statement = source.statement_of(store)
    if isinstance(statement, ast.Assign):
        return bool(_OPS.fullmatch(source.callee(statement.value)))
    if not isinstance(statement, ast.For):
        return False
    over, target = statement.iter, statement.target
    if isinstance(over, ast.Call) and ast.unparse(over.func) == "enumerate" and isinstance(target, ast.Tuple):
        return store is not target.elts[0] and _is_dataset(source, over.args[0], ())
    return _is_dataset(source, over, ())


def _is_dataset(source: Source, node: ast.AST, open_names: tuple[str, ...]) -> bool:
    if isinstance(node, ast.Name):
        values = source.values_of(node)
        inner = (*open_names, node.id)
        return node.id in open_names or bool(values) and all(_is_dataset(source, value, inner) for value in values)
    if source.callee(node).startswith("tensorflow.data.Dataset."):
        return True
    match node:
        case ast.Call(func=ast.Attribute(value=value, attr=method)) if method in (*_FEEDS, *_KEEPS_TENSORS):
            return _is_dataset(source, value, open_names)
    return False


def _is_pure(source: Source, function: ast.FunctionDef, callers: tuple[ast.AST, ...]) -> bool:
    if function in callers or function.decorator_list or function not in source.tree.body or function.args.defaults:
        return False
    return all(_is_plain(source, statement, (*callers, function)) for statement in function.body)


def _is_plain(source: Source, node: ast.AST, callers: tuple[ast.AST, ...]) -> bool:
    if node in source.references:
        name = source.name_of(node)
        is_type = re.fullmatch(r"tensorflow\.(?:float|int)\d+", name)
        return bool(is_type or _OPS.fullmatch(name) or keras_path(source, node).startswith("losses."))
    if isinstance(node, ast.Name):
        return _is_steady(source, node, callers)
    if isinstance(node, ast.Attribute):
        allowed = node.attr in _ATTRIBUTES and isinstance(node.ctx, ast.Load)
    elif isinstance(node, ast.Call):
        # A parameter could be any callable.
        allowed = not isinstance(node.func, ast.Name) or not _is_local(source, node.func)
    else:
        allowed = isinstance(node, _PLAIN) and not isinstance(getattr(node, "ctx", None), ast.Del)
        allowed &= not (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
    return allowed and all(_is_plain(source, child, callers) for child in ast.iter_child_nodes(node))


def _is_local(source: Source, name: ast.Name) -> bool:
    stores = source.stores(name.id, name)
    return any(isinstance(store, ast.arg) or source.scope_of(store) is not source.tree for store in stores)


def _is_steady(source: Source, name: ast.Name, callers: tuple[ast.AST, ...]) -> bool:
    """A trace keeps the value that a global had, so it must have only one."""
    stores = source.stores(name.id, name)
    if _is_local(source, name) or (not stores and name.id == "zip"):
        return True
    if len(stores) != 1 or source.statement_of(stores[0]) not in source.tree.body:
        return False
    if isinstance(stores[0], ast.FunctionDef):
        return _is_pure(source, stores[0], callers)
    statement = source.statement_of(stores[0])
    if not isinstance(statement, ast.Assign):
        return False
    holder = source.parents[stores[0]]
    if isinstance(holder, ast.Tuple):
        paired = isinstance(statement.value, ast.Tuple) and len(statement.value.elts) == len(holder.elts)
        return paired and all(_is_stock(source, value) for value in getattr(statement.value, "elts", ()))
    return _is_stock(source, statement.value) and not _grows(source, name)


def _grows(source: Source, model: ast.Name) -> bool:
    """`model.add(...)` may bring any layer."""
    added = (call for call in source.method_calls("add") if ast.unparse(call.func) == f"{model.id}.add")
    return not all(_is_stock(source, layer) for call in added for layer in call.args)


def _is_stock(source: Source, value: ast.AST) -> bool:
    """A constant, a variable, or a Keras object with none of the project's own code in it."""
    if literal(value) is not ... or source.callee(value) in ("tensorflow.Variable", "tensorflow.constant"):
        return True
    if not isinstance(value, ast.Call) or not _STOCK.fullmatch(keras_path(source, value.func)):
        return False
    given = [*value.args, *(keyword.value for keyword in value.keywords)]
    return Arguments(value).complete and all(_is_setting(source, part) for part in given)


def _is_setting(source: Source, node: ast.expr) -> bool:
    if isinstance(node, ast.List | ast.Tuple):
        return all(_is_setting(source, item) for item in node.elts)
    if isinstance(node, ast.Name) and (value := source.definition(node)) is not node:
        return literal(value) is not ...
    return bool(_OPS.fullmatch(source.name_of(node))) or _is_stock(source, node)
