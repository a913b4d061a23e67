"""Up to Python 3.5, a `global` statement could follow a use of its name. It held for the whole function."""

import ast
import re
import symtable
import warnings

from tfmigrate.core.walking import first_line, statements_in
from tfmigrate.project import syntax
from tfmigrate.project.text import split_lines

_INDENTED_GLOBAL = re.compile(r"(?m)^[ \t]+global\s")


def moved_up(text: str) -> str:
    for _ in _INDENTED_GLOBAL.findall(text):
        if not (line := _late_line(text)):
            break
        lines, statements = split_lines(text), list(statements_in(syntax.parse(text)))
        late = [statement for statement in statements if statement.lineno <= line <= (statement.end_lineno or 0)]
        functions = [statement for statement in late if isinstance(statement, ast.FunctionDef)]
        if (
            not functions
            or isinstance(late[-2], ast.ClassDef)
            or not re.fullmatch(r"\s*global [\w, ]+(#.*)?\s*", lines[line - 1])
        ):
            break
        top = first_line(functions[-1].body[ast.get_docstring(functions[-1]) is not None]) - 1
        is_alone = any(getattr(late[-2], block, None) == late[-1:] for block in ("body", "orelse", "finalbody"))
        declaration = lines[line - 1].lstrip()
        lines[line - 1] = _indentation(lines[line - 1]) + "pass\n" if is_alone else ""
        lines.insert(top, _indentation(lines[top]) + declaration.rstrip("\n") + "\n")
        text = "".join(lines)
    return text


def _late_line(text: str) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(text, "<text>", "exec")
    except SyntaxError as error:
        return error.lineno if error.msg.endswith("global declaration") else None
    return None


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
