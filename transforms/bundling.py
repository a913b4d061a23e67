"""Cuts the support modules down to what a migrated project uses."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tfmigrate.analysis.tensorflow.names.source import source_in
from tfmigrate.core.walking import children, first_line, imports_in
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import FOLDER, Member, import_lines, module_files, parsed, relative_imports

_EVERYTHING = "*"
# What another program needs in order to use the steps of a traced one.
_ALWAYS = {"trace": ("Weights", "eagerly", "evaluate", "function", "initialize", "recording", "weights")}
_GRAPH_STORE = "graph_store"
# Only generated code calls these methods, so they can go if it never names them.
_OPTIONAL_METHODS = {"Optimizer": re.compile("deferred_.*"), "WeightStore": re.compile("[a-z].*")}


def support_files(texts: Iterable[str], kept: Iterable[Member] = ()) -> dict[str, str]:
    """The files of the support package, by name, that these sources need. Empty if they need none.

    `kept` has the members of an earlier copy, a method as "Class.method".
    """
    texts = list(texts)
    selection = _Selection({word for text in texts for word in re.findall(r"\.\s*(\w+)", text)})
    for text in texts:
        if SUPPORT in text:
            for path in _paths_used(text):
                selection.add_path(*path)
    for module, name in kept:
        selection.attributes.add(name.rpartition(".")[2])
        selection.add(module, name.partition(".")[0])
    selection.add_graph_store()
    selection.add_named_methods()
    if not selection.names:
        return {}
    files = {f"{module}.py": selection.text_of(module) for module in sorted(selection.names)}
    return {"__init__.py": (FOLDER / "__init__.py").read_text(encoding="utf-8"), **files}


def _paths_used(text: str) -> Iterator[list[str]]:
    """Each is a module, and the attributes that the text takes from it in turn."""
    try:
        source = source_in(text)
    except (SyntaxError, ValueError):  # a notebook cell with magics, for one
        lines = "\n".join(re.findall(rf"\b{SUPPORT}\b[^(\n]*(?:\([^)]*\))?", text))
        yield from ([word] for word in re.findall(r"\w+", lines) if word in module_files())
        return
    imported: dict[str, list[list[str]]] = defaultdict(list)
    for node in imports_in(source.tree):
        for alias in node.names:
            path = f"{getattr(node, 'module', '')}.{alias.name}".removesuffix(".*").split(".")
            if SUPPORT in path[:-1]:
                imported[alias.asname or alias.name].append(path[path.index(SUPPORT) + 1 :])
    # Another file may reach a module through this one's import.
    unused = dict(imported)
    for name in (node for node in source.nodes(ast.Name) if node.id in imported):
        unused.pop(name.id, None)
        attributes: list[str] = []
        part: ast.AST = name
        while isinstance(part := source.parents[part], ast.Attribute):
            attributes.append(part.attr)
        yield from ([*path, *attributes] for path in imported[name.id])
    yield from (path for paths in unused.values() for path in paths)


class _Selection:
    """The definitions that are needed so far, with everything that they refer to."""

    def __init__(self, attributes: set[str]) -> None:
        self.attributes = attributes
        self.names: dict[str, set[str]] = defaultdict(set)
        self.left_out: dict[ast.FunctionDef, str] = {}

    def add_path(self, module: str, name: str = _EVERYTHING, *rest: str) -> None:
        """Through the modules that a module has as its members."""
        self.add(module, _EVERYTHING if name.startswith("__") else name)
        if module in module_files() and (target := parsed(module).imported.get(name)) and not target[1]:
            self.add_path(target[0], *rest)

    def add(self, module: str, name: str) -> None:
        if module not in module_files() or name in self.names[module]:
            return
        source, is_first = parsed(module), not self.names[module]
        self.names[module].add(name)
        for call in source.calls if is_first else ():
            self._follow(module, call)
        for each in _ALWAYS.get(module, ()) if is_first else ():
            self.add(module, each)
        if name == _EVERYTHING:
            for each in source.members - {_GRAPH_STORE}:
                (self.add_path if each in source.renamed else self.add)(module, each)
        elif name in source.imported:
            self.add(*source.imported[name])
        for statement in source.definitions.get(name, ()):
            self._follow(module, statement)

    def add_graph_store(self) -> None:
        """Modules import it only for its effect on the weight store, so it goes where that is not used."""
        while self.names.get("weight_store") or "active_store" in self.names.get("variables", ()):
            waiting = [m for m, names in self.names.items() if _GRAPH_STORE in parsed(m).members - names]
            if not waiting:
                return
            for module in waiting:
                self.add(module, _GRAPH_STORE)

    def add_named_methods(self) -> None:
        while named := [method for method in self.left_out if method.name in self.attributes]:
            for method in named:
                self._follow(self.left_out.pop(method), method)

    def _follow(self, module: str, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            self.add(module, node.id)
        elif isinstance(node, ast.Attribute):
            self.attributes.add(node.attr)
            if (
                isinstance(node.value, ast.Name)
                and (target := parsed(module).imported.get(node.value.id))
                and not target[1]
            ):
                self.add(target[0], node.attr)
        elif isinstance(node, ast.ImportFrom):
            for member in relative_imports(node).values():
                self.add(*member)
        optional = _OPTIONAL_METHODS.get(node.name) if isinstance(node, ast.ClassDef) else None
        for child in children(node):
            if optional and isinstance(child, ast.FunctionDef) and optional.fullmatch(child.name):
                self.left_out[child] = module
            else:
                self._follow(module, child)

    def text_of(self, module: str) -> str:
        source, names = parsed(module), self.names[module]
        needed = {statement for name in names for statement in source.definitions.get(name, ())} | {*source.calls}
        dropped = {
            number
            for method, owner in self.left_out.items()
            if owner == module
            for number in range(first_line(method) - 2, _end(method))  # from the blank line above it
        }
        text, gap, start = "", 0, 0
        for statement in source.body:
            block = "".join(source.lines[n] for n in range(start, _end(statement)) if n not in dropped)
            start = _end(statement)
            gap = max(gap, len(block) - len(block.lstrip("\n")))
            if isinstance(statement, ast.Import | ast.ImportFrom):
                block = _import_of(statement, source.imported, names, block)
            elif text and statement not in needed:
                block = ""
            if block:
                text, gap = text + "\n" * gap + block.lstrip("\n"), 0
        return text


def _import_of(statement: ast.Import | ast.ImportFrom, origins: dict[str, Member], names: set[str], block: str) -> str:
    aliases = statement.names
    if aliases[0].name == "*":
        aliases = [ast.alias(name) for name in sorted(origins) if origins[name][0] == getattr(statement, "module", "")]
    kept = [alias for alias in aliases if (alias.asname or alias.name).partition(".")[0] in names]
    if not kept:
        return ""
    if isinstance(statement, ast.Import) or kept == statement.names:
        return block
    return "".join(import_lines("." * statement.level + (statement.module or ""), list(map(ast.unparse, kept))))


def _end(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
