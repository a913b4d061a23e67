"""Tells whether an import that no search path explains means a file of the project, or a library.

A name alone is no guide: a download renames the root, and a project may have a `metrics.py` and import
`sklearn.metrics`. What tells is that the project's file defines what is taken from the module.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from tfmigrate.analysis.python.names import bound_names, dotted, imported_names, top_level_names
from tfmigrate.core.walking import walk

Statements = list[ast.Import | ast.ImportFrom]
# Gives the file of a dotted name, below some folder.
Locate = Callable[[str], str | None]

# Once this many names speak for a package or against it, the rest is not read.
_ENOUGH = 10


class ImportEvidence:
    def __init__(self, trees: Mapping[str, ast.Module], imports: Mapping[str, Statements]) -> None:
        self._trees = trees
        self._imported = {path: list(_taken(statements)) for path, statements in imports.items()}

    def names_of_root(self, in_root: Locate) -> set[str]:
        """`project` in `from project import model`, unless `model` is also imported in the usual way."""
        usual = {name.partition(".")[0] for pairs in self._imported.values() for _, name in pairs}
        votes: Counter[str] = Counter()
        for importer, pairs in self._imported.items():
            for local, name in pairs:
                package, _, below = name.partition(".")
                if below and below.partition(".")[0] not in usual and abs(votes[package]) < _ENOUGH:
                    votes[package] += self._vote(importer, local, below, in_root)
        return {package for package, count in votes.items() if count > 0}

    def speaks_for(self, package: str, importer: str, in_folder: Locate) -> bool:
        """Whether the file takes a module or package from that folder, as through `PYTHONPATH`."""
        pairs = (pair for pair in self._imported[importer] if pair[1].partition(".")[0] == package)
        return sum(self._vote(importer, local, name, in_folder) for local, name in pairs) > 0

    def _vote(self, importer: str, local: str, name: str, locate: Locate) -> int:
        module, _, member = name.rpartition(".")
        if file := locate(name):
            members = {attribute for owner, attribute in _attributes(self._trees[importer]) if owner == local}
        else:
            file, members = module and locate(module), {member} - {"*"}
        if not file or file == importer:
            return 0
        tree = self._trees[file]
        # What a module only imports may come from that very library, but a package passes on its own members so.
        defined = bound_names(tree) if file.endswith("__init__.py") else top_level_names(tree)
        return len(members & defined) - len(members - bound_names(tree))


def _taken(statements: Statements) -> Iterator[tuple[str, str]]:
    """How the file spells each thing that it imports by an absolute name, and that name."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in statement.names)
        elif not statement.level:
            yield from imported_names(statement)


@cache
def _attributes(tree: ast.Module) -> set[tuple[str | None, str]]:
    return {(dotted(node.value), node.attr) for node in walk(tree) if isinstance(node, ast.Attribute)}
