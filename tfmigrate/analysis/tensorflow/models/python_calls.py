"""Calls to builtins and to libraries other than TensorFlow."""

import ast
import re
import sys

from tfmigrate.analysis.python import purity
from tfmigrate.analysis.python.purity import PURE_METHODS
from tfmigrate.analysis.tensorflow.domain import actions, sizes
from tfmigrate.analysis.tensorflow.domain.containers import items_of, lazy
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    OBJECT,
    SETTING,
    Arguments,
    Bound,
    Const,
    Function,
    Host,
    Unknown,
    Value,
    const,
    flatten,
    known,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.models.python_models import MODELS

# The reason why a call that prints or logs is not pure.
MESSAGE = "a message"
_SHOWS = ("builtins.print", "builtins.str", "builtins.repr", "builtins.format", "logging.", "pprint.", "absl.logging.")
_SHOWING_METHODS = frozenset({"format", "info", "debug", "warning", "warn", "error", "pprint"})
_INSPECTS = ("builtins.len", "builtins.type", "builtins.callable", "builtins.dir", "builtins.id", "builtins.isinstance")
_ITERATING = re.compile(r"builtins\.(all|any|dict|frozenset|list|max|min|set|sorted|sum|tuple)$|itertools\.")
_DECORATOR_FLAVOURS = {
    "builtins.staticmethod": "static",
    "builtins.classmethod": "class",
    "builtins.property": "property",
    "abc.abstractproperty": "property",
    "contextlib.contextmanager": "context",
    "abc.abstractmethod": "",
}


def call_library(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value:
    name = name.replace("six.moves.", "builtins.") if name.count(".") == 2 else name
    first = args.get(0, "")
    if name in _DECORATOR_FLAVOURS and isinstance(first, Function):
        first.flavour = _DECORATOR_FLAVOURS[name] or first.flavour
        return first
    if name in MODELS and (result := MODELS[name](m, args, expr)):
        return lazy(result) if purity.is_lazy(name) else result
    if name.startswith(_SHOWS):
        show(m, args.all(), expr)
    elif name not in _INSPECTS:
        m.escape(args.all(), f"`{name.removeprefix('builtins.')}`", expr)
        call_back(m, args, expr)
    if _ITERATING.match(name) or purity.is_lazy(name):
        go_through(m, args, expr)
    if "out" in args.keywords:
        m.mutate(args.keywords["out"])
    if not purity.only_reads(name):
        m.hand_over(args)
    if not purity.is_pure(name):
        m.impure(expr, MESSAGE if name.startswith(_SHOWS) else name.removeprefix("builtins."))
    package = name.partition(".")[0]
    if package not in sys.stdlib_module_names and package not in purity.WITHOUT_TENSORS:
        return m.unknown(expr, f"the result of `{name}`")
    viewed = Arguments(args.positional[:1] if package in ("numpy", "copy") else [])
    return result_of(m, viewed, expr, may_be_iterator=not purity.gives_data(name))


def result_of(m: Machine, args: Arguments, expr: ast.AST, *, may_be_iterator: bool) -> Host:
    """A new value, which may be one of the arguments or a view of one."""
    given = (part for value in args.all() for part in options(value) if isinstance(part, Host))
    roots = (part.roots for part in given if SETTING not in part.roots)
    return sizes.marked(Host(m.host(expr, may_be_iterator=may_be_iterator).roots.union(*roots)))


def go_through(m: Machine, args: Arguments, expr: ast.AST) -> None:
    for option in (option for value in args.all() for option in options(value)):
        m.consume(option, expr)


def call_unknown(m: Machine, receiver: Value, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A method of a host object, or with no name the object itself."""
    if isinstance(receiver, Const) and isinstance(receiver.value, str):
        given = [known(value, HOST) for value in args.positional]
        if name in PURE_METHODS and HOST not in given and not args.keywords and not args.unknown:
            try:
                result = getattr(receiver.value, name)(*given)
                if isinstance(result, str | int):
                    return const(result)
            except (AttributeError, TypeError, ValueError, LookupError):
                pass
    if receiver == NONE and m.visit.is_outsiders:  # another call from outside has to set it first
        return HOST
    if name in _SHOWING_METHODS:
        show(m, args.all(), expr)
    else:
        m.escape(args.all(), f"`{name}`" if name else "a call", expr)
        if any(node.varies_per_run for node in nodes_in(*args.all())):
            m.event(actions.UNKNOWN_METHOD, expr, detail=name)
        call_back(m, args, expr)
    roots: frozenset[object] = getattr(receiver, "roots", frozenset())
    may_be_own = OBJECT in roots and name in PURE_METHODS and (name == "get" or name in m.modules.method_names)
    is_pure = name in PURE_METHODS and not may_be_own and "out" not in args.keywords
    if name == "join":
        go_through(m, args, expr)
    if name in _SHOWING_METHODS and not is_pure:
        m.impure(expr, MESSAGE)
    elif not is_pure:
        m.impure(expr, name or ast.unparse(getattr(expr, "func", expr)))
        m.mutate(receiver)
        if name not in purity.READING_METHODS:
            m.hand_over(args)
    parsed = {"parsed"} if name in ("parse_args", "parse_known_args") else set()
    roots |= m.host(expr, may_be_iterator=not is_pure and not parsed).roots | parsed
    return Unknown(roots, receiver.origin) if isinstance(receiver, Unknown) else sizes.returned(Host(roots), name)


def show(m: Machine, values: list[Value], expr: ast.AST) -> None:
    if nodes := nodes_in(*values):
        m.event(actions.SHOW, expr, nodes)


def call_back(m: Machine, args: Arguments, expr: ast.AST) -> None:
    """Unknown code may call the functions that it is given, any number of times."""
    for callee in (part for value in args.all() for part in flatten(value) if isinstance(part, Function | Bound)):
        given = args.keywords.get("args")
        passed = Arguments(list(items_of(m, given, expr).known) if given else [], unknown=[HOST])
        m.repeat(lambda: m.escape([m.call(callee, passed, expr)], "the code that calls this back", expr))  # noqa: B023
