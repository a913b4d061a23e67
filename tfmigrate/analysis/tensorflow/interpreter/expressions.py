"""Evaluates expressions."""

import ast
import builtins
from collections.abc import Callable
from functools import cache, partial

from tfmigrate.analysis.python.names import bound_names
from tfmigrate.analysis.tensorflow.domain import actions, containers, sizes
from tfmigrate.analysis.tensorflow.domain.importing import submodule
from tfmigrate.analysis.tensorflow.domain.joins import join, join_two
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NAMESPACES,
    NONE,
    SETTING,
    UNSET,
    Arguments,
    Bound,
    Class,
    Const,
    Container,
    Either,
    Entries,
    Frame,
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
    Unknown,
    Value,
    const,
    known,
    library_bases_of,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.interpreter import operators
from tfmigrate.analysis.tensorflow.models import python_calls, python_models, reflection, tf_methods, tf_state
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.core.walking import children

_LONGEST_UNROLLED = 16
_STOCK_CELLS = (".BasicRNNCell", ".BasicLSTMCell", ".LSTMCell", ".GRUCell")
_FLAGS = Host(frozenset({"flags"}))


def evaluate(m: Machine, expr: ast.expr) -> Value:
    if type(expr) is ast.Constant:
        return const(expr.value)
    value = _name(m, expr) if type(expr) is ast.Name else _derived(m, expr, _evaluate(m, expr))
    seen = m.visit.values.setdefault(expr, value)
    if seen is not value:
        m.visit.values[expr] = join_two(seen, value)
    return value


def _derived(m: Machine, expr: ast.expr, value: Value) -> Value:
    """What comes of an unknown value is unknown. Any other new value gets a root, so that a change to it is seen."""
    if type(value) is not Host or value is UNSET:
        return value
    match expr:
        case ast.Attribute(value=source) | ast.Subscript(value=source) | ast.UnaryOp(operand=source):
            sources = [source]
        case ast.BinOp():
            sources = [expr.left, expr.right]
        case _:
            sources = []
    for source in sources:
        for option in options(m.visit.values.get(source, HOST)):
            if type(option) is Unknown:
                return Unknown(value.roots, option.origin)
    return value if value.roots else m.host(expr)


def _evaluate(m: Machine, expr: ast.expr) -> Value:
    match expr:
        case ast.Attribute():
            return attribute(m, m.evaluate(expr.value), expr.attr, expr)
        case ast.Call():
            return _call(m, expr)
        case ast.BinOp():
            return operators.binary(m, expr.op, m.evaluate(expr.left), m.evaluate(expr.right), expr)
        case ast.Subscript():
            return _subscript(m, expr)
        case ast.List() | ast.Tuple() | ast.Set():
            return m.container(_items(m, expr.elts), expr)
        case ast.Dict():
            return _dict(m, expr)
        case ast.UnaryOp():
            return operators.unary(m, expr)
        case ast.Compare():
            return operators.compare(m, expr)
        case ast.BoolOp():
            return operators.boolean(m, expr, expr.values)
        case ast.IfExp():
            verdict = operators.truth(m, m.evaluate(expr.test), expr)
            arms = [expr.body, expr.orelse] if verdict is None else [expr.body if verdict else expr.orelse]
            return m.either([partial(m.evaluate, arm) for arm in arms])
        case ast.Lambda():
            return define(m, expr)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            made = _comprehension(m, expr)
            return containers.lazy(made) if isinstance(expr, ast.GeneratorExp) else made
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
            pending += children(node)
    return frozenset(names)


def _name(m: Machine, expr: ast.Name) -> Value:
    for frame in m.frame.enclosing:
        owner = frame.shared_names.get(expr.id, frame)
        if (cell := owner.cells.get(expr.id)) and cell.state:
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
    if any(expr.id in bound_names(frame.scope) for frame in m.frame.enclosing):
        return HOST
    return NONE if is_callee else UNSET


def library(m: Machine, name: str) -> Value:
    if name.endswith("flags.FLAGS"):
        return _FLAGS
    return Library(public_name(name) if name.startswith("tensorflow.") else name)


