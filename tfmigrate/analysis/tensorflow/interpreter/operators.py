"""Arithmetic, comparisons and truth, on plain values and on graph values."""

import ast
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.domain import actions, containers, sizes
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Class,
    Const,
    Container,
    Function,
    Host,
    Instance,
    Items,
    Kind,
    Library,
    Method,
    Node,
    Value,
    const,
    known,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.interpreter.calls import is_tensor_like
from tfmigrate.analysis.tensorflow.models import python_calls

_FOLDED: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mod: operator.mod,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}

_NAMESPACES = ("globals()", "locals()")
_OPERATOR_WORDS: dict[type[ast.AST], str] = {
    **{ast.Mult: "mul", ast.Div: "truediv", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}


def truth(m: Machine, value: Value, expr: ast.AST) -> bool | None:
    verdicts = set(map(_truth, options(value)))
    if len(verdicts) > 1 or None in verdicts:
        return None
    m.decided.add(expr)
    return None if expr in m.both_ways else verdicts.pop()


def _truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Container) and isinstance(content := value.content, Items):
        return True if content.known else None if content.rest else False
    return True if isinstance(value, Function | Class | Bound | Node) else None


def value_of(m: Machine, expr: ast.expr) -> Value:
    """The value of an expression that was just evaluated."""
    return const(expr.value) if isinstance(expr, ast.Constant) else m.visit.values.get(expr, HOST)


def binary(m: Machine, op: ast.operator, left: Value, right: Value, expr: ast.AST) -> Value:
    if isinstance(op, ast.Mod) and isinstance(known(left), str):
        python_calls.show(m, [right], expr)
        content = right.content if isinstance(right, Container) else None
        exact = isinstance(content, Items) and not content.rest and all(isinstance(i, Const) for i in content.known)
        right = const(tuple(map(known, content.known))) if exact and isinstance(content, Items) else right
        return _fold(op, left, right)
    if any(getattr(side, "op", "") == "name_scope" for side in (left, right)):  # it is the scope's name
        m.event(actions.NEEDS_STORE, expr)
        return HOST
    sides = (*options(left), *options(right))
    lists = [side for side in sides if isinstance(side, Container) or (isinstance(side, Node) and side.nested)]
    plain = any(is_tensor_like(side) and side not in lists for side in sides)
    # What control flow returned may be a tensor or a list, and so may its sum or multiple.
    unsure = isinstance(op, ast.Add | ast.Mult) and not plain
    written_out = unsure and any(isinstance(side, Container) for side in sides)
    if plain or (not written_out and any(node.kind is not Kind.VARIABLE for node in nodes_in(*lists))):
        result = m.node(Kind.TENSOR, "operator", expr, nodes_in(left, right))
        result.nested = unsure
        return result
    if lists and isinstance(op, ast.Add) and (nodes_in(left, right) or len(lists) > 1):
        first, second = containers.items_of(m, left, expr), containers.items_of(m, right, expr)
        return m.container(containers.concatenated(first, second), expr)
    if lists and isinstance(op, ast.Mult):
        return containers.sequence(m, expr, (), containers.element(containers.items_of(m, join(lists), expr)))
    if isinstance(op, ast.Sub | ast.BitAnd | ast.BitOr) and all(isinstance(side, Container) for side in sides):
        kept = join([left, right]) if isinstance(op, ast.BitOr) else left
        return containers.sequence(m, expr, (), containers.element(containers.items_of(m, kept, expr)))
    if any(isinstance(side, Instance) for side in sides):
        return _own_operator(m, op, left, right, expr)
    m.escape([left, right], "an operator", expr)
    return _fold(op, left, right, sizes.computed(m.host(expr), left, right))


def _own_operator(m: Machine, op: ast.operator, left: Value, right: Value, expr: ast.AST) -> Value:
    """Any of the methods that Python may call for it."""
    word, calls = _OPERATOR_WORDS.get(type(op), type(op).__name__.lower()), []
    for prefix, subject, other in (("", left, right), ("i", left, right), ("r", right, left)):
        name = f"__{prefix}{word}__"
        for one in (one for one in options(subject) if isinstance(one, Instance) and one.cls):
            defined = one.cls and any(cls.frame.cells.bound(name) for cls in one.cls.lineage())
            if defined and (prefix != "i" or isinstance(expr, ast.AugAssign)):
                calls.append(partial(m.call, m.attribute(one, name, expr), Arguments([other]), expr))
    held = (one for side in (left, right) for one in options(side) if isinstance(one, Instance))
    if not calls or any(one.cls and one.cls.library_bases() for one in held):
        m.block(
            "TFM301",
            "an operator of a project class is not followed",
            expr,
            advice="Call a method of the class in its place.",
        )
        return HOST
    plain = not any(all(isinstance(one, Instance) for one in options(side)) for side in (left, right))
    return join([m.either(calls), HOST if plain else None])


