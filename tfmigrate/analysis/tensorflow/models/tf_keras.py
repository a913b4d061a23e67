"""`tf.keras` in a graph. What `keras_tables` does not list blocks the program."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.actions import KerasUse
from tfmigrate.analysis.tensorflow.domain.containers import sequence
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Const,
    Host,
    Instance,
    Kind,
    Library,
    Node,
    Value,
    flatten,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import tf_state
from tfmigrate.analysis.tensorflow.names import keras_tables

# Given as None, False or 0, these change nothing.
_WHEN_OFF = ("dropout", "recurrent_dropout", "stateful", "fused")
_INPUT_SHAPES = ("input_shape", "batch_input_shape", "input_dim")
_INHERITED = ("__init__", "__call__", "apply", "build", "add_weight", "add_variable")


def _refuse(m: Machine, what: str, expr: ast.AST) -> None:
    m.block("TFM308", f"{what} is not known to do in Keras 3 what it did in a graph", expr)


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    """Checks the call. Most results are left to the rules for all layers and ops."""
    path = name.removeprefix("keras.")
    if path == name or keras_tables.HOST.match(path):
        return HOST if path == "backend.image_data_format" else None
    if path.endswith(".instance"):
        return _call_object(m, name, args, expr)
    if not keras_tables.is_known(path) or path in keras_tables.OWN_BASES:
        _refuse(m, f"`tf.{name}`", expr)
        return m.host(expr)
    m.event(actions.KERAS, expr, detail=KerasUse(path, args))
    if not path.startswith(("backend.", "losses.", "metrics.", "activations.")) or path.endswith("_phase"):
        m.event(actions.NEEDS_STORE, expr)
    if path in keras_tables.LAYERS:
        _check_arguments(m, path, args, expr)
        if path in keras_tables.SEQUENTIAL:
            _build_early(m, nodes_in(*args.all()), args, expr)
    elif path in ("initializers.Zeros", "initializers.Ones", "initializers.zeros", "initializers.ones") and args.all():
        _refuse(m, f"an argument of `tf.{name}`", expr)
    elif keras_tables.SUCCESSORS.get(path, "").startswith("tf.") and args.keywords.keys() - {"dtype"}:
        _refuse(m, f"a keyword of `tf.{name}`", expr)
    return _host_result(m, path, args, expr)


def _host_result(m: Machine, path: str, args: Arguments, expr: ast.AST) -> Value | None:
    if path in ("backend.int_shape", "backend.ndim"):
        m.event(actions.INSPECT, expr, nodes_in(*args.all()), detail="shape")
        return Host(frozenset({"shape"}))
    if path in ("backend.epsilon", "backend.floatx", "backend.set_learning_phase"):
        return HOST
    if path == "activations.get" and not isinstance(given := args.get(0, "identifier"), Const | Host):
        return given
    if path in ("activations.get", "layers.InputSpec") or (path.startswith("losses.") and _is_loss_class(path)):
        m.escape(args.all(), f"`tf.keras.{path}`", expr)
        return Library(f"tensorflow.keras.{path}.instance")
    return None


def _is_loss_class(path: str) -> bool:
    return keras_tables.SUCCESSORS.get(path, "").rpartition(".")[2][:1].isupper()


def _call_object(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name.startswith("keras.initializers."):
        return None
    if len(args.all()) > 2 or args.unknown:
        _refuse(m, "a Keras loss with `sample_weight`", expr)
    return m.node(Kind.TENSOR, name, expr, nodes_in(*args.all()))


def _check_arguments(m: Machine, path: str, args: Arguments, expr: ast.AST) -> None:
    positional, _, named = (part.split() for part in keras_tables.LAYERS[path].partition("|"))
    if args.unknown or len(args.positional) > len(positional):
        _refuse(m, f"this way to pass arguments to `{path}`", expr)
    allowed = {*positional, *named, *(() if path in keras_tables.SEQUENTIAL else keras_tables.ANY_LAYER)}
    for key, value in {**dict(zip(positional, args.positional, strict=False)), **args.keywords}.items():
        is_off = key in _WHEN_OFF and isinstance(value, Const) and not value.value
        if key not in allowed and not (is_off and (key != "fused" or value == NONE)):
            _refuse(m, f"`{key}` of `{path}`", expr)
        nodes = nodes_in(value)
        if path in keras_tables.SEQUENTIAL or key == "layer":
            _check_members(m, nodes, expr)
        elif nodes and path != "layers.Dropout" and not (key == "activation" and nodes[0].kind is Kind.LAYER):
            _refuse(m, f"a tensor as `{key}` of `{path}`", expr)
        if key == "layer" and not nodes:
            _refuse(m, f"`{path}` round a layer of the project's own", expr)
        if key == "axis" and path.endswith("BatchNormalization") and not isinstance(value, Const | Host):
            _refuse(m, f"`{path}` over several axes", expr)


def _check_members(m: Machine, members: list[Node], expr: ast.AST) -> None:
    if not all(node.op.startswith("keras.") for node in members):
        _refuse(m, "a Keras layer round one of `tf.layers`", expr)


def _given(m: Machine, layer: Node) -> dict[str, Value]:
    """The keywords of a layer and of those inside it."""
    parts = {part.expr for part in layer.upstream() if part.kind is Kind.LAYER}
    made = (event for event in m.trace.events if event.action is actions.KERAS and event.expr in parts)
    return {key: value for event in made for key, value in event.detail.arguments.keywords.items() if value != NONE}


def method(m: Machine, layer: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    path = layer.op.removeprefix("keras.")
    if path == layer.op:
        return None
    if path in keras_tables.SEQUENTIAL and name == "add":
        return _add(m, layer, args, expr)
    most = 2 if path in ("layers.Dropout", "layers.BatchNormalization") else 1
    if name not in ("__call__", "apply"):
        _refuse(m, f"the method `{name}` of `{path}`", expr)
    elif len(args.positional) > most or args.keywords.keys() - {"inputs", "training", "initial_state"}:
        _refuse(m, f"this way to call `{path}`", expr)
    return None


def _add(m: Machine, stack: Node, args: Arguments, expr: ast.AST) -> Value:
    members = nodes_in(*args.all())
    _check_members(m, members, expr)
    is_fixed = all(node.kind is Kind.LAYER and not node.varies_per_run for node in members)
    if not members or not is_fixed or stack.facts.weights or stack.visit.frame is not m.visit.frame:
        _refuse(m, "this `add` to a `Sequential`", expr)
    stack.inputs.update(dict.fromkeys(members))
    _build_early(m, list(stack.inputs), args, expr)
    m.event(actions.KERAS_ADD, expr, [stack])
    return NONE


def _build_early(m: Machine, members: list[Node], args: Arguments, expr: ast.AST) -> None:
    """A `Sequential` that knows its input runs its layers as it gets them."""
    layers = [node for node in members if node.kind is Kind.LAYER]
    first = layers[0] if layers else None
    while first and first.op.endswith("Sequential"):
        first = next(iter(first.inputs), None)
    if not first or not (first.op.endswith(".Embedding") or _given(m, first).keys() & _INPUT_SHAPES):
        return
    is_own = any(isinstance(part, Instance) for value in args.all() for part in flatten(value))
    parts = [part for layer in layers for part in layer.upstream()]
    if is_own or any(part.facts.callbacks for part in parts):
        _refuse(m, "a `Sequential` that runs code of the project to build its layers", expr)
    for layer in layers:
        tf_state.apply_layer_object(m, layer, expr)


def attribute(m: Machine, layer: Node, name: str, expr: ast.AST) -> Value | None:
    if layer.kind is not Kind.LAYER or not layer.op.startswith("keras.") or not layer.facts.weights:
        return None
    if name == "losses" and "activity_regularizer" not in _given(m, layer):
        weights = tf_state.apply_layer_object(m, layer, expr)
        return sequence(m, expr, (), m.node(Kind.TENSOR, "regularization", expr, weights))
    if name in ("kernel", "embeddings", "gamma", "beta", "moving_mean", "moving_variance"):
        m.event(actions.KERAS_WEIGHT, expr)
        return join(tf_state.apply_layer_object(m, layer, expr))
    return None


def check_inherited(m: Machine, bases: list[str], name: str, args: Arguments, expr: ast.AST) -> None:
    """For a method that a class of the project gets from Keras."""
    paths = [base.removeprefix("tensorflow.keras.") for base in bases if base.startswith("tensorflow.keras.")]
    if not paths or all(map(keras_tables.HOST.match, paths)):
        return
    m.event(actions.NEEDS_STORE, expr)
    if any(path not in keras_tables.OWN_BASES for path in paths):
        _refuse(m, f"a subclass of `{paths[0]}`", expr)
    elif name not in _INHERITED:
        _refuse(m, f"the method `{name}` of a Keras layer", expr)
    elif name == "__init__" and (args.positional or args.keywords.keys() - {"name", "trainable", "dtype"}):
        _refuse(m, "this way to set up a Keras layer", expr)
    elif name.startswith("add_") and len(args.positional) > 2:
        _refuse(m, f"`{name}` with more than two arguments by position", expr)
