"""Calls into the project's own functions and classes, and the dispatch of all other calls."""

import ast
from functools import cache, partial

from tfmigrate.analysis.python.names import words_in
from tfmigrate.analysis.python.purity import looks_pure, may_return_an_iterator
from tfmigrate.analysis.tensorflow.domain import actions, containers
from tfmigrate.analysis.tensorflow.domain.actions import Hidden
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import DeadEnd, Exits, Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    OBJECT,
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
    Node,
    RecordType,
    Value,
    const,
    flatten,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import python_calls, tf_calls, tf_methods
from tfmigrate.analysis.tensorflow.names.graph_names import mentions_graph
from tfmigrate.analysis.tensorflow.names.groups import KERAS_SESSION_SETTERS
from tfmigrate.core.walking import children, walk

_DEEPEST_CALL = 40
_LIST_METHODS = ("append", "extend", "insert", "pop", "reverse")
_LAYER_METHODS = ("__call__", "apply", "call", "build", "zero_state", "get_initial_state", "compute_output_shape")


def call(m: Machine, callee: Value, args: Arguments, expr: ast.AST) -> Value:
    if callee is UNSET:
        return UNSET
    match callee:
        case Either():
            targets = [option for option in callee.options if not _cannot_be_called(option, callee)]
            targets = [target for target in targets if not _rejects(target, args)] or targets
            return m.either([partial(call, m, target, args, expr) for target in targets]) if targets else HOST
        case Bound():
            merged = Arguments([*callee.args, *args.positional], {**dict(callee.kwargs), **args.keywords}, args.unknown)
            return call(m, callee.function, merged, expr)
        case Function():
            return _call_function(m, callee, args, expr)
        case Class():
            return _instantiate(m, callee, args, expr)
        case RecordType():
            items = tuple(args.get(index, name) or join(args.unknown) for index, name in enumerate(callee.fields))
            return m.container(Items(items), expr, callee.fields)
        case Instance():
            return call(m, m.attribute(callee, "__call__", expr), args, expr)
        case Library() if callee.name.startswith("tensorflow.") or callee.name in KERAS_SESSION_SETTERS:
            return tf_calls.call(m, callee.name, args, expr)
        case Library():
            return python_calls.call_library(m, callee.name, args, expr)
        case Node():
            return tf_methods.call(m, callee, "__call__", args, expr)
        case Method():
            return _call_method(m, callee.receiver, callee.name, args, expr)
        case Const():
            return HOST
    return tf_methods.call_on_host(m, callee, "", args, expr)


def _cannot_be_called(value: Value, among: Either) -> bool:
    """It would have raised, so the call is meant for another of the options."""
    if isinstance(value, Method) and isinstance(value.receiver, Host):  # what a computed key may have put in its place
        return "other entry" in value.receiver.roots and any(isinstance(option, Bound) for option in among.options)
    if not isinstance(value, Method) or not isinstance(value.receiver, Node):
        return isinstance(value, Const)
    if value.receiver.kind is Kind.LAYER and any(isinstance(option, Bound) for option in among.options):
        return value.name not in _LAYER_METHODS
    if value.name in _LIST_METHODS and not value.receiver.nested:
        return any(isinstance(getattr(option, "receiver", None), Container) for option in among.options)
    return value.name.startswith("assign") and (value.receiver.kind is Kind.INPUT or value.receiver.op == "constant")


def _rejects(value: Value, args: Arguments) -> bool:
    """A function that these arguments do not fit, so that the call is meant for another of the options."""
    if not isinstance(value, Function) or value.owner or getattr(value.node, "decorator_list", None):
        return False
    spec = value.node.args
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    if len(args.positional) > len(names) and not spec.vararg:
        return True
    required = names[len(args.positional) : len(names) - len(spec.defaults)]
    return not args.unknown and any(name not in args.keywords for name in required)