def _fold(op: ast.AST, left: Value, right: Value, otherwise: Value = HOST) -> Value:
    if isinstance(left, Const) and isinstance(right, Const) and type(op) in _FOLDED:
        try:
            return const(_FOLDED[type(op)](left.value, right.value))
        except (TypeError, ValueError, ArithmeticError):
            pass
    return otherwise


def unary(m: Machine, expr: ast.UnaryOp) -> Value:
    operand = m.evaluate(expr.operand)
    if isinstance(expr.op, ast.Not):
        verdict = truth(m, operand, expr)
        return HOST if verdict is None else const(not verdict)
    if nodes := nodes_in(operand):
        return m.node(Kind.TENSOR, "operator", expr, nodes)
    return _fold(ast.Sub(), const(0), operand) if isinstance(expr.op, ast.USub) else HOST


def compare(m: Machine, expr: ast.Compare) -> Value:
    op, listing = expr.ops[0], expr.comparators[0]
    if isinstance(op, ast.In | ast.NotIn) and isinstance(listing, ast.Call) and ast.unparse(listing) in _NAMESPACES:
        name = known(m.evaluate(expr.left))
        if isinstance(name, str):
            for frame in m.frame.enclosing:
                m.event(actions.PROBE, expr, detail=frame.cells[name])
            return HOST
    left, right, *more = map(m.evaluate, [expr.left, *expr.comparators])
    if isinstance(listing, ast.Call) and dotted(listing.func) == "dir" and listing.args:
        for subject in (option for option in options(value_of(m, listing.args[0])) if isinstance(option, Instance)):
            m.event(actions.PROBE, expr, detail=subject.cells[str(known(left))])
    if more:
        return HOST
    if isinstance(op, ast.Is | ast.IsNot | ast.Eq | ast.NotEq) and _is_never_that_type(m, expr.left, right):
        return const(isinstance(op, ast.IsNot | ast.NotEq))
    if isinstance(op, ast.Is | ast.IsNot | ast.Eq | ast.NotEq) and right == NONE:
        verdicts = {None if isinstance(o, Host | Method) else o == NONE for o in options(left)}
        verdict = verdicts.pop() if len(verdicts) == 1 else None
        return HOST if verdict is None else const(verdict == isinstance(op, ast.Is | ast.Eq))
    tensors = [side for side in (*options(left), *options(right)) if is_tensor_like(side)]
    if tensors and isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        return m.node(Kind.TENSOR, "operator", expr, nodes_in(left, right))
    is_key = (
        isinstance(op, ast.In | ast.NotIn) and isinstance(known(left), str) and all(t.nested for t in nodes_in(right))
    )
    seeks_none = (
        left == NONE and isinstance(op, ast.In | ast.NotIn) and all(n.kind is Kind.TENSOR for n in nodes_in(right))
    )
    if tensors and not is_key and not seeks_none and not isinstance(op, ast.Is | ast.IsNot):
        m.event(actions.EQUALITY, expr, nodes_in(left, right))
    return _fold(op, left, right)


def _is_never_that_type(m: Machine, left: ast.expr, right: Value) -> bool:
    """`type(x) is np.ndarray`"""
    match left, right:
        case ast.Call(func=ast.Name(id="type"), args=[subject]), Library(name=name):
            given = options(value_of(m, subject))
            if name == "numpy.ndarray":
                return all(isinstance(option, Node | Const) for option in given)
            return name.startswith("builtins.") and all(isinstance(o, Node) and not o.nested for o in given)
    return False


def boolean(m: Machine, expr: ast.BoolOp, operands: list[ast.expr]) -> Value:
    first = m.evaluate(operands[0])
    verdict, stops_on = truth(m, first, expr), isinstance(expr.op, ast.Or)
    if len(operands) == 1 or verdict == stops_on:
        return first
    if verdict is not None:
        return boolean(m, expr, operands[1:])
    stopping = join(option for option in options(first) if _truth(option) in (None, stops_on))
    return m.either([lambda: stopping, lambda: boolean(m, expr, operands[1:])])
