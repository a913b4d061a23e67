"""Writes to the terminal in colour, and to pipes plainly."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from tfmigrate.project.errors import ProjectError

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}


def show(lines: Iterable[tuple[str, str]], err: bool = False) -> None:
    """Takes (text, style) pairs, where a style is a colour, "bold", "dim" or empty."""
    stream = sys.stderr if err else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text = "".join(
        f"\x1b[{_STYLES[style]}m{line}\x1b[0m\n" if coloured and style else f"{line}\n" for line, style in lines
    )
    stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
    stream.flush()


def show_page(page: str) -> None:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(page, code_theme="ansi_dark"))
    else:
        show([(page.rstrip("\n"), "")])


@contextmanager
def progress(description: str) -> Iterator[Callable[[], None]]:
    """Gives a function that starts a spinner, which goes when the block ends."""

    @cache
    def start() -> None:
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
        display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        shown.enter_context(display).add_task(description)

    with ExitStack() as shown:
        yield start


def ask(question: str, answers: str) -> str:
    while True:
        try:
            answer = input(f"{question} ").strip().lower()[:1]
        except EOFError as error:
            raise ProjectError("--interactive needs an answer for each program; nothing was written") from error
        if answer and answer in answers:
            return answer
