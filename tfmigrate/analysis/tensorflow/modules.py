"""The project's modules: which file an import means, and which files can matter to a graph."""

import ast
import copy
import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial

from tfmigrate.analysis.python import computed_imports
from tfmigrate.analysis.python.import_evidence import ImportEvidence
from tfmigrate.analysis.python.names import dotted, top_level_names
from tfmigrate.analysis.tensorflow.names.graph_names import mentions_graph
from tfmigrate.core.walking import imports_in, walk
from tfmigrate.core.walking import statements_in as statements_in

# A project file with one of these names is not what an import of the name means.
_ALWAYS_LIBRARIES = frozenset({"tensorflow", "numpy", "keras", "os", "sys", "time", "math", "random", "collections"})


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in (text := ast.unparse(statement.test)) and "__main__" in text


class Modules:
    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self.trees = trees
        self._folders = {folder for path in trees for folder in _ancestors(path)}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for place in [*sorted(self._folders), *(path.removesuffix(".py") for path in trees if path.endswith(".py"))]:
            self._by_name[posixpath.basename(place)].append(posixpath.dirname(place))
        self._touches_graph: dict[str, bool] = {}
        self._import_statements = {path: imports_in(tree) for path, tree in trees.items()}
        self._evidence = ImportEvidence(trees, self._import_statements)
        # Those under which the project imports its own root.
        self.own_names = self._evidence.names_of_root(partial(self._file_in, "")) - _ALWAYS_LIBRARIES

    def _file_in(self, folder: str, name: str) -> str | None:
        found = self.child(folder, name.replace(".", "/"))
        return found if found in self.trees else None

    def with_texts(self, texts: Mapping[str, str]) -> "Modules":
        """The same project, with files changed in anything but their imports."""
        changed = copy.copy(self)
        changed.trees = {**self.trees, **{path: ast.parse(text) for path, text in texts.items()}}
        return changed

    @cached_property
    def method_names(self) -> frozenset[str]:
        classes = (s for tree in self.trees.values() for s in statements_in(tree) if isinstance(s, ast.ClassDef))
        return frozenset(getattr(member, "name", "") for cls in classes for member in cls.body)

    def child(self, folder: str, name: str) -> str | None:
        """The file, or bare folder, that is module `name` in a folder."""
        stem = posixpath.join(folder, name)
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if path in self.trees:
                return path
        return stem if stem in self._folders else None

    def folder_of(self, module: str) -> str | None:
        """Where the submodules of a package are."""
        if module not in self.trees:
            return module
        return posixpath.dirname(module) if module.endswith("__init__.py") else None

    def top_level(self, name: str, importer: str, entry: str | None = None) -> str | None:
        """Looks beside the entry point and the importer, then upwards, then wherever the search path may lead."""
        if name in _ALWAYS_LIBRARIES:
            return None
        for folder in (*([posixpath.dirname(entry)] if entry else []), *_ancestors(importer)):
            if (found := self.child(folder, name)) and (found != importer or found.endswith("__init__.py")):
                return found
        places = self._by_name.get(name, [])
        if not places:
            return None
        places = sorted(places, key=lambda folder: -len(posixpath.commonprefix([folder, importer])))
        if not self._edits_search_path(entry or importer, importer):
            places = [folder for folder in places if self._is_installed(folder, name, importer)]
        return self.child(places[0], name) if places else None

    def _is_installed(self, folder: str, name: str, importer: str) -> bool:
        """Whether TensorFlow code is taken from a folder that `PYTHONPATH` or pip has to supply, such as `src`."""
        if name in sys.stdlib_module_names or posixpath.join(folder, name) not in self._places_with_tensorflow:
            return False
        return self._evidence.speaks_for(name, importer, partial(self._file_in, folder))

    @cached_property
    def _places_with_tensorflow(self) -> set[str]:
        files = [path for path, found in self._import_statements.items() if any(map(_imports_tensorflow, found))]
        return {place for path in files for place in (path.removesuffix(".py"), *_ancestors(path))}

    def _edits_search_path(self, *paths: str) -> bool:
        calls = (s.value for path in paths for s in statements_in(self.trees[path]) if isinstance(s, ast.Expr))
        return any(isinstance(c, ast.Call) and ast.unparse(c.func).startswith("sys.path.") for c in calls)

    def chain(self, name: str, level: int, importer: str, entry: str | None = None) -> list[str]:
        """The project modules that importing a dotted name loads, outermost first. Empty for a library."""
        parts = name.split(".") if name else []
        first: str | None
        if level:
            folder = posixpath.dirname(importer)
            for _ in range(level - 1):
                folder = posixpath.dirname(folder)
            package = posixpath.join(folder, "__init__.py")
            first = package if package in self.trees else folder
        else:
            first = self.top_level(top := parts.pop(0), importer, entry)
            # The repository may be imported as a package, under the name of its folder.
            if first is None and top in self.own_names:
                first = "__init__.py" if "__init__.py" in self.trees else ""
            elif first is None and top not in _ALWAYS_LIBRARIES and len(parts) > 1:
                first = self.child("", parts.pop(0))
        found = [] if first is None else [first]
        for part in parts if found else ():
            parent = self.folder_of(found[-1])
            if parent is None or not (module := self.child(parent, part)):
                return []
            found.append(module)
        return found

    @cached_property
    def imports(self) -> dict[str, set[str]]:
        """The project files that each file imports."""
        return {path: set(self._imported(path)) & self.trees.keys() - {path} for path in self.trees}

    def named_by(self, path: str, call: ast.AST, name: object = None) -> list[str]:
        """The files that `import_module(name)` may load: for a computed name, those with all that is asked of it."""
        if isinstance(name, str):
            return [found for found in self.chain(name, 0, path)[-1:] if found in self.trees]
        asked, opening = computed_imports.clues(self.trees[path], call)
        folder = posixpath.dirname(path)
        package = self.chain(opening.rpartition(".")[0], 0, path) if "." in opening[1:] else []
        if package:
            folder = self.folder_of(package[-1]) or folder
        near = (other for other in self.trees if other != path and other.startswith(f"{folder}/" * bool(folder)))
        fitting = [other for other in near if (asked or package) and asked <= top_level_names(self.trees[other])]
        nearest = min((other.count("/") for other in fitting), default=0)
        return [other for other in fitting if package or other.count("/") == nearest]

    def _imported(self, path: str) -> Iterator[str]:
        for call in computed_imports.calls_in(self.trees[path], self._import_statements[path]):
            yield from self.named_by(path, call, computed_imports.constant_name(call))
        for statement in self._import_statements[path]:
            for alias in statement.names:
                if isinstance(statement, ast.Import):
                    yield from self.chain(alias.name, 0, path)
                elif chain := self.chain(statement.module or "", statement.level, path):
                    yield from chain
                    if (folder := self.folder_of(chain[-1])) is not None:
                        names = self.exported(chain[-1]) if alias.name == "*" else [alias.name]
                        yield from (self.child(folder, name) or path for name in names)

    def exported(self, package: str) -> list[str]:
        """The names in a package's `__all__`. One that is computed is taken to list its folder."""
        for statement in self.trees[package].body if package in self.trees else ():
            if isinstance(statement, ast.Assign) and dotted(statement.targets[0]) == "__all__":
                if isinstance(statement.value, ast.List | ast.Tuple):
                    return [str(item.value) for item in statement.value.elts if isinstance(item, ast.Constant)]
                places = self._by_name.items()
                return [name for name, folders in places if self.folder_of(package) in folders and name != "__init__"]
        return []

    @cached_property
    def with_tensorflow(self) -> set[str]:
        """Files that import TensorFlow, directly or through other files."""
        found = {path for path in self.trees if any(map(_imports_tensorflow, self._import_statements[path]))}
        while more := {path for path, imported in self.imports.items() if imported & found} - found:
            found |= more
        return found

    def may_touch_graph(self, path: str) -> bool:
        """False for a file that, with all that it imports, uses TensorFlow only for files and logs."""
        if path not in self._touches_graph:
            others = self.closure(path) & self.with_tensorflow
            self._touches_graph[path] = not all(_only_does_chores(self.trees[other]) for other in others)
        return self._touches_graph[path]

    def is_script(self, path: str) -> bool:
        return any(map(is_main_guard, self.trees[path].body))

    def closure(self, *paths: str) -> set[str]:
        found, pending = set(paths), list(paths)
        while pending:
            more = self.imports[pending.pop()] - found
            found |= more
            pending += more
        return found


def _imports_tensorflow(statement: ast.Import | ast.ImportFrom) -> bool:
    names = [statement.module or ""] if isinstance(statement, ast.ImportFrom) else [a.name for a in statement.names]
    return any(name.partition(".")[0] == "tensorflow" for name in names)


@cache
def _only_does_chores(tree: ast.Module) -> bool:
    imports = filter(_imports_tensorflow, imports_in(tree))
    if any(ast.unparse(statement) != "import tensorflow as tf" for statement in imports) or mentions_graph(tree):
        return False
    nodes = walk(tree)
    chores = {node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in ("gfile", "logging")}
    return all(node in chores for node in nodes if isinstance(node, ast.Name) and node.id == "tf")


def _ancestors(path: str) -> Iterator[str]:
    while path:
        path = posixpath.dirname(path)
        yield path