def _call_method(m: Machine, receiver: Value, name: str, args: Arguments, expr: ast.AST) -> Value:
    if name in _LIST_METHODS and isinstance(expr, ast.Call):
        receiver = containers.as_own_list(m, receiver, getattr(expr.func, "value", expr)) or receiver
    if isinstance(receiver, Container):
        return containers.call_method(m, receiver, name, args, expr)
    if isinstance(receiver, Node):
        return tf_methods.call(m, receiver, name, args, expr)
    if isinstance(receiver, Instance):
        return tf_methods.call_inherited(m, receiver, name, args, expr)
    return tf_methods.call_on_host(m, receiver, name, args, expr)


def _is_beside_the_point(m: Machine, code: Function | Class, args: Arguments) -> bool:
    """True for code that builds no graph, is given nothing that could lead to one, and uses no data but its own."""
    path, plain = _home_of(code).path, (Const, Host, Container)
    if m.modules.may_touch_graph(path) or path in m.helpers:
        return False
    return _stands_alone(code, set()) and all(
        isinstance(part, plain) or (isinstance(part, Library) and not part.name.startswith("tensorflow"))
        for value in args.all()
        for part in flatten(value)
    )


def _home_of(code: Function | Class) -> Frame:
    return code.closure if isinstance(code, Function) else code.frame


def _stands_alone(code: Function | Class, seen: set[Value]) -> bool:
    """Whether all that it takes from outside is libraries, and other such code."""
    seen.add(code)
    if any(isinstance(node, ast.Global | ast.Nonlocal) for node in walk(code.node)):
        return False
    frames, words = (f for f in _home_of(code).enclosing if not isinstance(f.scope, ast.ClassDef)), words_in(code.node)
    held = (
        cell.state.content for frame in frames for name, cell in frame.cells.items() if name in words and cell.state
    )
    return all(
        isinstance(value, Library)
        or value in seen
        or (isinstance(value, Function | Class) and _stands_alone(value, seen))
        for value in held
    )


def _instantiate(m: Machine, cls: Class, args: Arguments, expr: ast.AST) -> Value:
    if _is_beside_the_point(m, cls, args):
        m.impure(expr, cls.node.name)
        m.hand_over(args)
        return Host(
            python_calls.result_of(m, args, expr, may_be_iterator="__next__" in cls.frame.cells).roots | {OBJECT}
        )
    record = next((base for c in cls.lineage() for base in c.bases if isinstance(base, RecordType)), None)
    if record:
        return call(m, record, args, expr)

    def make() -> Instance:
        m.trace.instances.append(Instance(cls, m.visit))
        return m.trace.instances[-1]

    instance = m.once((expr, cls), make)
    if hook := cls.unfollowed_hook():
        m.event(actions.HIDDEN, expr, detail=Hidden(instance, f"has a `{hook}`"))
    for cell in instance.cells.values():
        m.heap.set(cell, None)
    call(m, m.attribute(instance, "__init__", expr), args, expr)
    return instance


@cache
def _is_generator(function: ast.AST) -> bool:
    pending = children(function)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Yield | ast.YieldFrom):
            return True
        if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.AsyncFunctionDef):
            pending += children(node)
    return False


@cache
def _has_closures(function: ast.AST) -> bool:
    inner = walk(function)[1:]
    return any(isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef) for node in inner)


@cache
def _lambda_body(function: ast.Lambda) -> list[ast.stmt]:
    return [ast.copy_location(ast.Return(function.body), function.body)]


