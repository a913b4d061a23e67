"""The commands that compare a migration with its original."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tfmigrate.verify.comparison import Request
    from tfmigrate.verify.earning import Replan
    from tfmigrate.verify.result import Check, Results


class Format(StrEnum):
    text = "text"
    json = "json"


_COLOURS = {"equal": "green", "differs": "red", "unverified": "yellow"}

Cwd = Annotated[str | None, typer.Option(metavar="DIR", help="The folder of the tree in which --run starts.")]
OldPython = Annotated[str | None, typer.Option(metavar="PYTHON", help="Run the old side on a real TensorFlow 1.")]
NewPython = Annotated[str | None, typer.Option(metavar="PYTHON", help="Run the new side with this Python.")]
Unprotected = Annotated[
    bool, typer.Option("--unprotected", help="Let the code change your files, where they cannot be protected.")
]


def verify(
    old: Annotated[Path, typer.Argument(metavar="PATH", help="The original, or a folder that was rewritten in place.")],
    new: Annotated[Path | None, typer.Argument(metavar="[NEW]", help="The migrated copy.")] = None,
    run: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COMMAND",
            help="A script or -m MODULE, and arguments. Repeatable. [default: sample inputs]",
        ),
    ] = None,
    cwd: Cwd = None,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Leave a loop after N steps. [default: 100, or 5 seconds]")
    ] = None,
    inputs: Annotated[Path | None, typer.Option(metavar="FILE", help="An .npz of inputs, by placeholder name.")] = None,
    build: Annotated[
        list[str] | None, typer.Option(metavar="FILE:CALL", help="Also check a model, such as 'net.py:Net(8)'.")
    ] = None,
    rtol: Annotated[float | None, typer.Option(min=0, metavar="X", help="Relative tolerance.")] = None,
    atol: Annotated[float | None, typer.Option(min=0, metavar="X", help="Absolute tolerance.")] = None,
    timeout: Annotated[float, typer.Option(min=1, max=1e6, metavar="SECONDS", help="Limit for each side.")] = 300,
    tf1_python: OldPython = None,
    tf2_python: NewPython = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Only run the old side, and save it.")] = None,
    against: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare PATH with a saved old side.")] = None,
    unprotected: Unprotected = False,
    output_format: Annotated[Format, typer.Option("--format", help="How to write the result.")] = Format.text,
) -> None:
    """Run old and new from the same start, and say where the numbers part.

    This runs the project's code, on private copies of what it writes.
    Exit codes: 0 equal, 1 differs, 2 could not verify.
    """
    from tfmigrate.verify.comparison import Request
    from tfmigrate.verify.verifier import Options

    options = Options(steps, rtol, atol, timeout, inputs)
    request = Request(old, new, run or [], cwd, build or [], options, tf1_python, tf2_python, against, not unprotected)
    raise typer.Exit(_record(request, record) if record else _compare(request, output_format))


def has_commands(request: "Request") -> bool:
    from tfmigrate.pipeline.files.rewrite_plan import root_of
    from tfmigrate.verify import comparison
    from tfmigrate.verify.running.workspace import Tree

    return bool(comparison.commands_of(request, Tree(root_of(request.path))))


def before_rewrite(request: "Request", replan: "Replan") -> "Results":
    from tfmigrate.cli import terminal
    from tfmigrate.report.escaping import printable
    from tfmigrate.verify import earning

    return earning.earn(request, replan, lambda line: terminal.show([(printable(line), "dim")]))


def keep(root: Path, results: "Results") -> int:
    """Shows and stores the verdicts on what a rewrite has just written."""
    from tfmigrate.verify import comparison

    for check in results.checks:
        _show(check)
    comparison.store(root, results)
    return results.verdict.exit_code


def after_rewrite(request: "Request") -> int:
    return _compare(request, Format.text)


def _show(check: "Check") -> None:
    from tfmigrate.cli import terminal
    from tfmigrate.verify import result

    heading, *rest = result.as_text(check)
    terminal.show([(heading, _COLOURS[check.verdict]), *((line, "") for line in rest)])


def _compare(request: "Request", output_format: Format) -> int:
    from tfmigrate.cli import terminal
    from tfmigrate.verify import comparison

    results = comparison.compare(request, _show if output_format is Format.text else lambda check: None)
    if output_format is Format.json:
        print(json.dumps(results.as_json(), indent=1))
    else:
        terminal.show((line, "") for line in results.closing_lines())
    return results.verdict.exit_code


def _record(request: "Request", file: Path) -> int:
    from tfmigrate.cli import terminal
    from tfmigrate.report.escaping import printable
    from tfmigrate.verify import comparison

    lines, whole = comparison.record(request, file)
    terminal.show((printable(line), "") for line in lines)
    return 0 if whole else 2


def tf1_env(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    tensorflow: Annotated[str, typer.Option(metavar="VERSION", help="The release to install.")] = "1.15.5",
    packages: Annotated[
        list[str] | None, typer.Option("--with", metavar="PACKAGE", help="Also install this. Repeatable.")
    ] = None,
) -> None:
    """Build an environment with Python 3.7 and TensorFlow 1, for verify --tf1-python."""
    import shlex

    from tfmigrate.verify import environment

    python = environment.build(folder, tensorflow, packages or [])
    print(f"Ready. Pass {shlex.join(['--tf1-python', str(python)])} to verify.")