def attribute(m: Machine, value: Value, name: str, expr: ast.AST) -> Value:
    called = m.visit.memo.get("callee") is expr
    if value is UNSET:
        return UNSET
    match value:
        case Either():
            present = [option for option in value.options if option != NONE]
            if isinstance(expr, ast.Attribute) and any(_holds_graph_value(option, name) for option in present):
                present = [option for option in present if not reflection.never_has(m, option, name)]
            return m.either([partial(attribute, m, option, name, expr) for option in present])
        case Library():
            return library(m, f"{value.name}.{name}")
        case Module():
            cell = value.frame and value.frame.cells.bound(name)
            return (
                m.read(cell, expr) if cell else submodule(m, value, name) or m.unknown(expr, f"`{value.name}.{name}`")
            )
        case Instance():
            if cell := value.cells.bound(name):
                return m.read(cell, expr)
            if name == "__class__" and value.cls:
                return value.cls
            if name == "__dict__":
                m.event(actions.REFLECT, expr, detail=[value])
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
            return sizes.marked(value) if isinstance(value, Host) else HOST
    return Method(value, name)


def _holds_graph_value(value: Value, name: str) -> bool:
    cell = value.cells.bound(name) if isinstance(value, Instance) else None
    return bool(cell and cell.state and nodes_in(cell.state.content))


def _inherited(m: Machine, lineage: list[Class], receiver: Value, name: str, expr: ast.AST) -> Value:
    cell = next((cell for cls in lineage if (cell := cls.frame.cells.bound(name))), None)
    if cell is None:
        if name == "_activation" and _extends_stock_cell(receiver):
            return Library("tensorflow.nn.activation")
        wanted = m.visit.memo.get("callee") is expr or name.startswith("__")
        if wanted:
            return Method(receiver, name)
        is_open = receiver in m.trace.mutations or library_bases_of(receiver)
        is_plain = is_open and not any(cls.unfollowed_hook() for cls in lineage)
        return Host(frozenset({receiver})) if is_plain else Unknown(frozenset({receiver}), f"the attribute `{name}`")
    found = m.read(cell, expr)
    if isinstance(receiver, Instance) and not isinstance(found, Function):
        m.visit.reads[-1].passed_over = (receiver.cells[name],)
    if isinstance(found, Instance) and found.cls and found.cls.unfollowed_hook() == "__get__":
        return m.unknown(expr, f"the descriptor `{name}`")
    if not isinstance(found, Function) or found.flavour == "static":
        return found
    if found.flavour == "class":
        return Bound(found, (getattr(receiver, "cls", receiver),))
    if isinstance(receiver, Class):
        return found
    return m.call(found, Arguments([receiver]), expr) if found.flavour == "property" else Bound(found, (receiver,))


def _extends_stock_cell(value: Value) -> bool:
    bases = library_bases_of(value)
    return any(base.startswith("tensorflow.") and base.endswith(_STOCK_CELLS) for base in bases)


def _call(m: Machine, expr: ast.Call) -> Value:
    if getattr(expr.func, "attr", None) == "update" and (updated := reflection.updated_object(m, expr)):
        return updated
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
    if ast.Starred not in map(type, elements):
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
        m.event(actions.KEY, expr, nodes, detail=False)
    return key


def _subscript(m: Machine, expr: ast.Subscript) -> Value:
    if isinstance(expr.value, ast.Call) and ast.unparse(expr.value) == "globals()" and isinstance(expr.ctx, ast.Load):
        m.evaluate(expr.slice)
        return python_models.defined_in(m, m.frame.module, expr)
    subject = m.evaluate(expr.value)
    keyed = any(isinstance(o, Container) and isinstance(o.content, Entries) for o in options(subject))
    index = dict_key(m, expr.slice) if keyed else m.evaluate(expr.slice)

    def item(option: Value) -> Value:
        if isinstance(option, Container) and isinstance(expr.slice, ast.Slice):
            parts = (expr.slice.lower, expr.slice.upper, expr.slice.step)
            bounds = [part and known(operators.value_of(m, part), HOST) for part in parts]
            return containers.get_item(m, option, slice(*bounds), expr)
        if isinstance(option, Container):
            return containers.get_item(m, option, index, expr)
        if isinstance(option, Node):
            part = containers.part_of(m, option, expr)
            part.inputs.update(dict.fromkeys(nodes_in(index)))
            part.varies_per_run = any(node.varies_per_run for node in part.inputs)
            return part
        if isinstance(option, Instance):
            return m.call(attribute(m, option, "__getitem__", expr), Arguments([index]), expr)
        if "shape" not in getattr(option, "roots", ()):  # a tensor could not index a shape, so this one is a number
            m.escape([index], "an index", expr)
        return sizes.item(option, expr.slice, index) if isinstance(option, Host) else HOST

    return join([item(option) for option in options(subject) if option != NONE])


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
            verdicts = [operators.truth(m, m.evaluate(test), test) for test in clause.ifs]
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
