"""What some code may ask of the support package. It goes by names alone, so it errs towards too much."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tfmigrate.core.walking import imports_in, walk
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import module_files

# Stands for every parameter of a callee.
_ANY = "*"
# An attribute of these is not a member of the support package or of its objects.
_LIBRARIES = ("keras", "np", "os", "tf", "threading")
# Words that show a feature, in any name. The usage then has the key among its names.
_SIGNS = {
    "<blocks>": "^(__enter__|__exit__|enter_context|closing|default_weights)$",
    "<direct>": "^(direct|always_traced)$",
    "<eager>": "(?i)^(tfe|tf1_mode|GradientTape)$|eager",
    "<queues>": "(?i)queue|^make_callable$",
    "<runner>": "^runner$",
}


@dataclass
class Usage:
    """A callee is "name" for a bare name, and ".name" for an attribute of anything."""

    names: set[str] = field(default_factory=set)
    # Each callee with the places and keywords of the arguments that it may be given.
    arguments: set[tuple[str, int | str]] = field(default_factory=set)
    # Dotted names, such as ("contrib", "layers", "conv2d"), each as long as it goes.
    paths: set[tuple[str, ...]] = field(default_factory=set)
    # That of other code, which counts too.
    outer: "Usage | None" = None

    def within(self, outer: "Usage | None") -> "Usage":
        return replace(self, outer=outer)

    def add(self, other: "Usage") -> None:
        self.names |= other.names
        self.arguments |= other.arguments

    def has_name(self, name: str) -> bool:
        return name in self.names or bool(self.outer and self.outer.has_name(name))

    def may_give(self, callee: str, place: int | None, keyword: str) -> bool:
        is_given = any((callee, way) in self.arguments for way in (_ANY, place, keyword))
        return is_given or bool(self.outer and self.outer.may_give(callee, place, keyword))


def usage_of(*roots: ast.AST) -> Usage:
    """A name that is passed on, extended, renamed or written as a string may be called with anything."""
    usage, seen = Usage(), set[ast.AST]()
    inner, skipped, words = set[ast.AST](), set[ast.AST](), set[str]()
    for node in (node for root in roots for node in walk(root)):  # parents come first
        if isinstance(node, ast.Name | ast.Attribute) and node not in skipped:
            callee, path = _callee(node), _dotted(node)
            words.add(callee.lstrip("."))
            if not _is_of(path, (*_LIBRARIES, "trace")):
                usage.names.update([callee, "<exports>"] if callee == ".function" else [callee])
            elif path[-2:] == ("saved_model", "save"):
                usage.names.add("<exports>")
            if node not in seen and isinstance(node.ctx, ast.Load) and not _is_of(path, _LIBRARIES):
                usage.arguments.add((callee, _ANY))
            if node not in inner and path:
                usage.paths.add(path)
            inner.add(getattr(node, "value", node))
        elif isinstance(node, ast.Call):
            seen.update([node.func, *(walk(node.args[-1]) if _callee(node.func) == "isinstance" and node.args else ())])
            places = (_ANY if isinstance(each, ast.Starred) else place for place, each in enumerate(node.args))
            ways = [*places, *(keyword.arg or _ANY for keyword in node.keywords)]
            if not _is_of(_dotted(node.func), _LIBRARIES):
                usage.arguments.update((_callee(node.func), way) for way in ways)
            if _is_graph_block(node) or _makes_a_step(node):
                skipped.add(node.func)
        elif isinstance(node, ast.withitem) and not _is_known_block(node.context_expr):
            usage.names.add("<blocks>")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in seen:
            if node.value.isidentifier():
                usage.add(_anything_of([node.value]))
                words.add(node.value)
        elif isinstance(node, ast.alias):
            words.add(node.name)
            usage.arguments.update([(node.name, _ANY)] if node.asname not in (None, node.name) else [])
        elif annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            seen.update(walk(annotation))
            if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
                usage.paths.update((word,) for word in re.findall(r"(?<![\w.])\w+", annotation.value))
    usage.names |= _signs_in(words)
    return usage


def _signs_in(words: Iterable[str]) -> set[str]:
    text = "\n".join(words)
    return {sign for sign, pattern in _SIGNS.items() if re.search(pattern, text, re.MULTILINE)}


def _is_of(path: tuple[str, ...], roots: tuple[str, ...]) -> bool:
    return len(path) > 1 and path[0] in roots


def _is_graph_block(call: ast.Call) -> bool:
    """As in `tf.Graph().as_default()`."""
    maker = getattr(getattr(call.func, "value", None), "func", call)
    return _callee(call.func) == ".as_default" and _callee(maker) in (".Graph", ".get_default_graph")


def _makes_a_step(call: ast.Call) -> bool:
    """As in `weights.function([x], y)`, which is not a use of a step's `function`."""
    if _callee(call.func) != ".function" or len(call.args) != 2 or _dotted(call.func)[:1] == ("trace",):
        return False
    return isinstance(call.args[0], ast.List) or _callee(call.args[0]) == "dict"


def _is_known_block(manager: ast.expr) -> bool:
    """Whether the object of a `with` is certainly not a traced program's weights."""
    if not isinstance(manager, ast.Call):
        return False
    path = _dotted(manager.func)
    is_plain = path in (("open",), ("trace", "recording"), ("trace", "eagerly"))
    return is_plain or _is_of(path, _LIBRARIES) or _is_graph_block(manager)


@lru_cache(maxsize=1024)
def usage_in(text: str) -> Usage:
    """Of a project's file. Its `paths` are those inside the support package, each starting with a module."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):  # a notebook cell with magics, for one
        usage = _anything_of(re.findall(r"\w+", text))
        usage.names |= {*_SIGNS, "<exports>"}
        lines = "\n".join(re.findall(rf"\b{SUPPORT}\b[^(\n]*(?:\([^)]*\))?", text))
        usage.paths = {(word,) for word in re.findall(r"\w+", lines) if word in module_files()}
        return usage
    usage = usage_of(tree)
    usage.paths = set(_in_the_package(tree, usage.paths))
    return usage


def _in_the_package(tree: ast.Module, paths: set[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    for node in imports_in(tree):
        for alias in node.names:
            origin = f"{getattr(node, 'module', '')}.{alias.name}".removesuffix(".*").split(".")
            if SUPPORT in origin[:-1]:
                rests = [path[1:] for path in paths if path[0] == (alias.asname or alias.name)]
                # With no use here, another file may reach the module through this one's import.
                yield from ((*origin[origin.index(SUPPORT) + 1 :], *rest) for rest in rests or [()])


def _anything_of(words: Iterable[str]) -> Usage:
    names = {f".{word}" for word in words}
    return Usage(names, {(name, _ANY) for name in names})


def _callee(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _dotted(node: ast.AST) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute):
        return (start := _dotted(node.value)) and (*start, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()
