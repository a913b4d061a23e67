"""Hides IPython's own syntax from the Python parser, and brings it back."""

import ast
import io
import re
import tokenize
from collections.abc import Callable

from tfmigrate.project.text import split_lines

# Their argument is a Python statement, which has to be migrated like any other.
_TIMED = re.compile(r"(\s*)(%(?:time|prun|timeit(?:\s+-[nrp]\s*\d+|\s+-[tcq])*))\s+(\S.*)")
_TIMED_MASK = re.compile(r"(\s*)(.*?)\s*# IPython: (%.*)")
_AUTOMATIC = "pip|conda|ls|cd|pwd|cat|mkdir|rm|cp|mv|env|matplotlib|pylab|load_ext|tensorboard|clear"
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?:(?P<target>[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)(?=[!%]))?"
    r"(?P<magic>[!%?].*|[\w.*]+\?\??\s*"
    rf"|(?:{_AUTOMATIC})\s+[\w~'\"].*|(?:cd|ls) +(?:\.\.|/\w|-\w).*"
    # Valid in any cell, but only at the top of a module.
    r"|from __future__ import [^(]*)"
)
_MASK = re.compile(r"""get_ipython\(\)\.run_cell\(('(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")\)""")
_PYTHON_BODY = re.compile(r"(?:\s*\n)*%%(?:time|timeit|capture|prun)\b.*\n")


def _masked(code: str) -> str:
    # A statement and not a comment, so that it keeps its place in the order of execution and can be run.
    return f"get_ipython().run_cell({code!r})"


def header(cell: str) -> str:
    """The cell magic above a body of Python, if there is one."""
    found = _PYTHON_BODY.match(cell)
    return found[0] if found else ""


def is_foreign(cell: str) -> bool:
    """Whether a cell magic hands the whole cell to something other than Python."""
    return cell.lstrip().startswith("%%") and not header(cell)


def _is_complete(lines: list[str]) -> bool:
    """False inside brackets and strings, where `%` and `!=` are Python's."""
    try:
        list(tokenize.generate_tokens(io.StringIO("".join(line.lstrip(" \t") for line in lines)).readline))
    except (tokenize.TokenError, SyntaxError):
        return False
    return not (lines and lines[-1].endswith("\\\n") and "#" not in lines[-1])


def _dedented(lines: list[str]) -> list[str]:
    """IPython takes the first line's indentation off every line."""
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return [line.removeprefix(indent) for line in lines]


def mask(cell: str) -> str:
    if is_foreign(cell):
        return _masked(cell) + "\n"
    done: list[str] = []
    complete = 0
    lines = iter(_dedented(split_lines(cell.removeprefix(header(cell)))))
    for line in lines:
        magic = _MAGIC.fullmatch(line.rstrip("\n"))
        if magic and _is_complete(done[complete:]):
            code = magic["magic"]
            while code.endswith("\\"):
                code += "\n" + next(lines, "").rstrip("\n")
            if timed := _TIMED.fullmatch(line.rstrip("\n")) if "\n" not in code else None:
                line = f"{timed[1]}{timed[3]}  # IPython: {timed[2]}\n"
            else:
                line = f"{magic['indent']}{magic['target'] or ''}{_masked(code)}\n"
            complete = len(done) + 1
        done.append(line)
    return "".join(done)


def hidden_code(masked: str) -> list[str]:
    return [ast.literal_eval(found[1]) for found in _MASK.finditer(masked)]


def with_commands(masked: str, edit: Callable[[str], str]) -> str:
    """Edits the line magics and shell commands."""

    def edited(found: re.Match[str]) -> str:
        code = ast.literal_eval(found[1])
        new = code if is_foreign(code) else edit(f"{code}\n").removesuffix("\n")
        return found[0] if new == code else _masked(new)

    return _MASK.sub(edited, masked)


def skipped(masked: str) -> str:
    """Code that runs without IPython, and neither installs nor downloads anything. No line moves."""
    return _MASK.sub("None", masked)


def unmask(masked: str, written: str) -> str:
    """`written` is the author's code, whose own calls of `run_cell` stay as they are."""
    done: list[str] = []
    for line in split_lines(masked):
        timed = _TIMED_MASK.fullmatch(line.rstrip("\n"))
        # A statement that now spans lines cannot follow a line magic, which then stays a comment.
        if timed and timed[2] and _is_complete(done) and _is_complete([timed[2] + "\n"]):
            line = f"{timed[1]}{timed[3]} {timed[2]}\n"
        done.append(line)
    return _MASK.sub(lambda found: found[0] if found[0] in written else ast.literal_eval(found[1]), "".join(done))
