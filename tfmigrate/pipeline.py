"""Turns the text of a project's Python files into migrated programs. Reads and writes no file."""

from collections.abc import Mapping
from dataclasses import dataclass

from tfmigrate.outcome import Program


@dataclass(frozen=True)
class Options:
    stock_keras: bool = False
    jobs: int = 1


def migrate(sources: Mapping[str, str], options: Options) -> list[Program]:
    """`sources` maps relative POSIX paths to Python 3 text with "\\n" line ends that `ast.parse` accepts."""
    return []
