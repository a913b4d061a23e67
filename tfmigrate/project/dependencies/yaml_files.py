"""The pins in a conda environment, and the Python versions that CI runs on."""

import re
from collections.abc import Iterator

import yaml

from tfmigrate.project.dependencies import known
from tfmigrate.project.dependencies.entries import Entry, Layout, Splice, added, cut, lifted, line_of, spliced
from tfmigrate.project.dependencies.lifting import Lifter

_PYTHON_KEY = re.compile(r"(?i)py(?:thon)?(?:[-_.]?versions?)?|versionSpec")
_OLD_PYTHON = re.compile(r"(?:2\.[67]|3\.(?:\d|10))(?:\.[\dx]+)?(?:-dev)?")


def documents(text: str) -> list[yaml.Node]:
    return list(yaml.compose_all(text, yaml.SafeLoader))


def _value(mapping: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _entry(scalar: yaml.Node, holder: yaml.Node | None = None) -> Entry:
    layout = Layout.COMMAS if getattr(holder, "flow_style", False) else Layout.LINES
    return Entry(scalar.start_mark.index, scalar.end_mark.index, layout)


def _entries(sequence: yaml.Node | None) -> list[Entry]:
    items = sequence.value if isinstance(sequence, yaml.SequenceNode) else ()
    return [_entry(item, sequence) for item in items if isinstance(item, yaml.ScalarNode) and item.value]


def _lists(text: str) -> tuple[list[Entry], list[Entry]]:
    """The entries for conda, and those for pip."""
    packages = _value(next(iter(documents(text)), None), "dependencies")
    items = packages.value if isinstance(packages, yaml.SequenceNode) else ()
    return _entries(packages), [entry for item in items for entry in _entries(_value(item, "pip"))]


def edit_conda(text: str, lifter: Lifter) -> str:
    text = _moved_to_pip(spliced(text, lifted(text, _lists(text)[0], lifter, ())))
    return spliced(text, lifted(text, _lists(text)[1], lifter, lifter.missing_from(text)))


def _moved_to_pip(text: str) -> str:
    for_conda, for_pip = _lists(text)
    pins = {entry: pin for entry in for_conda if (pin := entry.pin(text))}
    moving = {entry: pin for entry, pin in pins.items() if known.ONLY_FROM_PIP.fullmatch(known.canonical(pin.name))}
    if not moving:
        return text
    requirements = [pin.name + re.sub(r"^[= ]+([^= ]+).*", r"==\1", pin.versions) for pin in moving.values()]
    splices = [cut(text, entry) for entry in moving]
    last = for_conda[-1]
    pip = [] if any(pin.name == "pip" for pin in pins.values()) else ["pip"]
    if for_pip:
        splices.append(added(text, for_pip[-1], requirements))
    elif last.layout is Layout.COMMAS:
        first = next(iter(moving))
        splices[0] = first.start, first.end, ", ".join([*pip, f"{{pip: [{', '.join(requirements)}]}}"])
    else:
        start, end = line_of(text, last)
        lead = text[start : last.start]
        lines = [*(lead + name for name in (*pip, "pip:")), *(f"  {lead}{requirement}" for requirement in requirements)]
        splices.append((end, end, "".join(f"{line}\n" for line in lines)))
    return spliced(text, splices)


def edit_ci(text: str, lifter: Lifter) -> str:
    splices: list[Splice] = []
    for value in _python_values(documents(text), set()):
        entries = [_entry(value)] if isinstance(value, yaml.ScalarNode) else _entries(value)
        named = {entry: text[entry.start : entry.end].strip("'\"") for entry in entries}
        is_there = known.PYTHON in named.values()
        for entry in (entry for entry, version in named.items() if _OLD_PYTHON.fullmatch(version)):
            quote = entry.quote(text) or '"'
            splices.append(cut(text, entry) if is_there else (entry.start, entry.end, quote + known.PYTHON + quote))
            lifter.changes[f"python {named[entry]}"] = f"python {known.PYTHON}"
            is_there = True
    return spliced(text, splices)


def _python_values(nodes: list[yaml.Node], seen: set[int]) -> Iterator[yaml.Node]:
    """An alias is the node of its anchor, and is visited once."""
    for node in nodes:
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            yield from _python_values(node.value, seen)
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key.value, str) and _PYTHON_KEY.fullmatch(key.value) and id(value) not in seen:
                seen.add(id(value))
                yield _value(value, "version") or value
            else:
                yield from _python_values([value], seen)
