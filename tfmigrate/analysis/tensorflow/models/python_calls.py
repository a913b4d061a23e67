"""Calls to builtins and to libraries other than TensorFlow."""

import ast
import re

from tfmigrate.analysis.python.purity import PURE_METHODS, is_pure, mutates_arguments
from tfmigrate.analysis.tensorflow.domain import sizes
from tfmigrate.analysis.tensorflow.domain.containers import items_of
from tfmigrate.analysis.tensorflow.domain.machine import Arguments, Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Bound,
    Const,
    Container,
    Function,
    Host,
    Node,
    Value,
    const,
    flatten,
    known,
    members,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.models.python_models import MODELS, is_plain_tensor

_SHOWS = ("builtins.print", "builtins.str", "builtins.repr", "builtins.format", "logging.", "pprint.", "absl.logging.")
_SHOWING_METHODS = frozenset({"format", "info", "debug", "warning", "warn", "error", "pprint"})
_INSPECTS = ("builtins.len", "builtins.type", "builtins.callable", "builtins.dir", "builtins.id", "builtins.isinstance")
_NEEDS_NUMBERS = re.compile(
    r"builtins\.(x?range|int|float)$|math\.|numpy\.(mean|a?max|a?min|prod|sqrt|ceil|floor|log|zeros|ones)$"
)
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
        return result
    if name.startswith(_SHOWS):
        show(m, args.all(), expr)
    elif name not in _INSPECTS:
        followed = _without_failures(m, name, args, expr) if _NEEDS_NUMBERS.match(name) else args.all()
        m.escape(followed, f"`{name.removeprefix('builtins.')}`", expr)
        call_back(m, args, expr)
    if mutates_arguments(name):
        for value in args.all():
            m.mutate(value)
    if not is_pure(name):
        m.impure(expr, message_kind(args) if name.startswith(_SHOWS) else name.removeprefix("builtins."))
    # The result may be a view of an argument.
    roots = (part.roots for part in args.positional[:1] if isinstance(part, Host) and name.startswith("numpy."))
    return sizes.marked(Host(m.host(expr).roots.union(*roots)))


def _without_failures(m: Machine, name: str, args: Arguments, expr: ast.AST) -> list[Value]:
    """Given a tensor, the call raised in TensorFlow 1.15, and does so in a trace. So it is meant for plain values."""
    tensors = [value for value in args.all() if any(map(is_plain_tensor, options(value)))]
    if any(all(map(is_plain_tensor, options(value))) for value in tensors):
        m.event("needs_number", expr, detail=name.removeprefix("builtins."))
    sure = (value for value in args.all() if not any(map(_may_hold_no_tensor, options(value))))
    return [option for value in sure for option in options(value) if not is_plain_tensor(option)]


def _may_hold_no_tensor(value: Value) -> bool:
    if isinstance(value, Container):
        return all(
            any(map(_may_hold_no_tensor, options(member))) for member in members(value.content) if member is not value
        )
    return not isinstance(value, Node)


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
            m.event("unknown_method", expr, detail=name)
        call_back(m, args, expr)
    if name not in PURE_METHODS:
        m.impure(expr, message_kind(args) if name in _SHOWING_METHODS else name or "a call")
        m.mutate(receiver if name not in _SHOWING_METHODS else NONE)
    parsed = {"parsed"} if name in ("parse_args", "parse_known_args") else set()
    return sizes.returned(Host(m.host(expr).roots | getattr(receiver, "roots", frozenset()) | parsed), name)


def message_kind(args: Arguments) -> str:
    """A message that holds nothing but words and tensors says the same whenever it appears, and no figure."""
    parts = [part for value in args.all() for part in flatten(value) if not isinstance(part, Container | Node)]
    plain = all(isinstance(part, Const) and not re.search(r"\d", str(part.value)) for part in parts)
    return "a message" if plain else "a message with figures"


def show(m: Machine, values: list[Value], expr: ast.AST) -> None:
    if nodes := nodes_in(*values):
        m.event("show", expr, nodes)


def call_back(m: Machine, args: Arguments, expr: ast.AST) -> None:
    """Unknown code may call the functions that it is given, any number of times."""
    for callee in (part for value in args.all() for part in flatten(value) if isinstance(part, Function | Bound)):
        given = args.keywords.get("args")
        passed = Arguments(list(items_of(m, given, expr).known) if given else [], unknown=[HOST])
        m.repeat(lambda: m.call(callee, passed, expr))  # noqa: B023
