"""Writes to the terminal in colour, and to pipes plainly."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from tfmigrate.project.errors import ProjectError


def show(lines: Iterable[tuple[str, str]], err: bool = False) -> None:
    """Takes (text, style) pairs, where a style is a colour, "bold", "dim" or empty."""
    stream = sys.stderr if err else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text = "".join(f"{_styled(line, style) if coloured and style else line}\n" for line, style in lines)
    typer.echo(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding), nl=False, err=err)


def _styled(line: str, style: str) -> str:
    if style in ("bold", "dim"):
        return typer.style(line, bold=style == "bold" or None, dim=style == "dim" or None)
    return typer.style(line, fg=style)


def show_page(page: str) -> None:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(page, code_theme="ansi_dark"))
    else:
        show([(page.rstrip("\n"), "")])


@contextmanager
def progress(description: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        display.add_task(description)
        yield


def ask(question: str, answers: str) -> str:
    while True:
        try:
            answer = input(f"{question} ").strip().lower()[:1]
        except EOFError as error:
            raise ProjectError("--interactive needs an answer for each program; nothing was written") from error
        if answer and answer in answers:
            return answer
