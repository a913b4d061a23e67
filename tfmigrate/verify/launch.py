"""What to run on both sides."""

import ast
import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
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
    # For `-m`. `script` is then its file, or the same name if it is not in the tree.
    module: str | None = None
    # It starts from the files that the launch before it left.
    follows: bool = False

    def __post_init__(self) -> None:
        for path in (self.entry, posixpath.normpath(self.cwd)):
            if path.startswith("/") or path.split("/")[0] == "..":
                raise VerifyError(f"{path} must be a relative path inside both trees")

    @property
    def entry(self) -> str:
        return posixpath.normpath(posixpath.join(self.cwd, self.script))

    @property
    def command(self) -> str | None:
        start = ["-m", self.module] if self.module else [self.entry]
        return None if self.samples else shlex.join([*start, *self.arguments])

    @property
    def is_installed(self) -> bool:
        """Whether it runs a module that is not the project's, such as pytest."""
        return self.script == self.module

    def found_in(self, has: Callable[[str], bool]) -> "Launch":
        stem = (self.module or "").replace(".", "/")
        files = (f"{stem}.py", f"{stem}/__main__.py") if self.module else ()
        return next((each for each in (replace(self, script=file) for file in files) if has(each.entry)), self)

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
    if words[:1] == ["pytest"]:
        words.insert(0, "-m")
    if words[:1] == ["-m"] and words[1:] and all(part.isidentifier() for part in words[1].split(".")):
        return Launch(words[1], words[2:], cwd, module=words[1])
    if not words or words[0].startswith("-"):
        raise VerifyError('--run needs a script or -m and a module, such as "train.py --epochs 1"')
    return Launch(words[0], words[1:], cwd)


def record_for(launch: Launch, programs: Sequence[Program]) -> dict[str, Any]:
    """The part of the rewrite's record that the two sides need, as plain data."""
    own = [program for program in programs if launch.entry in (*program.entry_points, *program.files)]
    # A test runner, or a driver that is no program itself, may reach any of them.
    own = own or list(programs)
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
