"""Scripts that are given up, so that the rest of a program which cannot run on `compat.v1` may be native."""

import ast
from collections.abc import Iterable, Mapping

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.walking import first_line
from tfmigrate.pipeline.programs import Members

_CAUSE = "This file is still TensorFlow 1 code, and the rest of its program is now native."
_ADVICE = "Port it by hand, or undo the rewrite, remove what blocked it and rewrite again."


def without(members: Members, blocked: Iterable[str], modules: Modules, sources: Mapping[str, str]) -> Members | None:
    """What is left without the entry points that load a blocked file. None if that is the smaller part."""
    paths = set(blocked)
    entries = [entry for entry in members.entry_points if paths.isdisjoint(modules.closure(entry))]
    kept = modules.closure(*entries)
    if sum(len(sources[path]) * (1 if path in kept else -1) for path in members.files) <= 0:
        return None
    return Members([path for path in members.files if path in kept], entries, members.helpers)


def stopped(path: str, text: str, tree: ast.Module) -> tuple[str, Finding]:
    """The file as it was, but for a first statement that says why it cannot run."""
    lines, first = text.split("\n"), _first_statement(tree)
    line = first_line(first) if first else len(lines)
    lines.insert(line - 1, f'# TODO(tfmigrate): {_ADVICE}\nraise NotImplementedError("{_CAUSE}")')
    return "\n".join(lines), Finding(path, line, "TFM312", _CAUSE, _ADVICE, Status.PARTIAL)


def is_stopped(tree: ast.Module) -> bool:
    first = _first_statement(tree)
    return isinstance(first, ast.Raise) and _CAUSE in ast.unparse(first)


def _first_statement(tree: ast.Module) -> ast.stmt | None:
    body = tree.body[ast.get_docstring(tree) is not None :]
    return next((statement for statement in body if getattr(statement, "module", "") != "__future__"), None)
