"""Says which statements of the user's program are running, and what they call their results."""

from __future__ import annotations

import ast
import bisect
import functools
import os
import re
import sys
import tokenize
from types import FrameType
from typing import Any, Iterable, Iterator

PROBE = os.path.dirname(os.path.dirname(__file__))
_SUPPORT_FOLDER = re.compile(r"tf_support\d*")
_STAMP = b"# Added by tfmigrate"


def frames() -> Iterator[FrameType]:
    """The running frames, innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def support_module(filename: str) -> str | None:
    """The module's name, for a file of the support package that a rewrite added."""
    folder, name = os.path.split(os.path.abspath(filename))
    return os.path.splitext(name)[0] if _is_support_package(folder) else None


@functools.lru_cache(maxsize=None)
def _is_support_package(folder: str) -> bool:
    """A project may have a `tf_support` of its own. The added one then has a number."""
    opening = os.path.join(folder, "__init__.py")
    if not (_SUPPORT_FOLDER.fullmatch(os.path.basename(folder)) and os.path.isfile(opening)):
        return False
    with open(opening, "rb") as stream:
        return _STAMP in stream.read()


def shown(stack: list[Any]) -> str | None:
    return f"{stack[0][0]}:{stack[0][1]}" if stack else None


def holds(stack: list[Any], path: str, line: int) -> bool:
    return any(path == file and first <= line <= last for file, first, last in stack)


@functools.lru_cache(maxsize=None)
def _statements(filename: str) -> tuple[list[int], list[ast.stmt]]:
    try:
        with tokenize.open(filename) as source:
            tree = ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return [], []
    found = sorted((node for node in ast.walk(tree) if isinstance(node, ast.stmt)), key=lambda node: node.lineno)
    return [node.lineno for node in found], found


class Places:
    """A stack is a list of [path, first line, last line], one for each of the program's statements, innermost first."""

    def __init__(self, root: str) -> None:
        self.root = os.path.join(root, "")
        # The original of each line of code that AutoGraph wrote.
        self.generated: dict[tuple[str, int], tuple[str, int]] = {}
        self._paths: dict[str, str | None] = {}

    def path_of(self, filename: str) -> str | None:
        """None for a file that the user did not write."""
        if filename not in self._paths:
            full = os.path.abspath(filename)
            is_users = full.startswith(self.root) and filename[:1] != "<" and not support_module(full)
            self._paths[filename] = full[len(self.root) :] if is_users else None
        return self._paths[filename]

    def stack(self, lines: Iterable[tuple[str, int]]) -> list[Any]:
        stack = []
        for filename, line in (self.generated.get(place, place) for place in lines):
            path = self.path_of(filename)
            if path is not None and line:
                starts = _statements(self.root + path)[0]
                after = bisect.bisect_right(starts, line)
                last = starts[after] - 1 if after < len(starts) else line + 1000
                stack.append([path, starts[after - 1] if after else line, last])
        return stack

    def here(self) -> list[Any]:
        return self.stack((frame.f_code.co_filename, frame.f_lineno) for frame in frames())

    def of_op(self, op: Any) -> list[Any]:
        return self.stack((entry[0], entry[1]) for entry in reversed(list(op.traceback or ())))

    def labels(self, stack: list[Any]) -> list[str]:
        """The names and attributes that the stack's statements assign to."""
        labels = []
        for path, first, _ in stack:
            starts, statements = _statements(self.root + path)
            statement = statements[bisect.bisect_right(starts, first) - 1] if starts else None
            for target in statement.targets if isinstance(statement, ast.Assign) else ():
                if isinstance(target, (ast.Name, ast.Attribute)):
                    labels.append(target.id if isinstance(target, ast.Name) else target.attr)
        return labels
