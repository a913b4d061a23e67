"""The support modules as users get them: in one flat package, where our tree groups them by subject."""

import ast
from collections import defaultdict
from functools import cache
from pathlib import Path

from tfmigrate.core.walking import imports_in

FOLDER = Path(__file__).parent / "support"
_LINE_LENGTH = 120


@cache
def module_files() -> dict[str, Path]:
    """By module name, which is unique across the subjects."""
    return {path.stem: path for path in sorted(FOLDER.rglob("[a-z]*.py"))}


def import_name(module: str) -> str:
    """Where a module can be imported from without being copied."""
    return ".".join([__package__, *module_files()[module].relative_to(FOLDER.parent).with_suffix("").parts])


@cache
def flat_text(module: str) -> str:
    """The module, with `from ..state.scopes import x` as `from .scopes import x`."""
    text = module_files()[module].read_text(encoding="utf-8")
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


def _flat_imports(run: list[ast.ImportFrom]) -> list[str]:
    """Adjacent relative imports, sorted and merged again."""
    members: dict[tuple[str, str], list[str]] = defaultdict(list)
    for node in run:
        module = (node.module or "").rpartition(".")[2]
        for alias in node.names:
            # An import with `as` keeps a line of its own.
            members[module if module in module_files() else "", alias.asname or ""].append(ast.unparse(alias))
    indent, lines = " " * run[0].col_offset, []
    for (module, _), names in sorted(members.items(), key=lambda item: item[0][0]):
        names = names if module else sorted(names)
        opening = f"{indent}from .{module} import "
        if len(line := opening + ", ".join(names)) > _LINE_LENGTH:
            line = "\n".join([f"{opening}(", *(f"{indent}    {name}," for name in names), f"{indent})"])
        lines.append(line + "\n")
    return lines
