"""The names that a piece of code spells, binds and imports."""

import ast
from collections.abc import Iterator
from functools import cache

from tfmigrate.core.walking import children, statements_in, walk


def dotted(node: ast.AST) -> str | None:
    """`a.b.c` for a chain of attributes on a name."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (base := dotted(node.value)):
        return f"{base}.{node.attr}"
    return None


def imported_names(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each local name that the statement binds, with what it stands for. Relative targets keep their dots."""
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            package = "." * statement.level + (f"{statement.module}." if statement.module else "")
            yield alias.asname or alias.name, package + alias.name
        elif alias.asname:
            yield alias.asname, alias.name
        else:
            root = alias.name.partition(".")[0]
            yield root, root


@cache
def words_in(node: ast.AST) -> frozenset[str]:
    """The names and attributes that the code mentions."""
    found = (getattr(child, "id", None) or getattr(child, "attr", None) for child in walk(node))
    return frozenset(word for word in found if isinstance(word, str))


@cache
def bound_names(scope: ast.AST) -> frozenset[str]:
    """The names that a function or module binds, and those that anything in it declares global."""
    found = {name for node in statements_in(scope) if isinstance(node, ast.Global) for name in node.names}
    pending = children(scope)
    while pending:
        node = pending.pop()
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            found.update(filter(None, (getattr(node, field, None) for field in ("id", "name", "asname"))))
        pending += () if isinstance(node, ast.FunctionDef | ast.ClassDef) else children(node)
    return frozenset(found)


def top_level_names(tree: ast.Module) -> set[str]:
    assigned = (target for statement in tree.body for target in getattr(statement, "targets", ()))
    return {getattr(node, "name", None) or getattr(node, "id", "") for node in (*tree.body, *assigned)}
