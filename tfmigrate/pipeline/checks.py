"""What a program's new text has to pass before it may be written."""

import ast
import symtable
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from pyflakes.checker import Checker
from pyflakes.messages import ImportStarUsage, UndefinedLocal, UndefinedName

from tfmigrate.analysis.tensorflow.names.graph_names import is_run
from tfmigrate.analysis.tensorflow.names.source import Source, source_in, source_of
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.comments import comments_in


@dataclass(frozen=True)
class Fault:
    path: str
    # In the new text.
    line: int
    cause: str


def damage(
    old: Mapping[str, str], new: Mapping[str, str], stale: Mapping[str, list[str]] | None = None
) -> Iterator[Fault]:
    """`stale` has the comments of each file that went with their statements."""
    for path, text in new.items():
        try:
            symtable.symtable(text, path, "exec")
        except SyntaxError as error:
            yield Fault(path, error.lineno or 1, f"does not compile: {error.msg}")
        for comment in Counter(comments_in(old[path])) - Counter([*comments_in(text), *(stale or {}).get(path, ())]):
            yield Fault(path, 1, f"loses the comment {comment!r}")


def dangling(old: Mapping[str, ast.Module], new: Mapping[str, str]) -> Iterator[Fault]:
    """Names and attributes that had a value, and are now read without one. Code that no run reaches counts too."""
    sources = {path: source_in(new[path]) if path in new else source_of(tree) for path, tree in old.items()}
    lost = _members(map(source_of, old.values())) - _members(sources.values())
    classes = {node.name for source in sources.values() for node in source.tree.body if isinstance(node, ast.ClassDef)}
    for path, source in sources.items():
        unbound = _unbound(source) if path in new else {}
        known = _unbound(source_of(old[path])) if unbound else {}
        for name, line in unbound.items():
            if name not in known and not (name in classes and "import *" in new[path]):
                yield Fault(path, line, f"reads `{name}`, which no longer has a value there")
        for tracing, name in _traced_too_early(source) if "get_concrete_function" in new.get(path, "") else ():
            yield Fault(path, tracing.lineno, f"traces a step before `{name}`, which it reads, has a value")
        for call in source.nodes(ast.Call):
            if is_run(call) or any(keyword.arg == "feed_dict" for keyword in call.keywords):
                yield Fault(path, call.lineno, "still runs a Session, in code that could not be followed")
        for member in source.nodes(ast.Attribute):
            if member.attr in lost and _is_own(member.value):
                yield Fault(path, member.lineno, f"reads the attribute `{member.attr}`, which nothing sets any more")


def _traced_too_early(source: Source) -> Iterator[tuple[ast.stmt, str]]:
    """A step that is traced on the spot needs its names then, and not only by its first call."""
    for statement in source.nodes(ast.Expr):
        match statement.value:
            case ast.Call(ast.Attribute(ast.Name() as step, "get_concrete_function")):
                scope = source.scope_of(statement)
                for name, stores in _reached(source, step).items():
                    if all(source.scope_of(store) is scope and _line(store) > statement.lineno for store in stores):
                        yield statement, name


def _reached(source: Source, step: ast.Name) -> dict[str, list[ast.AST]]:
    """What a function reads from outside, itself or through the functions beside it, with the places that set it."""
    scope = source.scope_of(step)
    found = {step.id: source.stores(step.id, step)}
    pending = list(found[step.id])
    while pending:
        function = pending.pop()
        if isinstance(function, ast.FunctionDef) and source.scope_of(function) is scope:
            inside = walk(function)
            for node in inside:
                stores = _stores(source, node)
                if stores and stores[0] not in inside and (name := ast.unparse(node)) not in found:
                    found[name] = stores
                    pending += stores
    return {name: stores for name, stores in found.items() if stores}


def _stores(source: Source, node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.Name):
        return source.stores(node.id, node)
    if isinstance(node, ast.Attribute) and _is_own(node.value):
        alike = (other for other in source.nodes(ast.Attribute) if other.attr == node.attr and _is_own(other.value))
        return [other for other in alike if isinstance(other.ctx, ast.Store)]
    return []


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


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


def _unbound(source: Source) -> dict[str, int]:
    """The names that may be read without a value, each with its first such line."""
    imported = {reference.binding.local for reference in source.references.values()}
    found: dict[str, int] = {}
    for message in sorted(Checker(source.tree).messages, key=lambda message: message.lineno):
        from_star = isinstance(message, ImportStarUsage) and message.message_args[0] not in imported
        if from_star or isinstance(message, UndefinedName | UndefinedLocal):
            found.setdefault(message.message_args[0], message.lineno)
    return found
