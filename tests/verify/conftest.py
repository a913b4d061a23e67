"""Loading TensorFlow takes longer than most comparisons, so the tests share one verifier."""

import contextlib
import sys
import textwrap

import pytest

from tfmigrate.cli import main
from tfmigrate.verify import comparison, launch
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Options, Verifier

IMPORTS = "import numpy as np, tensorflow as tf"


@pytest.fixture(scope="session")
def verifier():
    with Verifier() as shared:
        yield shared


@pytest.fixture
def write(tmp_path):
    """Writes main.py into a folder. The imports take line 1, so the text's own lines count from 2."""

    def write(folder, text, name="main.py"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).write_text(IMPORTS + "\n" + textwrap.dedent(text).lstrip("\n"))
        return tmp_path / folder

    return write


@pytest.fixture
def against(verifier, write):
    """Records an old program, and returns a function that checks a new one against it."""

    def record(old_text, samples=False, **options):
        started = launch.on_samples("main.py") if samples else launch.from_command("main.py")
        old = verifier.record(Tree(write("old", old_text)), started, Options(**options))
        return lambda text, programs=(): verifier.compare(
            old, Tree(write("new", text)), started, Options(**options), programs
        )

    return record


@pytest.fixture
def command(verifier, monkeypatch, capsys):
    """Runs the command line, and returns its exit code and all that it wrote."""
    monkeypatch.setattr(comparison, "Verifier", lambda *_: contextlib.nullcontext(verifier))

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["tfmigrate", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return run
