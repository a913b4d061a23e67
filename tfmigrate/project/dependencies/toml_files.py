"""The pins in `pyproject.toml`, Poetry's among them, and in a `Pipfile`."""

import re
from collections.abc import Iterator

from tfmigrate.project.dependencies import known, versions
from tfmigrate.project.dependencies.entries import Entry, Layout, Splice, cut, lifted, spliced
from tfmigrate.project.dependencies.lifting import Lifter, Pin
from tfmigrate.project.dependencies.python_files import with_python_raised

_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_HEADER = re.compile(r"(?m)^[ \t]*\[+([\w.\"' -]+)\]+[ \t]*(?:#.*)?$")
_ARRAY = re.compile(rf"""(?m)^[ \t]*["']?([\w.-]+)["']?[ \t]*=[ \t]*\[((?:{_STRING}|#.*|[^\]"'#])*+)\]""")
_ITEM = re.compile(rf"({_STRING})|#.*")
# `name = "1.2"`, or `name = { version = "1.2", ... }`.
_KEYED = re.compile(
    r"""(?m)^[ \t]*["']?(?P<name>[\w.-]+)["']?[ \t]*=[ \t]*(?:\{.*?\bversion *= *)?["'](?P<versions>[^"'\n]*).*\n"""
)
_CONDITION = re.compile(rf"(, *)?\b(?P<key>python|markers|python_version) *= *(?P<value>{_STRING})(?(1)|, *)")
_OF_PINS = re.compile(r"tool\.poetry\.(?:group\.[\w-]+\.)?(?:dev-)?dependencies|(?:dev-)?packages")
_PIPFILE_PYTHON = re.compile(r"""(?m)^python(?:_full)?_version( *= *["'])([\d.]+)""")


def edit_toml(text: str, lifter: Lifter) -> str:
    splices: list[Splice] = []
    for table, start, end in _tables(text):
        if _OF_PINS.fullmatch(table):
            splices += _keyed(text, list(_KEYED.finditer(text, start, end)), lifter)
        for array in _ARRAY.finditer(text, start, end) if "poetry" not in table else ():
            if re.search("dependenc", table + array[1]):
                splices += lifted(text, _items(text, array), lifter, lifter.missing_from(text))

    def python(found: re.Match[str]) -> str:
        if not versions.starts_below(found[2], known.PYTHON):
            return found[0]
        lifter.changes[f"python {found[2]}"] = f"python {known.PYTHON}"
        return f"python_version{found[1]}{known.PYTHON}"

    return _with_extras(_PIPFILE_PYTHON.sub(python, with_python_raised(spliced(text, splices), lifter)))


def _tables(text: str) -> Iterator[tuple[str, int, int]]:
    headers = list(_HEADER.finditer(text))
    for header, end in zip(headers, [*(header.start() for header in headers[1:]), len(text)], strict=False):
        yield header[1].strip(), header.end(), end


def _items(text: str, array: re.Match[str]) -> list[Entry]:
    return [Entry(*item.span(), Layout.COMMAS) for item in _ITEM.finditer(text, *array.span(2)) if item[1]]


def _keyed(text: str, lines: list[re.Match[str]], lifter: Lifter) -> Iterator[Splice]:
    for line in lines:
        if line["name"] == "python":
            yield *line.span("versions"), lifter.python(line["versions"])
    # Of two keys that become one, the one that is always installed stays.
    lines = sorted((line for line in lines if line["name"] != "python"), key=lambda line: "optional" in line[0])
    pins = [Pin(line["name"], _spaced(line["versions"])) for line in lines]
    seen, missing = set(), lifter.missing_from(text)
    for line, old, new in zip(lines, pins, lifter.lift_all(pins), strict=True):
        if not new or known.canonical(new.name) in seen:
            yield *line.span(), ""
            continue
        seen.add(known.canonical(new.name))
        if new != old:
            yield *line.span("name"), new.name
            yield *line.span("versions"), new.versions.strip() or "*"
            yield from ((*found.span(), "") for found in _CONDITION.finditer(text, *line.span()) if _rules_out(found))
        if known.is_tensorflow(new.name):
            more = filter(None, map(Pin.parse, missing))
            yield line.end(), line.end(), "".join(f'{pin.name} = "{pin.versions or "*"}"\n' for pin in more)
            missing = []


def _spaced(versions: str) -> str:
    """As they would follow the name."""
    return "" if versions == "*" else f" {versions}" if versions[:1].isdigit() else versions


def _rules_out(condition: re.Match[str]) -> bool:
    """Whether the package would not be installed on the Python that TensorFlow needs."""
    value = condition["value"][1:-1]
    if condition["key"] == "markers":
        return not versions.holds(value.replace('\\"', '"'))
    return not versions.allows(value, known.PYTHON)


def _with_extras(text: str) -> str:
    """Poetry's extras name keys. It would make a package optional by naming it there, so only those stay."""
    tables = list(_tables(text))
    keyed = (line for table, *span in tables if _OF_PINS.fullmatch(table) for line in _KEYED.finditer(text, *span))
    optional = {known.canonical(line["name"]) for line in keyed if "optional" in line[0]}
    arrays = (a for table, *span in tables if table == "tool.poetry.extras" for a in _ARRAY.finditer(text, *span))
    splices: list[Splice] = []
    for entry in (entry for array in arrays for entry in _items(text, array)):
        name = known.canonical(text[entry.start + 1 : entry.end - 1])
        if known.SUCCESSORS.get(name) in optional:
            splices.append((entry.start + 1, entry.end - 1, known.SUCCESSORS[name]))
        elif name in known.SUCCESSORS or known.OBSOLETE.fullmatch(name):
            splices.append(cut(text, entry))
    return spliced(text, splices)
