"""Resolves dotted expressions to the library names that they stand for, whatever the import spelling."""

import ast
import re
from collections.abc import Iterator
from functools import cache

from tfmigrate.analysis.walking import children, statements_in, walk

_V1_ROOT = re.compile(r"tensorflow(\._api\.v1|(\._api\.v2)?(\.compat\.v2)?\.compat\.v1)+(?=\.|$)")


@cache
def canonical(name: str) -> str:
    """Spells `tensorflow.compat.v1.x` as `tensorflow.x`."""
    root = _V1_ROOT.match(name)
    return "tensorflow" + name[root.end() :] if root else name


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


def is_run(call: ast.AST) -> bool:
    """`sess.run(...)`, by its spelling alone."""
    name = dotted(call.func) if isinstance(call, ast.Call) else None
    return bool(name and re.search(r"(^|[._])sess(ion)?\.run$", name, re.IGNORECASE))


# Code that says one of these must be followed to be rewritten, even if nothing in the project calls it.
_GRAPH_WORDS = re.compile(
    r"(Interactive)?Session|(sparse_)?placeholder(_with_default)?|run|eval|minimize|apply_gradients|compute_gradients"
    r"|assign(_add|_sub)?|scatter_(update|add|sub)|restore|Saver|ConfigProto|\w+_variables_initializer|initialize_all_variables|Graph"
    r"|reset_default_graph|get_default_(graph|session)|feed_dict|sess|session"
)


@cache
def mentions_graph(node: ast.AST) -> bool:
    return any(_GRAPH_WORDS.fullmatch(word) for word in words_in(node))
