"""Finds the name under which a project imports its own root, as in `from project import model`."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from tfmigrate.analysis.names import bound_names, dotted, imported_names, top_level_names
from tfmigrate.analysis.walking import walk

# Once this many names speak for a package or against it, the rest is not read.
_ENOUGH = 10


def own_names(
    trees: Mapping[str, ast.Module],
    imports: Mapping[str, list[ast.Import | ast.ImportFrom]],
    in_root: Callable[[str], str | None],
) -> set[str]:
    """`in_root` gives the file of a dotted name below the root.

    The folder's name is no guide, since a download may change it. Nor is a module's, since a project may have a
    `metrics.py` and import `sklearn.metrics`. What tells is that its own file defines what is taken from the module,
    and is not imported in the usual way.
    """
    imported = [(path, local, name) for path, statements in imports.items() for local, name in _taken(statements)]
    usual = {name.partition(".")[0] for _, _, name in imported}
    votes: Counter[str] = Counter()
    for importer, local, name in imported:
        package, _, below = name.partition(".")
        if not below or below.partition(".")[0] in usual or abs(votes[package]) >= _ENOUGH:
            continue
        module, _, member = below.rpartition(".")
        if (file := in_root(below)) and file != importer:
            votes[package] += _vote(trees[file], _members_read(trees[importer], local))
        elif module and (file := in_root(module)) and file != importer:
            votes[package] += _vote(trees[file], {member} - {"*"})
    return {package for package, count in votes.items() if count > 0}


def _taken(statements: list[ast.Import | ast.ImportFrom]) -> Iterator[tuple[str, str]]:
    """How the file spells each thing that it imports by an absolute name, and that name."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in statement.names)
        elif not statement.level:
            yield from imported_names(statement)


def _members_read(tree: ast.Module, local: str) -> set[str]:
    return {node.attr for node in walk(tree) if isinstance(node, ast.Attribute) and dotted(node.value) == local}


def _vote(module: ast.Module, members: set[str]) -> int:
    """A name that the module only imports may come from that very library, and says nothing."""
    return len(members & top_level_names(module)) - len(members - bound_names(module))
