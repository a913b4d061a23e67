"""The support modules as users get them: in one flat package, where our tree groups them by subject."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tfmigrate.core.walking import imports_in, walk

FOLDER = Path(__file__).parent / "support"
_LINE_LENGTH = 120
_FOR_GRAPHS = ("graph_estimators", "removed")
# Users get these modules with their parts inside them, and not the parts. A part comes after those that it imports.
PARTS = {
    "calls": ("additions",),
    "trace": (
        *("additions", "trace_runner", "trace_cuts", "trace_store", "trace_steps"),
        *("trace_files", "trace_variables", "trace_tests"),
    ),
}
_HOSTS = {part: host for host, parts in PARTS.items() for part in parts}

Member = tuple[str, str]  # a module, and a top-level name in it


@dataclass(frozen=True)
class Module:
    lines: list[str]
    body: list[ast.stmt]
    definitions: dict[str, list[ast.stmt]]
    imported: dict[str, Member]
    # All that it defines, or imports from the package or from TensorFlow.
    members: set[str]
    # The modules that it offers under a name, as `contrib` offers `layers`.
    renamed: set[str]
    # What it calls when it is imported.
    calls: list[ast.stmt]
    # Whether it serves only programs that still build a graph.
    is_for_graphs: bool


@cache
def source_files() -> dict[str, Path]:
    """By module name, which is unique across the subjects."""
    return {path.stem: path for path in sorted(FOLDER.rglob("[a-z]*.py"))}


@cache
def module_files() -> dict[str, Path]:
    """Those that users get."""
    return {module: path for module, path in source_files().items() if module not in _HOSTS}


def import_name(module: str) -> str:
    """Where a module can be imported from without being copied."""
    return ".".join([__package__, *source_files()[module].relative_to(FOLDER.parent).with_suffix("").parts])


@cache
def flat_text(module: str) -> str:
    """The module, with `from ..state.scopes import x` as `from .scopes import x`."""
    text = _joined(module) if module in PARTS else _source(module)
    lines = text.splitlines(keepends=True)
    runs: list[list[ast.ImportFrom]] = []
    for node in imports_in(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.level:
            last = runs[-1][-1] if runs else None
            if last and (last.end_lineno, last.col_offset) == (node.lineno - 1, node.col_offset):
                runs[-1].append(node)
            else:
                runs.append([node])
    for run in reversed(runs):
        lines[run[0].lineno - 1 : run[-1].end_lineno] = _flat_imports(run)
    return "".join(lines)


def _source(module: str) -> str:
    return source_files()[module].read_text(encoding="utf-8")


def _joined(host: str) -> str:
    """The host's docstring, the imports of all, and then the definitions of each part and of the host."""
    imports: list[ast.Import | ast.ImportFrom] = []
    bodies = []
    for module in (*PARTS[host], host):
        docstring, *statements = ast.parse(text := _source(module)).body
        own = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
        imports += [each for each in own if _last_name(each) not in PARTS[host]]
        lines = text.splitlines(keepends=True)
        bodies.append("".join(lines[own[-1].end_lineno :]).strip("\n"))
    heading = "".join(lines[: docstring.end_lineno])
    return f"{heading}\n{_sorted_imports(imports)}\n\n" + "\n\n\n".join(filter(None, bodies)) + "\n"


def _last_name(node: ast.Import | ast.ImportFrom) -> str:
    return (getattr(node, "module", None) or "").rpartition(".")[2]


def _sorted_imports(nodes: Iterable[ast.Import | ast.ImportFrom]) -> str:
    """Each once: those of Python, of libraries, and of the package."""
    members: dict[tuple[int, bool, str], set[str]] = defaultdict(set)
    for node in nodes:
        is_from = isinstance(node, ast.ImportFrom)
        origin = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else node.names[0].name
        group = 2 if origin.startswith(".") else int(origin.partition(".")[0] not in sys.stdlib_module_names)
        members[group, is_from, origin].update(map(ast.unparse, node.names))
    groups: dict[int, str] = defaultdict(str)
    for (group, is_from, origin), names in sorted(members.items()):
        groups[group] += "".join(import_lines(origin, sorted(names))) if is_from else f"import {min(names)}\n"
    return "\n".join(groups.values())


def _flat_imports(run: list[ast.ImportFrom]) -> list[str]:
    """Adjacent relative imports, sorted and merged again."""
    members: dict[tuple[str, str], list[str]] = defaultdict(list)
    for node in run:
        module = _HOSTS.get(_last_name(node), _last_name(node))
        for alias in node.names:
            # An import with `as` keeps a line of its own.
            members[module if module in module_files() else "", alias.asname or ""].append(ast.unparse(alias))
    indent, lines = " " * run[0].col_offset, []
    for (module, _), names in sorted(members.items(), key=lambda item: item[0][0]):
        names = names if module else sorted(names)
        lines += import_lines(f".{module}", names, indent)
    return lines


def import_lines(module: str, names: list[str], indent: str = "") -> list[str]:
    opening = f"{indent}from {module} import "
    if len(line := opening + ", ".join(names)) <= _LINE_LENGTH:
        return [f"{line}\n"]
    return [f"{opening}(\n", *(f"{indent}    {name},\n" for name in names), f"{indent})\n"]


def relative_imports(node: ast.ImportFrom) -> dict[str, Member]:
    """What each name stands for. A module itself has an empty member."""
    if not node.level:
        return {}
    if node.module and node.names[0].name == "*":
        return {name: (node.module, name) for name in parsed(node.module).members if not name.startswith("_")}
    return {a.asname or a.name: (node.module, a.name) if node.module else (a.name, "") for a in node.names}


@cache
def parsed(module: str) -> Module:
    text = flat_text(module)
    tree = ast.parse(text)
    definitions: dict[str, list[ast.stmt]] = defaultdict(list)
    imports = [node for node in imports_in(tree) if isinstance(node, ast.ImportFrom)]
    # A star brings nothing that the module imports by name.
    imports.sort(key=lambda node: node.names[0].name != "*")
    imported = {name: member for node in imports for name, member in relative_imports(node).items()}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions[statement.name].append(statement)
        else:
            for node in walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    definitions[node.id].append(statement)
    stock = {a.name for node in imports if (node.module or "").startswith("tensorflow") for a in node.names}
    return Module(
        lines=text.splitlines(keepends=True),
        body=tree.body,
        definitions=dict(definitions),
        imported=imported,
        members={*definitions, *imported, *stock},
        renamed={a.asname for node in imports if node.level and not node.module for a in node.names if a.asname},
        calls=[s for s in tree.body if isinstance(s, ast.Expr) and isinstance(s.value, ast.Call)],
        is_for_graphs=module_files()[module].parent.name in _FOR_GRAPHS,
    )
