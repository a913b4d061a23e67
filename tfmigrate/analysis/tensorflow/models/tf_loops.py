"""Libraries that run a graph themselves: Estimators and supervised loops."""

import ast
import contextlib
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import DeadEnd, Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Function,
    Instance,
    Kind,
    Library,
    Node,
    Value,
    Visit,
    flatten,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import python_calls, tf_columns, tf_contexts, tf_state

_ESTIMATING = re.compile(
    r"(contrib\.)?estimator\.|contrib\.tpu\.|train\.(\w+Hook|SecondOrStepTimer|ChiefSessionCreator)$"
)
_LOOPS = re.compile(r"train\.(Supervisor|MonitoredTrainingSession|(Singular)?MonitoredSession)$")
_TRAIN_OPS = re.compile(r".*\.(create_train_op|optimize_loss)$")
_STARTING = ("managed_session", "prepare_or_wait_for_session")
_BOOKKEEPING = ("should_stop", "request_stop", "stop", "close", "start_standard_services")


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if _ESTIMATING.match(name):
        return _estimator_call(m, name, args, expr)
    if name.startswith("feature_column."):
        for function in _functions(args):
            _trace(m, function, None, expr)
        return tf_columns.column(m, name, args, expr)
    if name == "train.Scaffold":
        return m.host(expr)
    if _LOOPS.match(name):
        return _loop(m, name, args, expr)
    if _TRAIN_OPS.match(name):
        return _train_op(m, name, args, expr)
    if name.endswith(".learning.train"):
        return _driver(m, name, args, expr)
    return None


def is_traced(visit: Visit) -> bool:
    """Whether an Estimator runs this code, in a trace of its own."""
    return any(outer.memo.get("traced") for outer in visit.ancestors())


def _functions(args: Arguments) -> list[Value]:
    return [part for value in args.all() for part in flatten(value) if isinstance(part, Function | Bound)]


def _estimator_call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value:
    m.event(actions.NEEDS_STORE, expr)
    given = any(isinstance(value, Instance) and key != "params" for key, value in args.keywords.items())
    if given or "saving_listeners" in args.keywords:
        m.block("TFM308", "an Estimator is given an object of the project's own to call", expr)
    if is_traced(m.visit):
        for function in _functions(args):
            m.call(function, Arguments(unknown=[_given(m, expr)]), expr)
        return m.host(expr)
    plain = [Kind.INPUT, Kind.VARIABLE, Kind.SAVER, Kind.CONFIG]
    if is_canned := tf_columns.CANNED.match(name):
        tf_columns.check_canned(m, args, expr)
        plain.append(Kind.OPTIMIZER)
    m.escape([node for node in nodes_in(*args.all()) if node.kind not in plain], f"`tf.{name}`", expr)
    for function in _functions(args):
        _trace(m, function, args.keywords.get("params", HOST) if name.endswith("Estimator") else None, expr)
    m.impure(expr, "an Estimator")
    return Library(f"tensorflow.{name}.instance") if is_canned or name.endswith("Estimator") else m.host(expr)


def _given(m: Machine, expr: ast.AST) -> Node:
    given = m.node(Kind.TENSOR, "argument", expr)
    given.varies_per_run = given.nested = True
    return given


def _trace(m: Machine, function: Value, params: Value | None, expr: ast.AST) -> None:
    """Follows a model or input function, in a graph of its own. It stays as it is, whoever passed it."""

    def make() -> Visit:
        visit = m.outside_call(m.frame.module, getattr(expr, "lineno", 1))
        visit.memo["traced"] = True
        return visit

    saved = m.visit, m.frame, m.graph, m.contexts, m.loop_depth
    m.visit, m.frame, m.contexts, m.loop_depth = m.once((expr, function), make), m.frame.module, [], 0
    m.graph = tf_contexts.new_graph(m, m.visit.statement)
    given = Arguments(unknown=[HOST])
    if params is not None:
        given.keywords = {
            "features": _given(m, m.visit.statement),
            "labels": _given(m, m.visit.statement),
            "params": params,
        }
    with contextlib.suppress(DeadEnd):
        m.call(function, given, m.visit.statement)
    m.visit.ends.append(m.clock)
    m.visit, m.frame, m.graph, m.contexts, m.loop_depth = saved


