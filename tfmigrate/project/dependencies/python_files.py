"""The pins in requirements files, `setup.cfg` and `setup.py`."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate

from tfmigrate.project import syntax
from tfmigrate.project.dependencies.entries import Entry, Layout, lifted, spliced
from tfmigrate.project.dependencies.lifting import Lifter
from tfmigrate.project.text import split_lines

_LINE = re.compile(r"(?m)^[ \t]*(\w(?:[^#\n]*[^#\s])?)")
_OPTION = re.compile(r"(?m)^\[(?P<section>.*)\]|^(?P<key>[\w.-]+)[ \t]*[=:](?P<value>.*(?:\n(?:[ \t#].*)?$)*)")
_VALUE = re.compile(r"(\w(?:[^#\n]*[^#\s])?)|[#-].*")
_OF_REQUIREMENTS = re.compile(r"(?!python)\w+_requires?|deps")
_PYTHON_RANGE = re.compile(r"""(\b(?:python_requires|requires-python) *= *["']?)([<>=!~][<>=!~\d.*, ]*[\d*])""")
_LABEL = re.compile(r"(?i)req|extra|dep")


def edit_requirements(text: str, lifter: Lifter) -> str:
    # Pins with hashes come from a tool, which has to make them again.
    if "--hash" in text:
        return text
    entries = [Entry(*line.span(1), Layout.LINES) for line in _LINE.finditer(text)]
    return spliced(text, lifted(text, entries, lifter, lifter.missing_from(text)))


def edit_setup_cfg(text: str, lifter: Lifter) -> str:
    """Also serves `tox.ini`."""
    splices, section = [], ""
    for option in _OPTION.finditer(text):
        section = option["section"] or section
        if option["key"] and ("extras_require" in section or _OF_REQUIREMENTS.fullmatch(option["key"])):
            values = _VALUE.finditer(text, *option.span("value"))
            entries = [Entry(*value.span(), Layout.LINES) for value in values if value[1]]
            splices += lifted(text, entries, lifter, lifter.missing_from(text))
    return with_python_raised(spliced(text, splices), lifter)


def with_python_raised(text: str, lifter: Lifter) -> str:
    return _PYTHON_RANGE.sub(lambda found: found[1] + lifter.python(found[2]), text)


def edit_setup_py(text: str, lifter: Lifter) -> str:
    lines = split_lines(text)
    starts = [0, *accumulate(map(len, lines))]

    def offset(row: int | None, column: int | None) -> int:
        return starts[(row or 1) - 1] + len(lines[(row or 1) - 1].encode()[:column].decode())

    splices = []
    for holder, strings in dict(_lists_in(syntax.parse(text))).items():
        # A short tuple that lost an item might lose its last comma too.
        layout = Layout.COMMAS if isinstance(holder, ast.List) or len(strings) > 3 else Layout.ALONE
        spans = ((offset(s.lineno, s.col_offset), offset(s.end_lineno, s.end_col_offset)) for s in strings)
        # Beside each TensorFlow, since one may be an extra that few install.
        splices += lifted(text, [Entry(*span, layout) for span in spans], lifter, lifter.missing_from(text))
    return with_python_raised(spliced(text, splices), lifter)


def _lists_in(tree: ast.Module) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    for node in ast.walk(tree):
        match node:
            case ast.keyword(arg=str(label), value=value) if _LABEL.search(label):
                yield from _strings_in(value)
            case (
                ast.Assign(targets=[target, *_], value=value)
                | ast.AugAssign(target=target, value=value)
                | ast.Call(func=ast.Attribute(value=target, attr="append" | "extend"), args=[value])
            ) if _LABEL.search(ast.unparse(target)) or _pins_tensorflow(value):
                yield from _strings_in(value)


def _pins_tensorflow(value: ast.expr) -> bool:
    return bool(re.search(r"'tensorflow(?:[-_]gpu)? *[<>=~]=? *\d", ast.unparse(value)))


def _strings_in(value: ast.expr) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    """Only whole requirements: not the keys of a dictionary, nor the pieces of a computed string."""
    parts: list[ast.expr] = []
    match value:
        case ast.Constant(value=str()):
            yield value, [value]
        case ast.List(elts=items) | ast.Tuple(elts=items):
            yield value, [item for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
            parts = [item for item in items if isinstance(item, ast.IfExp)]
        case ast.Dict():
            parts = value.values
        case ast.IfExp():
            parts = [value.body, value.orelse]
        case ast.BinOp():
            parts = [part for part in (value.left, value.right) if isinstance(part, ast.List | ast.BinOp)]
    for part in parts:
        yield from _strings_in(part)


def with_subpackage(text: str, module: str) -> str:
    """Adds "package.name" to a `packages` list that names the package."""
    package = re.escape(module.rpartition(".")[0])
    if module in text:
        return text
    text = re.sub(rf"""(\bpackages\s*=\s*[\[(][^\])]*?(["']){package}\2)""", rf"\1, \2{module}\2", text)
    text = re.sub(rf"(?m)^(packages *= *(?:[\w.]+, *)*{package})(?=,|$)", rf"\1, {module}", text)
    return re.sub(rf"(?m)^(packages *= *\n(?:[ \t]+.*\n)*?([ \t]+){package}\n)", rf"\1\2{module}\n", text)
