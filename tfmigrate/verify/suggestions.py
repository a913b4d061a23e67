"""Finds a command to try for a script that cannot be verified without arguments or data."""

import ast
import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfmigrate.verify import launch
from tfmigrate.verify.result import VerifyError

_DOCUMENTS = ("*.sh", "*/*.sh", "README*", "readme*", "Makefile")
_PYTHON = re.compile(r"""(?:\bpython[\d.]*|\$[{(]?PYTHON[})]?"?)(?: -u)? +((?:-m +[\w.]+|[\w./-]+\.py)[^|&;<>#`\n]*)""")
_DEFAULTED = re.compile(r"\$\{\w+:?-([^}]*)\}")
_LARGEST_DOCUMENT = 1 << 20


class Suggestions:
    def __init__(self, root: Path, modules: dict[str, ast.Module]) -> None:
        self._root, self._modules = root, modules

    def commands(self, entry: str) -> list[str]:
        """As the project's own scripts or README run it, or else with a word in capitals for each argument."""
        for is_script, listed in self._documented:
            for place, (file, command) in enumerate(listed):
                if file == entry:
                    # What a shell script runs first may make the data.
                    return [earlier for _, earlier in listed[:place] if is_script] + [command]
        in_package = posixpath.join(posixpath.dirname(entry), "__init__.py") in self._modules and "/" in entry
        start = ["-m", entry.removesuffix(".py").replace("/", ".")] if in_package else [entry]
        return [shlex.join([*start, *(_required(self._modules[entry]) if entry in self._modules else ())])]

    @cached_property
    def _documented(self) -> list[tuple[bool, list[tuple[str, str]]]]:
        files = (file for pattern in _DOCUMENTS for file in sorted(self._root.glob(pattern)) if file.is_file())
        return [(file.suffix == ".sh", list(self._commands_in(file))) for file in files]

    def _commands_in(self, file: Path) -> Iterator[tuple[str, str]]:
        text = file.read_text(errors="replace") if file.stat().st_size <= _LARGEST_DOCUMENT else ""
        for command in _PYTHON.findall(_DEFAULTED.sub(r"\1", text.replace("\\\n", " "))):
            try:
                started = launch.from_command(command).found_in(self._modules.__contains__)
            except VerifyError:
                continue
            if started.entry in self._modules and started.command:
                yield started.entry, started.command


def _required(module: ast.Module) -> Iterator[str]:
    last = 0
    for node in ast.walk(module):
        match node:
            case ast.Subscript(ast.Attribute(attr="argv"), ast.Constant(int(position))):
                last = max(last, position)
            case ast.Call(ast.Attribute(attr="add_argument"), [ast.Constant(str(name)), *_], keywords):
                given = {keyword.arg: ast.unparse(keyword.value) for keyword in keywords}
                if not name.startswith("-") and given.get("nargs") not in ("'?'", "'*'"):
                    yield name.upper()
                elif given.get("required") == "True":
                    yield from (name, name.lstrip("-").upper())
            case ast.Call(ast.Attribute(attr="mark_flag_as_required"), [ast.Constant(str(name))]):
                yield from (f"--{name}", name.upper())
    yield from ["ARGUMENT"] * last