def _loop(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Node:
    if _functions(args) or args.keywords.keys() & {"scaffold", "init_fn", "init_feed_dict"} or args.positional[1:]:
        m.block("TFM308", "this loop is given code of the project's own to start it", expr)
    loop, saver = m.node(Kind.LOOP, name, expr), m.node(Kind.SAVER, "loop", expr)
    graph = next((node for node in nodes_in(*args.all()) if node.kind is Kind.GRAPH), m.graph)
    saver.facts.variables = list(graph.facts.state.variables)
    saver.facts.listed = False
    folder = args.keywords.get("logdir") or args.keywords.get("checkpoint_dir") or NONE
    logs = folder != NONE and args.keywords.get("summary_op") != NONE
    loop.facts.saver = saver
    loop.facts.graph = graph
    loop.facts.logs = logs and bool(graph.facts.state.collections.get("summaries"))
    m.event(actions.NEEDS_STORE, expr)
    m.event(actions.SAVER, expr, [saver])
    m.event(actions.RESTORE, ast.Pass(), saver.facts.variables if folder != NONE else [], detail=None)
    m.impure(expr, name)
    return loop


def attribute(m: Machine, loop: Node, name: str, expr: ast.AST) -> Value:
    if name == "global_step":
        return tf_state.global_step(m, expr)
    if name not in ("saver", "graph", "coord", "save_path", "summary_writer", "is_chief"):
        m.block("TFM308", f"the attribute `{name}` of a training loop is not handled", expr)
    return {"saver": loop.facts.saver, "graph": loop.facts.graph}.get(name) or HOST


def method(m: Machine, loop: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    m.impure(expr, name)
    if name in _STARTING or name in ("summary_computed", "start_queue_runners"):
        if name == "start_queue_runners":
            m.event(actions.THREADS, expr, [loop])
        else:
            m.event(actions.LOOP_METHOD, expr, [loop], detail=name)
        return loop if name in _STARTING else HOST
    return HOST if name in _BOOKKEEPING else None


def _train_op(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Node:
    """The loss, once the collected updates and the gradients have been applied."""
    given = nodes_in(*args.all(), tf_state.read_collection(m, "update_ops", None, expr), tf_state.global_step(m, expr))
    optimizers = [node for node in given if node.kind is Kind.OPTIMIZER]
    settings = [node for optimizer in optimizers for node in nodes_in(*optimizer.facts.arguments.all())]
    slots = m.node(Kind.VARIABLE, "optimizer_state", expr)
    slots.facts.name = tf_contexts.UNKNOWN
    slots.facts.trainable = False
    slots.facts.by_name_scope = True
    effect = m.node(Kind.EFFECT, "train_op", expr, [*(n for n in given if n not in optimizers), *settings, slots])
    trained = list(tf_contexts.state(m).variables)
    effect.facts.changes = trained
    effect.facts.variables = trained
    effect.facts.deferred = effect.facts.joins = True
    for function in _functions(args):
        effect.inputs.update(dict.fromkeys(nodes_in(m.call(function, Arguments(unknown=[_given(m, expr)]), expr))))
    if name.endswith("optimize_loss"):
        summary = m.node(Kind.TENSOR, name, expr, nodes_in(args.get(0, "loss") or HOST, *args.keywords.values()))
        tf_state.collect(m, "summaries", [summary], expr)
    m.event(actions.CREATE, expr, [slots])
    return effect


def _driver(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value:
    """slim's loop now takes a function that makes one step. Until the call has been put that way, it is only noted."""
    if not isinstance(args.get(0, ""), Function):
        m.event(actions.DRIVER, expr)
        return HOST
    _loop(m, name, Arguments(keywords={"logdir": args.get(1, "logdir") or NONE, **args.keywords}), expr)
    python_calls.call_back(m, args, expr)
    m.impure(expr, "a run")
    return m.host(expr)
