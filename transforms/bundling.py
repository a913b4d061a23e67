"""Cuts the support modules down to what a migrated project uses."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from tfmigrate.analysis.tensorflow.names.source import source_in
from tfmigrate.core.walking import children, first_line, imports_in, walk
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import FOLDER, flat_text, module_files

_EVERYTHING = "*"
# Only generated code calls these methods, so they can go if it never names them.
_OPTIONAL_METHODS = {"Optimizer": re.compile("deferred_.*"), "WeightStore": re.compile("[a-z].*")}

Member = tuple[str, str]  # a module, and a top-level name in it


@dataclass(frozen=True)
class _Module:
    lines: list[str]
    body: list[ast.stmt]
    definitions: dict[str, list[ast.stmt]]
    imported: dict[str, Member]


def support_files(texts: Iterable[str]) -> dict[str, str]:
    """The files of the support package, by name, that these sources need. Empty if they need none."""
    texts = list(texts)
    selection = _Selection({word for text in texts for word in re.findall(r"\.\s*(\w+)", text)})
    for text in texts:
        if SUPPORT in text:
            for member in _members_used(text):
                selection.add(*member)
    selection.add_named_methods()
    if not selection.names:
        return {}
    files = {f"{module}.py": selection.text_of(module) for module in sorted(selection.names)}
    return {"__init__.py": (FOLDER / "__init__.py").read_text(encoding="utf-8"), **files}


def _members_used(text: str) -> Iterator[Member]:
    try:
        source = source_in(text)
    except (SyntaxError, ValueError):  # a notebook cell with magics, for one
        lines = "\n".join(re.findall(rf"\b{SUPPORT}\b[^(\n]*(?:\([^)]*\))?", text))
        yield from ((word, _EVERYTHING) for word in re.findall(r"\w+", lines) if word in module_files())
        return
    modules: dict[str, str] = {}
    for node in imports_in(source.tree):
        if isinstance(node, ast.ImportFrom):
            *_, parent, last = f".{node.module}".split(".")
            if last == SUPPORT:
                modules |= {alias.asname or alias.name: alias.name for alias in node.names}
            elif parent == SUPPORT:
                yield from ((last, alias.name) for alias in node.names)
        else:
            paths = (f".{alias.name}".split(".") for alias in node.names)
            yield from ((path[-1], _EVERYTHING) for path in paths if path[-2] == SUPPORT)
    members = {id(node.value): node.attr for node in source.nodes(ast.Attribute)}
    used = {(node.id, members.get(id(node), _EVERYTHING)) for node in source.nodes(ast.Name) if node.id in modules}
    yield from ((modules[local], member) for local, member in used)
    # Another file may reach a module through this one's import.
    yield from ((modules[local], _EVERYTHING) for local in modules.keys() - {local for local, _ in used})


class _Selection:
    """The definitions that are needed so far, with everything that they refer to."""

    def __init__(self, attributes: set[str]) -> None:
        self.attributes = attributes
        self.names: dict[str, set[str]] = defaultdict(set)
        self.left_out: dict[ast.FunctionDef, str] = {}

    def add(self, module: str, name: str) -> None:
        if module not in module_files() or name in self.names[module]:
            return
        self.names[module].add(name)
        source = _load(module)
        if name == _EVERYTHING:
            for each in source.definitions:
                self.add(module, each)
        elif name in source.imported:
            self.add(*source.imported[name])
        for statement in source.definitions.get(name, ()):
            self._follow(module, statement)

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
                and (target := _load(module).imported.get(node.value.id))
                and not target[1]
            ):
                self.add(target[0], node.attr)
        elif isinstance(node, ast.ImportFrom):
            for member in _relative_imports(node).values():
                self.add(*member)
        optional = _OPTIONAL_METHODS.get(node.name) if isinstance(node, ast.ClassDef) else None
        for child in children(node):
            if optional and isinstance(child, ast.FunctionDef) and optional.fullmatch(child.name):
                self.left_out[child] = module
            else:
                self._follow(module, child)

    def text_of(self, module: str) -> str:
        source, names = _load(module), self.names[module]
        needed = {statement for name in names for statement in source.definitions.get(name, ())}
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
                block = _import_of(statement, names, block)
            elif text and statement not in needed:
                block = ""
            if block:
                text, gap = text + "\n" * gap + block.lstrip("\n"), 0
        return text


def _import_of(statement: ast.Import | ast.ImportFrom, names: set[str], block: str) -> str:
    kept = [alias for alias in statement.names if (alias.asname or alias.name).partition(".")[0] in names]
    if not kept:
        return ""
    if isinstance(statement, ast.Import) or kept == statement.names:
        return block
    return ast.unparse(ast.ImportFrom(statement.module, kept, statement.level)) + "\n"


def _end(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def _relative_imports(node: ast.ImportFrom) -> dict[str, Member]:
    """What each name stands for. A module itself has an empty member."""
    if not node.level:
        return {}
    return {a.asname or a.name: (node.module, a.name) if node.module else (a.name, "") for a in node.names}


@cache
def _load(module: str) -> _Module:
    text = flat_text(module)
    tree = ast.parse(text)
    definitions: dict[str, list[ast.stmt]] = defaultdict(list)
    imports = (node for node in imports_in(tree) if isinstance(node, ast.ImportFrom))
    imported = {name: member for node in imports for name, member in _relative_imports(node).items()}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions[statement.name].append(statement)
        else:
            for node in walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    definitions[node.id].append(statement)
    return _Module(text.splitlines(keepends=True), tree.body, dict(definitions), imported)
