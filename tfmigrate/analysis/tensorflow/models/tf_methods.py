"""Attributes and methods of graph values."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions, sizes
from tfmigrate.analysis.tensorflow.domain.containers import part_of, sequence
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Entries,
    Host,
    Instance,
    Kind,
    Method,
    Node,
    Value,
    library_bases_of,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import (
    python_calls,
    tf_calls,
    tf_clustering,
    tf_contexts,
    tf_distributions,
    tf_input,
    tf_keras,
    tf_loops,
    tf_ops,
    tf_optimizers,
    tf_runs,
    tf_scipy,
    tf_state,
)
from tfmigrate.analysis.tensorflow.names import groups
from tfmigrate.analysis.tensorflow.names.graph_names import is_run

_STATIC_FACTS = frozenset({"shape", "dtype", "get_shape", "state_size", "output_size", "trainable", "device"})
_ASSIGNING = frozenset({"assign", "assign_add", "assign_sub", "scatter_update", "scatter_add", "scatter_sub"})


def attribute(m: Machine, node: Node, name: str, expr: ast.AST) -> Value:
    if node.kind is Kind.CONFIG:
        return node
    if node.kind is Kind.LOOP:
        return tf_loops.attribute(m, node, name, expr)
    if name == "graph":
        graph = node.facts.graph or node.graph
        return graph if isinstance(graph, Node) else HOST
    if name == "graph_def" or node.kind in (Kind.SCOPE, Kind.SAVER):
        m.event(actions.NEEDS_STORE, expr) if node.kind is Kind.SCOPE else None
        return (node.facts.graph or HOST) if name == "graph_def" else HOST
    if name in _STATIC_FACTS:
        m.event(actions.INSPECT, expr, [node], detail=name)
        return sizes.shape_of(node) if "shape" in name else Host(frozenset({"shape"}))
    if name == "name":
        m.event(actions.NAME, expr, [node])
        return m.host(expr)
    if name == "op" and node.kind in (Kind.VARIABLE, Kind.EFFECT, Kind.TENSOR, Kind.INPUT):
        if not tf_optimizers.is_kernel_in_hook(m, node, expr):
            m.event(actions.OP, expr, [node])
        return node
    if name in ("init", "initializer") and node.op == "table":
        return m.node(Kind.INITIALIZER, "tables_initializer", expr)
    if name == "initializer" and node.facts.position:
        return tf_input.restart(m, node, node.facts.sources, expr)
    if name in ("output_types", "output_shapes") and node.op == "dataset":
        m.event(actions.DATASET_LAYOUT, expr, [node], detail=name)
        return HOST
    if name in ("output_types", "output_shapes") and node.facts.position:
        return HOST
    if name == "initializer" and node.kind is Kind.VARIABLE:
        initializer = m.node(Kind.INITIALIZER, "variable_initializer", expr, [node])
        initializer.varies_per_run = False
        return initializer
    if found := tf_keras.attribute(m, node, name, expr):
        return found
    if node.kind is Kind.LAYER and name.endswith(("variables", "weights")):
        m.event(actions.NEEDS_STORE, expr)
        return sequence(m, expr, (), join(tf_state.apply_layer_object(m, node, expr)))
    if name in _ASSIGNING or name in ("run", "eval", "minimize"):
        return Method(node, name)
    is_sparse_part = name in ("indices", "values", "dense_shape")
    if node.kind in (Kind.TENSOR, Kind.INPUT) and (node.nested or is_sparse_part or "distributions" in node.op):
        return part_of(m, node, expr, name)
    m.block("TFM308", f"the attribute `{name}` of a graph value is not handled", expr)
    return HOST


def call(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value:
    handlers = {
        Kind.SESSION: _session_method,
        Kind.LOOP: _loop_method,
        Kind.GRAPH: _graph_method,
        Kind.SCOPE: _scope_method,
        Kind.OPTIMIZER: tf_optimizers.method,
        Kind.MINIMIZER: tf_scipy.method,
        Kind.AVERAGER: _averager_method,
        Kind.SAVER: _saver_method,
        Kind.LAYER: _layer_method,
    }
    if tf_ops.has_own_seed(name if name in ("shuffle", "sample") else "", args):
        m.event(actions.OP_SEED, expr)
    handler = handlers.get(node.kind, _tensor_method)
    if result := tf_input.method(m, node, name, args, expr) or handler(m, node, name, args, expr):
        return result
    m.block("TFM308", f"the method `{name}` of a graph value is not handled", expr)
    return HOST


def call_on_host(m: Machine, receiver: Value, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A Session may come from a caller outside the project; what it is asked to run gives it away."""
    if name == "run" and (nodes_in(args.get(0, "fetches") or HOST) or is_run(expr)):
        return tf_runs.follow(m, None, args.get(0, "fetches") or HOST, args.get(1, "feed_dict"), expr, on_session=True)
    if name in tf_optimizers.METHODS and nodes_in(*args.all()):
        return tf_optimizers.method(m, tf_optimizers.given(m, expr), name, args, expr) or HOST
    if not name and nodes_in(*args.all()) and m.visit.is_outsiders:
        # Such as an activation, from a caller outside the project.
        return tf_calls.tensor_op(m, "given", args, expr)
    if name in ("add_graph", "add_run_metadata"):
        m.event(actions.GRAPH_SUMMARY, expr)
        return NONE
    return python_calls.call_unknown(m, receiver, name, args, expr)


