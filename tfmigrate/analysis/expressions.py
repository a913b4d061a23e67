"""Evaluates expressions."""

import ast
import builtins
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from tfmigrate.analysis import containers, python_calls, tf_methods, tf_state
from tfmigrate.analysis.calls import is_tensor_like
from tfmigrate.analysis.importing import submodule
from tfmigrate.analysis.machine import Arguments, Machine
from tfmigrate.analysis.names import bound_names, canonical
from tfmigrate.analysis.trace import Frame
from tfmigrate.analysis.values import (
    HOST,
    NAMESPACES,
    NONE,
    SETTING,
    UNSET,
    Bound,
    Class,
    Const,
    Container,
    Either,
    Entries,
    Function,
    Host,
    Instance,
    Items,
    Kind,
    Library,
    Method,
    Module,
    Node,
    Super,
    Value,
    const,
    join,
    known,
    nodes_in,
    options,
)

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
_OPERATOR_WORDS: dict[type[ast.AST], str] = {
    **{ast.Mult: "mul", ast.Div: "truediv", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}
_LONGEST_UNROLLED = 16
_FLAGS = Host(frozenset({"flags"}))


def evaluate(m: Machine, expr: ast.expr) -> Value:
    value = _evaluate(m, expr)
    if not isinstance(expr, ast.Constant):
        seen = m.visit.values.get(expr)
        m.visit.values[expr] = value if seen is None or seen is value else join([seen, value])
    return value


def _evaluate(m: Machine, expr: ast.expr) -> Value:
    match expr:
        case ast.Constant():
            return const(expr.value)
        case ast.Name():
            return _name(m, expr)
        case ast.Attribute():
            return attribute(m, m.evaluate(expr.value), expr.attr, expr)
        case ast.Call():
            return _call(m, expr)
        case ast.BinOp():
            return binary(m, expr.op, m.evaluate(expr.left), m.evaluate(expr.right), expr)
        case ast.Subscript():
            return _subscript(m, expr)
        case ast.List() | ast.Tuple() | ast.Set():
            return m.container(_items(m, expr.elts), expr)
        case ast.Dict():
            return _dict(m, expr)
        case ast.UnaryOp():
            return _unary(m, expr)
        case ast.Compare():
            return _compare(m, expr)
        case ast.BoolOp():
            return _boolean(m, expr, expr.values)
        case ast.IfExp():
            verdict = truth(m, m.evaluate(expr.test), expr)
            arms = [expr.body, expr.orelse] if verdict is None else [expr.body if verdict else expr.orelse]
            return m.either([partial(m.evaluate, arm) for arm in arms])
        case ast.Lambda():
            return define(m, expr)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            return _comprehension(m, expr)
        case ast.JoinedStr():
            return _formatted(m, expr)
        case ast.NamedExpr():
            m.assign(expr.target, value := m.evaluate(expr.value))
            return value
        case ast.Await() | ast.Starred():
            return m.evaluate(expr.value)
        case ast.Yield() | ast.YieldFrom() if m.yields:
            value = m.evaluate(expr.value) if expr.value else NONE
            whole = isinstance(expr, ast.YieldFrom)
            m.yields[-1].append(containers.element(containers.items_of(m, value, expr)) if whole else value)
        case ast.Slice():
            bounds = [m.evaluate(part) for part in (expr.lower, expr.upper, expr.step) if part]
            return containers.sequence(m, expr, bounds)
    return HOST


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


@cache
def local_names(scope: ast.AST) -> frozenset[str]:
    """The names that a function binds, which hide outer ones even before they are set."""
    if not isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef):
        return frozenset()
    names, pending = set(), list[ast.AST](scope.body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return frozenset(names)


def _name(m: Machine, expr: ast.Name) -> Value:
    for frame in m.frame.enclosing():
        owner = frame.shared_names.get(expr.id, frame)
        if cell := owner.cells.bound(expr.id):
            return m.read(cell, expr)
        if expr.id in local_names(frame.scope) and owner is frame:
            return UNSET
    if hasattr(builtins, expr.id) or expr.id in ("xrange", "reduce"):
        return Library(f"builtins.{expr.id}")
    stars = m.frame.module.star_imports
    if stars:
        return library(m, f"{stars[-1]}.{expr.id}")
    # Reading a name that nothing binds was an error, so calling it does nothing to a graph.
    is_callee = m.visit.memo.get("callee") is expr
    if any(expr.id in bound_names(frame.scope) for frame in m.frame.enclosing()):
        return HOST
    return NONE if is_callee else UNSET


def library(m: Machine, name: str) -> Value:
    if name.endswith("flags.FLAGS"):
        return _FLAGS
    return Library(m.facts.public_name(canonical(name)) if name.startswith("tensorflow.") else name)


def attribute(m: Machine, value: Value, name: str, expr: ast.AST) -> Value:
    called = m.visit.memo.get("callee") is expr
    if value is UNSET:
        return UNSET
    match value:
        case Either():
            present = [option for option in value.options if option != NONE]
            return m.either([partial(attribute, m, option, name, expr) for option in present])
        case Library():
            return library(m, f"{value.name}.{name}")
        case Module():
            cell = value.frame and value.frame.cells.bound(name)
            return m.read(cell, expr) if cell else submodule(m, value, name) or HOST
        case Instance():
            if cell := value.cells.bound(name):
                return m.read(cell, expr)
            if name == "__class__" and value.cls:
                return value.cls
            if name == "__dict__":
                m.event("reflect", expr, detail=[value])
            return _inherited(m, value.cls.lineage() if value.cls else [], value, name, expr)
        case Class():
            return const(value.node.name) if name == "__name__" else _inherited(m, value.lineage(), value, name, expr)
        case Super():
            cls = value.receiver.cls if isinstance(value.receiver, Instance) else value.receiver
            lineage = cls.lineage() if isinstance(cls, Class) else []
            later = lineage[lineage.index(value.after) + 1 :] if value.after in lineage else []
            return _inherited(m, later, value.receiver, name, expr)
        case Function() if name == "__name__":
            return const(getattr(value.node, "name", "<lambda>"))
        case Container() if name in value.fields:
            return containers.get_item(m, value, const(value.fields.index(name)), expr)
        case Node() if not called:
            return tf_methods.attribute(m, value, name, expr)
        case Host() if not called and value.roots & NAMESPACES and not name.startswith("_"):
            return Host(value.roots | {SETTING})
        case Host() | Const() if not called:
            return value if isinstance(value, Host) else HOST
    return Method(value, name)


def _inherited(m: Machine, lineage: list[Class], receiver: Value, name: str, expr: ast.AST) -> Value:
    cell = next((cell for cls in lineage if (cell := cls.frame.cells.bound(name))), None)
    if cell is None:
        wanted = m.visit.memo.get("callee") is expr or name.startswith("__")
        if not wanted and isinstance(receiver, Instance) and receiver.cls and not receiver.cls.library_bases():
            m.visit.memo["unset", expr] = name
        return Method(receiver, name) if wanted else Host(frozenset({receiver}))
    found = m.read(cell, expr)
    if not isinstance(found, Function) or found.flavour == "static":
        return found
    if found.flavour == "class":
        return Bound(found, (getattr(receiver, "cls", receiver),))
    if isinstance(receiver, Class):
        return found
    return m.call(found, Arguments([receiver]), expr) if found.flavour == "property" else Bound(found, (receiver,))


def _call(m: Machine, expr: ast.Call) -> Value:
    # An attribute that is about to be called is a method, where otherwise it would be data.
    outer, m.visit.memo["callee"] = m.visit.memo.get("callee"), expr.func
    callee = m.evaluate(expr.func)
    m.visit.memo["callee"] = outer
    items = _items(m, expr.args)
    args = Arguments(list(items.known), unknown=[items.rest] if items.rest else [])
    for keyword in expr.keywords:
        value = m.evaluate(keyword.value)
        if keyword.arg:
            args.keywords[keyword.arg] = value
            continue
        entries = containers.updated(m, Entries(), value, keyword)
        args.keywords.update({str(known(key)): item for key, item in entries.known})
        args.unknown += entries.rest[1:] if entries.rest else ()
    return m.call(callee, args, expr)


def _items(m: Machine, elements: list[ast.expr]) -> Items:
    if not any(isinstance(element, ast.Starred) for element in elements):
        return containers.bounded(Items(tuple(map(m.evaluate, elements))))
    items = Items()
    for element in elements:
        value = m.evaluate(element)
        more = containers.items_of(m, value, element) if isinstance(element, ast.Starred) else Items((value,))
        items = containers.concatenated(items, more)
    return items


def _dict(m: Machine, expr: ast.Dict) -> Value:
    entries = Entries()
    for key, value in zip(expr.keys, expr.values, strict=True):
        if key:
            entries = containers.with_entry(entries, dict_key(m, key), m.evaluate(value))
        else:
            entries = containers.updated(m, entries, m.evaluate(value), value)
    return m.container(entries, expr)


def dict_key(m: Machine, expr: ast.expr) -> Value:
    named = m.evaluate(expr.value) if isinstance(expr, ast.Attribute) and expr.attr == "name" else None
    key: Value
    if isinstance(named, Node) and named.kind in (Kind.INPUT, Kind.TENSOR):
        key = m.visit.values[expr] = named  # a feed takes a tensor's name for the tensor
    else:
        key = m.evaluate(expr)
    if nodes := nodes_in(key):
        m.event("key", expr, nodes)
    return key


def _subscript(m: Machine, expr: ast.Subscript) -> Value:
    if isinstance(expr.value, ast.Call) and ast.unparse(expr.value) == "globals()" and isinstance(expr.ctx, ast.Load):
        m.evaluate(expr.slice)
        return python_calls.defined_in(m, m.frame.module, expr)
    subject = m.evaluate(expr.value)
    keyed = any(isinstance(o, Container) and isinstance(o.content, Entries) for o in options(subject))
    index = dict_key(m, expr.slice) if keyed else m.evaluate(expr.slice)

    def item(option: Value) -> Value:
        if isinstance(option, Container) and isinstance(expr.slice, ast.Slice):
            parts = (expr.slice.lower, expr.slice.upper, expr.slice.step)
            bounds = [part and known(value_of(m, part), HOST) for part in parts]
            return containers.get_item(m, option, slice(*bounds), expr)
        if isinstance(option, Container):
            return containers.get_item(m, option, index, expr)
        if isinstance(option, Node):
            m.event("operand", expr.value, [option], "index")
            part = containers.part_of(m, option, expr)
            part.inputs.update(dict.fromkeys(nodes_in(index)))
            part.live = any(node.live for node in part.inputs)
            return part
        if isinstance(option, Instance):
            return m.call(attribute(m, option, "__getitem__", expr), Arguments([index]), expr)
        if "shape" not in getattr(option, "roots", ()):  # a tensor could not index a shape, so this one is a number
            m.escape([index], "an index", expr)
        return option if isinstance(option, Host) else HOST

    return join([item(option) for option in options(subject) if option != NONE])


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
        m.event("needs_store", expr)
        return HOST
    sides = (*options(left), *options(right))
    lists = [side for side in sides if isinstance(side, Container) or (isinstance(side, Node) and side.nested)]
    plain = any(is_tensor_like(side) and side not in lists for side in sides)
    # What control flow returned may be a tensor or a list, and so may its sum or multiple.
    unsure = isinstance(op, ast.Add | ast.Mult) and not plain
    written_out = unsure and any(isinstance(side, Container) for side in sides)
    if plain or (not written_out and any(node.kind is not Kind.VARIABLE for node in nodes_in(*lists))):
        m.event("operator", expr, nodes_in(left, right), (left, right))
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
    return _fold(op, left, right, m.host(expr))


def _own_operator(m: Machine, op: ast.operator, left: Value, right: Value, expr: ast.AST) -> Value:
    """Any of the methods that Python may call for it."""
    word, calls = _OPERATOR_WORDS.get(type(op), type(op).__name__.lower()), []
    for prefix, subject, other in (("", left, right), ("i", left, right), ("r", right, left)):
        name = f"__{prefix}{word}__"
        for one in (one for one in options(subject) if isinstance(one, Instance) and one.cls):
            defined = one.cls and any(cls.frame.cells.bound(name) for cls in one.cls.lineage())
            if defined and (prefix != "i" or isinstance(expr, ast.AugAssign)):
                calls.append(partial(m.call, attribute(m, one, name, expr), Arguments([other]), expr))
    held = (one for side in (left, right) for one in options(side) if isinstance(one, Instance))
    if not calls or any(one.cls and one.cls.library_bases() for one in held):
        m.block("TFM301", "an operator of a project class is not followed", expr)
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


def _unary(m: Machine, expr: ast.UnaryOp) -> Value:
    operand = m.evaluate(expr.operand)
    if isinstance(expr.op, ast.Not):
        verdict = truth(m, operand, expr)
        return HOST if verdict is None else const(not verdict)
    if nodes := nodes_in(operand):
        return m.node(Kind.TENSOR, "operator", expr, nodes)
    return _fold(ast.Sub(), const(0), operand) if isinstance(expr.op, ast.USub) else HOST


def _compare(m: Machine, expr: ast.Compare) -> Value:
    op = expr.ops[0]
    if isinstance(op, ast.In | ast.NotIn) and ast.unparse(expr.comparators[0]) in ("globals()", "locals()"):
        name = known(m.evaluate(expr.left))
        if isinstance(name, str):
            for frame in m.frame.enclosing():
                m.event("probe", expr, detail=frame.cells[name])
            return HOST
    left, right, *more = map(m.evaluate, [expr.left, *expr.comparators])
    listing = expr.comparators[0]
    if isinstance(listing, ast.Call) and ast.unparse(listing.func) == "dir" and listing.args:
        for subject in (option for option in options(value_of(m, listing.args[0])) if isinstance(option, Instance)):
            m.event("probe", expr, detail=subject.cells[str(known(left))])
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
        m.event("operator", expr, nodes_in(left, right), (left, right))
        return m.node(Kind.TENSOR, "operator", expr, nodes_in(left, right))
    is_key = (
        isinstance(op, ast.In | ast.NotIn) and isinstance(known(left), str) and all(t.nested for t in nodes_in(right))
    )
    if tensors and not is_key and not isinstance(op, ast.Is | ast.IsNot):
        m.event("equality", expr, nodes_in(left, right))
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


def _boolean(m: Machine, expr: ast.BoolOp, operands: list[ast.expr]) -> Value:
    first = m.evaluate(operands[0])
    verdict, stops_on = truth(m, first, expr), isinstance(expr.op, ast.Or)
    if len(operands) == 1 or verdict == stops_on:
        return first
    if verdict is not None:
        return _boolean(m, expr, operands[1:])
    stopping = join(option for option in options(first) if _truth(option) in (None, stops_on))
    return m.either([lambda: stopping, lambda: _boolean(m, expr, operands[1:])])


def _formatted(m: Machine, expr: ast.JoinedStr) -> Value:
    pieces = []
    for part in expr.values:
        field = part if isinstance(part, ast.FormattedValue) else None
        value = m.evaluate(field.value if field else part)
        python_calls.show(m, [value], expr)
        if field and field.format_spec:
            m.evaluate(field.format_spec)
        plain = isinstance(value, Const) and not (field and (field.format_spec or field.conversion != -1))
        pieces.append(str(known(value)) if plain else None)
    return HOST if None in pieces else const("".join(map(str, pieces)))


def define(m: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
    def make() -> Function:
        m.trace.functions.append(Function(node, m.frame))
        return m.trace.functions[-1]

    function, spec = m.once(node, make), node.args
    positional = [*spec.posonlyargs, *spec.args][::-1]
    pairs = [*zip(positional, spec.defaults[::-1], strict=False), *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
    function.defaults = {parameter.arg: m.evaluate(default) for parameter, default in pairs if default}
    return function


def each(m: Machine, items: Items, body: Callable[[Value], object], *, unroll: bool) -> bool:
    """Runs the body for the items. True if each had a turn of its own, rather than all being summarised."""
    if not unroll or items.rest or len(items.known) > _LONGEST_UNROLLED:
        m.repeat(lambda: body(containers.element(items)))
        return False
    outer = m.turn
    try:
        for index, item in enumerate(items.known):
            m.turn = (*outer, index)
            body(item)
    finally:
        m.turn = outer
    return True


def _comprehension(m: Machine, expr: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
    if picked := tf_state.variables_by_name(m, expr):
        return picked
    certain: list[Value] = []
    possible: list[Value] = []

    def loop(clauses: list[ast.comprehension], sure: bool) -> None:
        if not clauses:
            if isinstance(expr, ast.DictComp):
                value: Value = containers.sequence(m, expr.key, [dict_key(m, expr.key), m.evaluate(expr.value)])
            else:
                value = m.evaluate(expr.elt)
            (certain if sure and not possible else possible).append(value)
            return
        clause, depth = clauses[0], m.loop_depth

        def turn(item: Value) -> None:
            m.assign(clause.target, item)
            verdicts = [truth(m, m.evaluate(test), test) for test in clause.ifs]
            if False not in verdicts:
                loop(clauses[1:], sure and m.loop_depth == depth and None not in verdicts)

        each(m, containers.items_of(m, m.evaluate(clause.iter), clause.iter), turn, unroll=True)

    outer = m.frame
    m.frame = m.once((expr, "frame"), lambda: Frame(expr, outer.path, outer, m.visit))
    try:
        loop(expr.generators, True)
    finally:
        m.frame = outer
    made = containers.sequence(m, expr, certain, join(possible) if possible else None)
    return m.container(containers.updated(m, Entries(), made, expr), expr) if isinstance(expr, ast.DictComp) else made
