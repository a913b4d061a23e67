"""The commands and their options. Each imports what it needs when it runs, so that `--help` is quick."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tfmigrate import __version__
from tfmigrate.cli.verify import Cwd, NewPython, OldPython, Unprotected, tf1_env, verify
from tfmigrate.core.target import Target
from tfmigrate.project.errors import ProjectError

app = typer.Typer(
    help="Move a TensorFlow 1 project to native TensorFlow 2, and show that its numbers did not change.",
    epilog="Exit codes: 0 when everything is native, 1 when something is not, 2 on an error.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    text = "text"
    json = "json"
    md = "md"
    html = "html"
    sarif = "sarif"
    github = "github"


ProjectPath = Annotated[Path, typer.Argument(metavar="PATH", help="A folder, a Python file or a notebook.")]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Leave out files that match, as in .gitignore. Repeatable.")
]
Select = Annotated[
    list[str] | None, typer.Option(metavar="CODES", help="Show only these findings, such as TFM3,TFM111.")
]
Ignore = Annotated[list[str] | None, typer.Option(metavar="CODES", help="Hide these findings. Statuses do not change.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. [default: all cores]")
]
StockKeras = Annotated[
    bool | None,
    typer.Option(
        "--stock-keras/--no-stock-keras",
        help="Prefer Keras's own classes to equal numbers. Findings say where results move.",
        show_default=False,
    ),
]
Jit = Annotated[
    bool | None,
    typer.Option(
        "--jit/--no-jit",
        help="Compile with XLA the training steps that hold only dense arithmetic.",
        show_default=False,
    ),
]
HighestRung = Annotated[
    Target | None, typer.Option(help="The highest form to try. [default: native]", show_default=False)
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tfmigrate {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def rewrite(
    path: ProjectPath,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a migrated copy there instead.")] = None,
    interactive: Annotated[bool, typer.Option("--interactive", "-i", help="Show each program's diff and ask.")] = False,
    run: Annotated[
        list[str] | None,
        typer.Option(metavar="COMMAND", help="Verify with this first, and keep the highest equal form. Repeatable."),
    ] = None,
    then_verify: Annotated[
        bool, typer.Option("--verify", help="Do so with the commands in the settings, or afterwards on sample inputs.")
    ] = False,
    cwd: Cwd = None,
    tf1_python: OldPython = None,
    tf2_python: NewPython = None,
    unprotected: Unprotected = False,
    exclude: Exclude = None,
    select: Select = None,
    ignore: Ignore = None,
    jobs: Jobs = None,
    stock_keras: StockKeras = None,
    jit: Jit = None,
    target: HighestRung = None,
) -> None:
    """Migrate in place, keeping the originals in .tfmigrate/."""
    from tfmigrate.cli import actions

    request = actions.Request(path, exclude, select, ignore, jobs, stock_keras, jit, target)
    checking = None
    if run or then_verify:
        from tfmigrate.verify import comparison

        checking = comparison.Request(
            path, commands=run or [], cwd=cwd, protected=not unprotected, tf1_python=tf1_python, tf2_python=tf2_python
        )
    raise typer.Exit(actions.rewrite(request, out, interactive, checking))


@app.command()
def diff(
    path: ProjectPath,
    stat: Annotated[bool, typer.Option("--stat", help="Only count the changed lines of each file.")] = False,
    exclude: Exclude = None,
    jobs: Jobs = None,
    stock_keras: StockKeras = None,
    jit: Jit = None,
    target: HighestRung = None,
) -> None:
    """Print what rewrite would do, as a patch for git apply."""
    from tfmigrate.cli import actions

    request = actions.Request(path, exclude, jobs=jobs, stock_keras=stock_keras, jit=jit, target=target)
    raise typer.Exit(actions.diff(request, stat))


@app.command()
def report(
    path: ProjectPath,
    output_format: Annotated[Format, typer.Option("--format", help="How to write it.")] = Format.text,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to a file.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Also exit 1 if a rewrite would change a file.")] = False,
    exclude: Exclude = None,
    select: Select = None,
    ignore: Ignore = None,
    jobs: Jobs = None,
    stock_keras: StockKeras = None,
    jit: Jit = None,
    target: HighestRung = None,
) -> None:
    """Show each program's status and findings."""
    from tfmigrate.cli import actions

    request = actions.Request(path, exclude, select, ignore, jobs, stock_keras, jit, target)
    raise typer.Exit(actions.report(request, output_format, output, check))


app.command()(verify)
app.command("tf1-env")(tf1_env)


@app.command()
def undo(
    path: ProjectPath,
    force: Annotated[bool, typer.Option("--force", help="Discard edits made since the rewrite.")] = False,
) -> None:
    """Restore the files as they were before the first rewrite."""
    from tfmigrate.cli import actions

    actions.undo(path, force)


def _complete_code(incomplete: str) -> list[str]:
    from tfmigrate.report import codes

    return [code for code in codes.all_codes() if code.startswith(incomplete.upper())]


@app.command()
def explain(
    code: Annotated[
        str | None,
        typer.Argument(metavar="[CODE]", help="Such as TFM111. Without it, list all.", autocompletion=_complete_code),
    ] = None,
) -> None:
    """Explain a finding, with a before and after."""
    from tfmigrate.cli import terminal
    from tfmigrate.report import codes

    if code is None:
        terminal.show((f"{known}  {codes.title(known)}", "") for known in codes.all_codes())
    elif page := codes.page(code.upper()):
        terminal.show_page(page.replace("# ", f"# {code.upper()}: ", 1))
    else:
        raise ProjectError(f"{code} is not a finding code; `tfmigrate explain` lists them")


def run() -> int | None:
    """Runs the command that the process was given, and returns its exit code."""
    try:
        code: int | None = app(prog_name="tfmigrate", standalone_mode=False)
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        if len(sys.argv) > 1:
            raise ProjectError(" ".join(error.format_message().split())) from error
        print(error.format_message(), file=sys.stderr)
        return 2
    return code