def call_inherited(m: Machine, instance: Instance, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A method that a project class gets from a library class."""
    bases = library_bases_of(instance)
    if not any(base.startswith("tensorflow.") for base in bases):
        return NONE if name == "__init__" else python_calls.call_unknown(m, HOST, name, args, expr)
    if any("TestCase" in base for base in bases):
        m.block("TFM308", "each test has a graph of its own, which its class sets up", expr)
        return HOST
    if tf_distributions.is_own(instance) and name != "__init__":
        return tf_distributions.method(m, instance, name, args, expr)
    if any(base.endswith(".Optimizer") for base in bases) and name in tf_optimizers.METHODS:
        return tf_optimizers.own_method(m, instance, name, args, expr)
    tf_keras.check_inherited(m, bases, name, args, expr)
    if name in ("add_variable", "add_weight"):
        if name == "add_variable" and any(base.startswith("tensorflow.keras.") for base in bases):
            m.event(actions.KERAS_VARIABLE, expr)
        m.event(actions.NEEDS_STORE, expr)
        return tf_state.layer_weights(m, name, args, expr)
    if name in ("__call__", "apply"):
        if not instance.cells.bound("built") and not isinstance(build := m.attribute(instance, "build", expr), Host):
            m.event(actions.NEEDS_STORE, expr)
            m.call(build, Arguments([sizes.shape_of(None)]), expr)
        return m.call(m.attribute(instance, "call", expr), args, expr)
    if name == "zero_state":
        return _zero_state(m, args, expr)
    return NONE if name in ("__init__", "build") else python_calls.call_unknown(m, HOST, name, args, expr)


def _zero_state(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    state = m.node(Kind.TENSOR, "zero_state", expr, nodes_in(*args.all()))
    state.nested = True
    return state


def _as_default(m: Machine, node: Node, expr: ast.AST) -> Node:
    manager = m.node(Kind.SCOPE, "as_default", expr, part=node)
    manager.facts.makes_default = node
    return manager


def _session_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "run":
        return tf_runs.follow(m, node, args.get(0, "fetches") or HOST, args.get(1, "feed_dict"), expr, on_session=True)
    if name == "add_tensor_filter":
        m.event(actions.DEBUGGER, expr)
        return NONE
    if name == "close":
        m.event(actions.CLOSE, expr, [node])
        return NONE
    return _as_default(m, node, expr) if name == "as_default" else None


def _loop_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    return (_session_method if name == "run" else tf_loops.method)(m, node, name, args, expr)


def _graph_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "device":
        m.event(actions.GRAPH_DEVICE, expr)
        return tf_contexts.open_other(m, name, args, expr)
    if name == "as_graph_def":
        return node
    if name == "finalize":
        m.event(actions.CLOSE, expr, [node])
        return NONE
    return _as_default(m, node, expr) if name == "as_default" else None


def _scope_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "reuse_variables":
        tf_contexts.start_reusing(m, node)
        m.event(actions.START_REUSE, expr, [node])
        return NONE
    m.event(actions.NEEDS_STORE, expr)
    return NONE if name.startswith("set_") else None


def _saver_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name not in ("save", "restore"):
        return tf_calls.graph_file(m, expr) if name == "export_meta_graph" else None
    sessions = nodes_in(args.get(0, "sess") or HOST)
    m.event(
        actions.SAVE if name == "save" else actions.RESTORE,
        expr,
        node.facts.variables,
        detail=sessions[0] if sessions else None,
    )
    m.impure(expr, name)
    return m.host(expr)


def _layer_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if found := tf_keras.method(m, node, name, args, expr):
        return found
    if name == "zero_state":
        state = _zero_state(m, args, expr)
        state.varies_per_run |= node.varies_per_run
        return state
    return (
        tf_calls.tensor_op(m, f"{node.op}.__call__", args, expr, node)
        if name in ("__call__", "apply", "call")
        else None
    )


def _averager_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "apply":
        shadows = node.facts.weights = tf_state.layer_weights(m, node.op, Arguments(), expr)
        shadows.facts.trainable = False
        effect = m.node(Kind.EFFECT, "moving_average", expr, [*node.inputs, shadows, *nodes_in(*args.all())])
        effect.facts.changes = [shadows]
        effect.facts.valueless = effect.facts.deferred = True
        m.event(actions.SHADOW, expr, [shadows])
        return effect
    shadow = node.facts.weights or HOST
    if name == "average" and any(other.kind is Kind.TENSOR for other in nodes_in(*args.all())):
        m.event(actions.SHADOW_OF_A_TENSOR, expr, nodes_in(shadow))
    if name == "variables_to_restore":
        return m.container(Entries(rest=(HOST, join([shadow, *tf_contexts.state(m).variables]))), expr)
    return {"average": shadow, "average_name": HOST}.get(name)


def _tensor_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name in ("eval", "run"):
        first = 0 if node.kind is Kind.VARIABLE else 1
        sessions = nodes_in(args.get(first, "session") or HOST)
        feed = None if node.kind is Kind.VARIABLE else args.get(0, "feed_dict")
        return tf_runs.follow(
            m, sessions[0] if sessions else tf_calls.default_session(m), node, feed, expr, on_session=False
        )
    if clustered := tf_clustering.method(m, node, name, expr):
        return clustered
    if name == "get_shape":
        return attribute(m, node, name, expr)
    if name == "set_shape":
        m.event(actions.SET_SHAPE, expr, [node])
        return NONE
    if node.kind is Kind.VARIABLE:
        m.event(actions.VARIABLE_METHOD, expr, [node], detail=name)
        if name in _ASSIGNING:
            return tf_calls.assignment(m, f"method.{name}", node, args, expr)
        if name == "load":
            m.event(actions.LOAD, expr, [node])
            m.impure(expr, name)
            return NONE
        return m.node(Kind.TENSOR, name, expr, [node]) if name in ("initialized_value", "read_value", "value") else None
    if node.op == "part" and name == "assign":
        return tf_calls.assignment(m, "method.assign", node, args, expr)
    if node.kind in (Kind.TENSOR, Kind.INPUT) and name not in _ASSIGNING:
        # `array = array.write(...)` in a loop has to come back to the same node.
        result = tf_calls.tensor_op(m, node.op.removesuffix(f".{name}") + f".{name}", args, expr, node)
        if isinstance(result, Node):
            result.nested = bool(groups.NESTED_OPS.match(name)) or node.op == "TensorArray"
        if name in ("append", "extend", "insert", "pop", "reverse"):
            m.block("TFM308", "a list that TensorFlow returned is changed in place", expr)
        return result
    return None
