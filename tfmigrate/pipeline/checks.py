"""What a program's new text has to pass before it may be written."""

import ast
import builtins
import symtable
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from tfmigrate.analysis.python.scopes import COMPREHENSIONS, FUNCTIONS
from tfmigrate.analysis.tensorflow.names.graph_names import is_run
from tfmigrate.analysis.tensorflow.names.source import Source, source_in, source_of
from tfmigrate.core.walking import children, walk
from tfmigrate.transforms import api

_SCOPES = (*FUNCTIONS, ast.ClassDef)
_DECLARATIONS = (ast.Global, ast.Nonlocal)
_LOOPS = (ast.For, ast.While, *COMPREHENSIONS)


@dataclass(frozen=True)
class Fault:
    path: str
    # In the new text.
    line: int
    cause: str


def damage(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Fault]:
    for path, text in new.items():
        try:
            symtable.symtable(text, path, "exec")
        except SyntaxError as error:
            yield Fault(path, error.lineno or 1, f"does not compile: {error.msg}")
        for comment in Counter(api.comments_in(old[path])) - Counter(api.comments_in(text)):
            yield Fault(path, 1, f"loses the comment {comment!r}")


def dangling(old: Mapping[str, ast.Module], new: Mapping[str, str]) -> Iterator[Fault]:
    """Names and attributes that had a value, and are now read without one. Code that no run reaches counts too."""
    sources = {path: source_in(new[path]) if path in new else source_of(tree) for path, tree in old.items()}
    lost = _members(map(source_of, old.values())) - _members(sources.values())
    for path, source in sources.items():
        unbound = _unbound(source) if path in new else []
        known = {node.id for node in _unbound(source_of(old[path]))} if unbound else set()
        for node in unbound:
            if node.id not in known:
                yield Fault(path, node.lineno, f"reads `{node.id}`, which no longer has a value there")
        for tracing, name in _traced_too_early(source.tree) if "get_concrete_function" in new.get(path, "") else ():
            yield Fault(path, tracing.lineno, f"traces a step before `{name}`, which it reads, has a value")
        for call in source.nodes(ast.Call):
            if is_run(call) or any(keyword.arg == "feed_dict" for keyword in call.keywords):
                yield Fault(path, call.lineno, "still runs a Session, in code that could not be followed")
        for member in source.nodes(ast.Attribute):
            if member.attr in lost and _is_own(member.value):
                yield Fault(path, member.lineno, f"reads the attribute `{member.attr}`, which nothing sets any more")


def _traced_too_early(tree: ast.Module) -> Iterator[tuple[ast.stmt, str]]:
    """A step that is traced on the spot needs its names then, and not only by its first call."""
    attributes = (node for node in walk(tree) if isinstance(node, ast.Attribute) and _is_own(node.value))
    stores = Counter(node.attr for node in attributes if isinstance(node.ctx, ast.Store))
    for scope in (node for node in walk(tree) if isinstance(node, ast.Module | ast.FunctionDef)):
        nodes, inner = _own_nodes(scope)
        functions = {function.name: function for function in inner if isinstance(function, ast.FunctionDef)}
        first: dict[str, int] = {}
        for node, (line, _), _ in nodes:
            is_only = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and stores[node.attr] == 1
            if name := ast.unparse(node) if is_only else _bound_by(node):
                first[name] = min(line, first.get(name, line))
        for node, (line, _), _ in nodes:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(step), "get_concrete_function"))):
                    late = (name for name in _reached(step, functions) if first.get(name, 0) > line)
                    yield from ((node, name) for name in late)


def _reached(step: str, functions: Mapping[str, ast.FunctionDef]) -> list[str]:
    """The names that a function reads from outside, itself or through the others."""
    found = [step]
    for name in found:
        if name in functions:
            body = functions[name]
            own = {ast.unparse(n) for n in walk(body) if isinstance(getattr(n, "ctx", None), ast.Store)}
            reads = [node.id for node, is_early in _unbound_in(body, set()) if not is_early]
            reads += [ast.unparse(n) for n in walk(body) if isinstance(n, ast.Attribute) and _is_own(n.value)]
            found += [read for read in dict.fromkeys(reads) if read not in found and read not in own]
    return found


def _members(sources: Iterable[Source]) -> set[str]:
    found: set[str] = set()
    for source in sources:
        found.update(node.attr for node in source.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store))
        methods = (member for node in source.nodes(ast.ClassDef) for member in node.body)
        found.update(method.name for method in methods if isinstance(method, ast.FunctionDef))
    return found


def _is_own(owner: ast.expr) -> bool:
    """Other objects may have an attribute of the same name."""
    return isinstance(owner, ast.Name) and owner.id == "self"


def _unbound(source: Source) -> list[ast.Name]:
    declared = {name for node in source.nodes(ast.Global) for name in node.names}
    starred = any(alias.name == "*" for alias in source.nodes(ast.alias))
    found = _unbound_in(source.tree, {*dir(builtins), "__file__", *declared})
    return [node for node, is_early in found if is_early or not starred]


def _unbound_in(scope: ast.AST, outer: set[str]) -> Iterator[tuple[ast.Name, bool]]:
    """Each such name, and whether it is bound further down."""
    nodes, inner = _own_nodes(scope)
    first: dict[str, tuple[int, int]] = {}
    for node, position, _ in nodes:
        if name := _bound_by(node):
            first[name] = min(position, first.get(name, position))
    shared = {name for node, _, _ in nodes if isinstance(node, _DECLARATIONS) for name in node.names}
    for node, position, looped in nodes:
        read = node.target if isinstance(node, ast.AugAssign) else node
        if (
            isinstance(read, ast.Name)
            and (read is not node or isinstance(read.ctx, ast.Load))
            and read.id not in shared
        ):
            # Until a module binds a name, a built-in of that name serves.
            has_no_other = isinstance(scope, ast.FunctionDef) or (
                isinstance(scope, ast.Module) and read.id not in outer
            )
            early = has_no_other and not looped and first.get(read.id, position) > position
            if early or (read.id not in first and read.id not in outer):
                yield read, early
    for function in inner:
        yield from _unbound_in(function, outer if isinstance(scope, ast.ClassDef) else outer | first.keys())


def _own_nodes(scope: ast.AST) -> tuple[list[tuple[ast.AST, tuple[int, int], bool]], list[ast.AST]]:
    """The scope's nodes, each with when it takes effect and whether it may repeat, and the scopes inside it."""
    nodes = []
    inner: list[ast.AST] = []
    pending = [(child, (0, 0), False) for child in children(scope) if child not in _decorators(scope)]
    while pending:
        node, position, looped = pending.pop()
        if isinstance(node, ast.stmt):
            position = node.lineno, node.col_offset
        stored = isinstance(getattr(node, "ctx", None), ast.Store)
        nodes.append((node, (position[0], position[1] + 1) if stored else position, looped))
        if isinstance(node, _SCOPES):
            inner.append(node)
            pending += [(decorator, position, looped) for decorator in _decorators(node)]
        elif not isinstance(node, ast.Name):
            repeats = looped or isinstance(node, _LOOPS)
            pending += [(child, position, repeats) for child in children(node)]
    return nodes, inner


def _decorators(scope: ast.AST) -> list[ast.expr]:
    """They are evaluated outside the scope that they belong to."""
    return getattr(scope, "decorator_list", [])


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)
