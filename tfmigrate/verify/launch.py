"""What to run on both sides."""

import ast
import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from tfmigrate.core.outcome import Program
from tfmigrate.verify.result import VerifyError


@dataclass(frozen=True)
class Launch:
    # Relative to `cwd`, which is relative to the tree.
    script: str
    arguments: list[str] = field(default_factory=list)
    cwd: str = "."
    samples: bool = False
    # With sample inputs: a call that builds a model, to make in place of running the script as a program.
    build: str | None = None

    def __post_init__(self) -> None:
        for path in (self.entry, posixpath.normpath(self.cwd)):
            if path.startswith("/") or path.split("/")[0] == "..":
                raise VerifyError(f"{path} must be a relative path inside both trees")

    @property
    def entry(self) -> str:
        return posixpath.normpath(posixpath.join(self.cwd, self.script))

    @property
    def command(self) -> str | None:
        return None if self.samples else shlex.join([self.entry, *self.arguments])

    @property
    def title(self) -> str:
        return self.command or f"{self.entry}{':' + self.build if self.build else ''} on sample inputs"


def on_samples(entry: str) -> Launch:
    """A script starts in its own folder, where it is most likely to find its files."""
    return Launch(posixpath.basename(entry), cwd=posixpath.dirname(entry) or ".", samples=True)


def from_build(text: str) -> Launch:
    path, _, call = text.partition(":")
    try:
        is_call = isinstance(ast.parse(call, mode="eval").body, ast.Call)
    except (SyntaxError, ValueError):
        is_call = False
    if not is_call:
        raise VerifyError(f"{text} is not a file and a call, such as net.py:Net(8)")
    return replace(on_samples(path), build=call)


def from_command(command: str, cwd: str = ".") -> Launch:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise VerifyError(f"--run cannot be split into words: {error}") from error
    if words and re.fullmatch(r"python[\d.]*", words[0]):
        words.pop(0)
    if not words or words[0].startswith("-"):
        raise VerifyError('--run needs a script and its arguments, such as "train.py --epochs 1"')
    return Launch(words[0], words[1:], cwd)


def record_for(launch: Launch, programs: Sequence[Program]) -> dict[str, Any]:
    """The part of the rewrite's record that the two sides need, as plain data."""
    own = [program for program in programs if launch.entry in (*program.entry_points, *program.files)]
    return {
        "rewritten": bool(own),
        "runs": [asdict(run) for program in own for run in program.runs],
        "variables": [asdict(variable) for program in own for variable in program.variables],
        "files": sorted(
            {
                path
                for program in own
                for path in program.files
                if path == launch.entry or path not in program.entry_points
            }
        ),
    }
