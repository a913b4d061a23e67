"""`ScipyOptimizerInterface`, which ran the graph by itself. Respelling gives it a run to call."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import HOST, NONE, Arguments, Kind, Node, Value, nodes_in
from tfmigrate.analysis.tensorflow.models import python_calls, tf_contexts

_OF_SCIPY = frozenset({"method", "options", "tol"})


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if not name.endswith(".ScipyOptimizerInterface"):
        return None
    if args.keywords.keys() - _OF_SCIPY or len(args.positional) > 1 or args.unknown:
        m.event(actions.UNSUPPORTED, expr, detail=name)
    minimizer = m.node(Kind.MINIMIZER, name, expr)
    minimizer.facts.variables = _trainable(m)
    minimizer.facts.loss = nodes_in(*args.positional)
    if args.positional:
        m.event(actions.MINIMIZER, expr, [minimizer])
    return minimizer


def method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name != "minimize":
        return None
    if list(node.facts.variables) != _trainable(m):
        m.block("TFM308", "variables have been made since this optimizer was", expr)
    if node.facts.loss:
        m.event(actions.MINIMIZER, expr, [node])
    else:
        m.repeat(lambda: m.call(args.get(1, "evaluate") or HOST, Arguments(), expr))
        python_calls.call_back(m, Arguments(keywords=args.keywords), expr)
        m.event(actions.MINIMIZE, expr, node.facts.variables)
    m.impure(expr, name)
    return NONE


def _trainable(m: Machine) -> list[Node]:
    return [variable for variable in tf_contexts.state(m).variables if variable.facts.trainable is not False]
