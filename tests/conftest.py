"""Runs the real command line over a stand-in pipeline, so that these tests see only the handling of files."""

import os
import sys
from dataclasses import dataclass

import pytest

from tfmigrate import pipeline
from tfmigrate.cli import main
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program


def stand_in(sources, options, trees=None):
    """`tf.old(` becomes `tf.new(`, `SUPPORT(m.x)` uses the support package, and `tf.hard(` blocks native.

    A file with `# joins PATH` belongs to that file's program, and one with `# library` is no entry point.
    """
    programs = {}
    for path, text in sources.items():
        if "tensorflow" not in text:
            continue
        key = text.partition("# joins ")[2].partition("\n")[0] or path
        program = programs.setdefault(key, Program([], [], Status.NATIVE))
        program.files.append(path)
        if "# library" not in text:
            program.entry_points.append(path)
        new = text.replace("tf.old(", "tf.new(")
        for use in text.split("SUPPORT(")[1:]:
            member = use.partition(")")[0]
            statement = f"from tf_support import {member.partition('.')[0]}\n"
            new = new.replace(f"SUPPORT({member})", member)
            if statement not in new:
                new = new.replace("import tensorflow as tf\n", f"import tensorflow as tf\n{statement}", 1)
        for number, line in enumerate(text.split("\n"), 1):
            if "tf.hard(" in line:
                program.status = Status.COMPAT
                program.findings.append(Finding(path, number, "TFM111", line.strip(), "Simplify.", Status.COMPAT))
        if new != text:
            program.texts[path] = new
            program.form = 1 if program.status == Status.NATIVE else None
    return list(programs.values())


@dataclass
class Result:
    code: int
    bytes: bytes
    err: str

    @property
    def out(self):
        return self.bytes.decode()


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir()

    def write(self, files):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def snapshot(self, root=None):
        """Everything in the tree but tfmigrate's and git's own folders."""
        found = {}
        for file in (root or self.root).rglob("*"):
            path = file.relative_to(root or self.root)
            if path.parts[0] not in (".tfmigrate", ".git"):
                content = os.readlink(file) if file.is_symlink() else file.is_file() and file.read_bytes()
                found[path.as_posix()] = (content, file.lstat().st_mode)
        return found


@pytest.fixture
def project(tmp_path, monkeypatch):
    made = Project(tmp_path / "project")
    monkeypatch.chdir(made.root)
    monkeypatch.setattr(pipeline, "migrate", stand_in)
    return made


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tfmigrate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsysbinary.readouterr()
        assert b"Traceback" not in err, err.decode()
        return Result(stop.value.code or 0, out, err.decode())

    return run