def _call_function(m: Machine, function: Function, args: Arguments, expr: ast.AST) -> Value:
    node, path = function.node, function.closure.path
    if function.wrapped_by:
        m.impure(expr, function.wrapped_by)
        m.event(actions.WRAPPED, expr, detail=function)
    if _is_beside_the_point(m, function, args):
        is_pure = looks_pure(node, m.modules.trees[path])
        if not is_pure:
            m.impure(expr, getattr(node, "name", "lambda"))
            m.hand_over(args)
        python_calls.go_through(m, args, expr)
        result = python_calls.result_of(m, args, expr, may_be_iterator=may_return_an_iterator(node))
        return result if is_pure else Host(result.roots | {OBJECT})
    if m.stack.count(node) > 1 or len(m.stack) > _DEEPEST_CALL:
        return _recursion(m, node, args, expr)
    m.trace.called.add(node)

    def make() -> Frame:
        made = Frame(node, path, function.closure, m.visit)
        made.function, made.call = function, expr
        m.visit.callees.append(made)
        return made

    receiver = args.positional[0] if function.owner and function.flavour != "static" and args.positional else None
    frame = m.once((expr, function, receiver), make)
    frame.receiver, start = receiver, m.heap.mark()
    for cell in frame.cells.values():
        m.heap.set(cell, None)
    for name, value in _bind(m, function, args, expr).items():
        m.write(frame.cells[name], value, None)

    exits = Exits(m.heap.mark())

    def body() -> None:
        m.execute(_lambda_body(node) if isinstance(node, ast.Lambda) else node.body)
        exits.values.append(NONE)

    outer, m.frame = m.frame, frame
    m.stack.append(node)
    m.returns.append(exits)
    yielded: list[Value] = []
    m.yields.append(yielded)
    try:
        m.gather(exits, body)
    except DeadEnd:
        if not yielded:
            raise
    finally:
        m.frame = outer
        m.stack.pop(), m.returns.pop(), m.yields.pop()
    if not _has_closures(node):
        m.heap.forget(start, frame)
    if function.flavour == "gradient":
        return containers.unpacked(m, join(exits.values), 2, expr)[0]
    if function.flavour == "context":
        if mentions_graph(node) or "tf" in words_in(node):
            m.block("TFM301", "this context manager opens TensorFlow's own out of sight", expr, "Open those here.")
        m.impure(expr, "a context manager")
        return join(yielded)
    return (
        containers.lazy(containers.sequence(m, expr, (), join(yielded))) if _is_generator(node) else join(exits.values)
    )


def _recursion(m: Machine, function: ast.AST, args: Arguments, expr: ast.AST) -> Value:
    """Deeper calls of a function that only computes do nothing that the first two did not."""
    given = nodes_in(*args.all())
    computes = not mentions_graph(function) and all(map(is_tensor_like, given))
    if (given and not computes) or len(m.stack) > _DEEPEST_CALL:
        m.block("TFM309", "this call recurses, or nests too deeply to follow", expr)
    if not given:
        return HOST
    m.event(actions.NEEDS_STORE, expr)
    result = m.node(Kind.TENSOR, "recursion", expr, given)
    result.nested = True
    return result


def _bind(m: Machine, function: Function, args: Arguments, expr: ast.AST) -> dict[str, Value]:
    spec = function.node.args
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    bound = dict(zip(names, args.positional, strict=False))
    keywords = dict(args.keywords)
    unknown = join(args.unknown) if args.unknown else None
    for name in (*names, *(parameter.arg for parameter in spec.kwonlyargs)):
        if name not in bound:
            bound[name] = keywords.pop(name) if name in keywords else join([function.defaults.get(name), unknown])
    if spec.vararg:
        bound[spec.vararg.arg] = containers.sequence(m, (expr, function, "*"), args.positional[len(names) :], unknown)
    if spec.kwarg:
        rest = (HOST, unknown) if unknown else None
        extra = Entries(tuple((const(key), value) for key, value in keywords.items()), rest=rest)
        bound[spec.kwarg.arg] = m.container(extra, (expr, function, "**"))
    return bound


def is_tensor_like(value: Value) -> bool:
    return isinstance(value, Node) and value.kind in (Kind.INPUT, Kind.VARIABLE, Kind.TENSOR, Kind.EFFECT)
