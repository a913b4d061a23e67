"""What the rules must know about a file's place in its project: who imports it, and which aliases it borrows."""

import ast
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from tfmigrate.analysis.tensorflow.names.source import LIBRARIES, Source, package_of, source_of
from tfmigrate.core.walking import imports_in

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class Neighbourhood:
    imported: bool = False
    # The names that other files take from this one, with "*" for a star import.
    borrowed: set[str] = field(default_factory=set)
    # Local names that come from another file of the project, and the library name that each stands for there.
    inherited: dict[str, str] = field(default_factory=dict)


def neighbours(trees: Mapping[str, ast.Module], own_names: Collection[str] = ()) -> dict[str, Neighbourhood]:
    """Takes each file by its relative path. A module name matches any path that ends so, since `sys.path` varies.

    `own_names` are those under which the project imports its root.
    """
    by_module = defaultdict(list)
    for path in trees:
        parts = PurePosixPath(path).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        for start in range(len(parts)):
            by_module[".".join(parts[start:])].append(path)
        for name in own_names:
            by_module[".".join((name, *parts))].append(path)
    result = {path: Neighbourhood(True, {"*"}) if path.endswith("__init__.py") else Neighbourhood() for path in trees}
    started: set[str] = set()

    def nearest(module: str, importer: str) -> str | None:
        others = [path for path in by_module.get(module, ()) if path != importer]
        return max(others, key=lambda path: (_shared_folders(path, importer), -len(path)), default=None)

    @cache
    def exports(path: str) -> dict[str, str]:
        visit(path)
        opening = ast.Module([node for node in trees[path].body if not isinstance(node, _DEFINITIONS)], [])
        source = Source(opening, result[path].inherited)
        bindings = (b for b in source.bindings if package_of(b.target) in LIBRARIES and b.local != "*")
        return {b.local: b.target for b in bindings if all(map(source.binding_at, source.stores(b.local, opening)))}

    @cache
    def attributes(path: str) -> dict[str, set[str]]:
        """For each name, the attributes that the file reads from it."""
        read = defaultdict(set)
        for node in source_of(trees[path]).nodes(ast.Attribute):
            read[getattr(node.value, "id", None) or getattr(node.value, "attr", "")].add(node.attr)
        return read

    def visit(path: str) -> None:
        if path in started:
            return
        started.add(path)
        for statement in imports_in(trees[path]):
            module = getattr(statement, "module", None) or ""
            for alias in statement.names:
                for other in set(by_module.get(module, ())) - {path}:
                    result[other].imported = True
                    result[other].borrowed.add(alias.name)
                for other in set(by_module.get(f"{module}.{alias.name}".lstrip("."), ())) - {path}:
                    result[other].imported = True
                    result[other].borrowed |= attributes(path)[alias.asname or alias.name.rpartition(".")[2]]
                if package_of(module or alias.name) not in LIBRARIES:  # it hides what an earlier `*` brought
                    result[path].inherited.pop(alias.asname or alias.name, None)
                if package_of(module) in LIBRARIES or not (origin := nearest(module, path)):
                    continue
                if alias.name == "*":
                    result[path].inherited.update(exports(origin))
                elif target := exports(origin).get(alias.name):
                    result[path].inherited[alias.asname or alias.name] = target

    for path in trees:
        visit(path)
    return result


def _shared_folders(one: str, other: str) -> int:
    return len(set(PurePosixPath(one).parents) & set(PurePosixPath(other).parents))
