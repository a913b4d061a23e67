"""Edits the version pins in each kind of file that holds them, and no other text."""

import ast
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import PurePosixPath

from tfmigrate.project import syntax
from tfmigrate.project.dependencies import requirements
from tfmigrate.project.dependencies.requirements import PIN
from tfmigrate.project.text import split_lines

# Takes a file's text and the packages to add beside TensorFlow.
Editor = Callable[[str, Sequence[str]], str]

_LINE_START = re.compile(r"[ \t]*(?:- +['\"]?(?:[\w-]+::)?|install_requires *= *)?")
_AFTER_PIN = re.compile(r"['\"]?[ \t]*(?:[;#\\]|--hash|$)")
_STRING = re.compile(r"""(["'])((?:(?!\1).)*)\1|#.*""")
_TOML_KEY = re.compile(r"\s*([\w.-]+)\s*=")
_PYTHON_RANGE = re.compile(r"""(\b(?:python_requires|requires-python) *= *["']?)([<>=!~][<>=!~\d.*, ]*[\d*])""")
_PIP_INSTALL = re.compile(r"""(run_cell\(['"][!%]?(?:[\w{}.]+ -m )?pip3? +install\b)(.*)(['"]\))""")


def editor_for(path: str) -> Editor | None:
    file = PurePosixPath(path.lower())
    if any(fnmatch(file.name, pattern) for pattern in ("*requirements*.txt", "*requirements*.in", "environment*.y*ml")):
        return _edit_lines
    if file.parent.name == "requirements" and file.suffix in (".txt", ".in"):
        return _edit_lines
    return {"setup.cfg": _edit_setup_cfg, "setup.py": _edit_setup_py, "pyproject.toml": _edit_pyproject}.get(file.name)


def _raised(pin: re.Match[str]) -> str:
    name, versions = requirements.raised(pin["name"], pin["versions"] or "")
    return name + (pin["extras"] or "") + versions


def lists(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){name}(?![\w-])", re.sub(r"#.*", "", text).lower().replace("_", "-")))


def _missing(text: str, needed: Sequence[str]) -> list[str]:
    return [requirements.pinned(name) for name in needed if not lists(text, name)]


def _edit_lines(text: str, needed: Sequence[str], wanted: Callable[[int], bool] = lambda row: True) -> str:
    lines, missing = split_lines(text), _missing(text, needed)
    for row, line in enumerate(lines):
        start = _LINE_START.match(line)
        if start and "=" not in start[0] and wanted(row) and requirements.OLD_PART.fullmatch(line, start.end()):
            lines[row] = ""
        pin = start and PIN.match(line, start.end())
        # A pin with hashes comes from a lock file, which its own tool has to make again.
        if start and pin and wanted(row) and _AFTER_PIN.match(line, pin.end()) and "--hash" not in text:
            lines[row] = start[0] + _raised(pin) + line[pin.end() :]
            if requirements.is_tensorflow(pin["name"]):
                lead = "    " if "=" in start[0] else re.sub(r"['\"]|[\w-]+::", "", start[0])
                lines[row] += "".join(f"{lead}{name}\n" for name in missing)
                missing = []
    return "".join(lines)


def _edit_setup_cfg(text: str, needed: Sequence[str]) -> str:
    rows, section, key = set(), "", ""
    for row, line in enumerate(split_lines(text)):
        if line.startswith("["):
            section = line
        elif line[0].isalpha():
            key = line.partition("=")[0]
        if "extras_require" in section or "require" in key:
            rows.add(row)
    return _with_python_raised(_edit_lines(text, needed, rows.__contains__))


def _with_python_raised(text: str) -> str:
    return _PYTHON_RANGE.sub(lambda found: found[1] + requirements.raised("python", found[2])[1], text)


def _edit_strings(text: str, needed: Sequence[str], wanted: Callable[[int, int], bool]) -> str:
    """Edits the quoted requirements whose (row, column) is `wanted`. Those are items of a list."""
    lines, missing = split_lines(text), _missing(text, needed)
    for row, line in enumerate(lines):
        for string in reversed(list(_STRING.finditer(line))):
            pin = string[1] and PIN.match(string[2])
            if pin and wanted(row, string.start()) and string[2][pin.end() :].strip()[:1] in ("", ";"):
                items = [_raised(pin) + string[2][pin.end() :]]
                if requirements.is_tensorflow(pin["name"]):
                    items += missing  # Beside each, since one may be an extra that few install.
                lead = line[: string.start()]
                joined = (f",\n{lead}" if lead.isspace() else ", ").join(string[1] + item + string[1] for item in items)
                lines[row] = lead + joined + lines[row][string.end() :]
    return "".join(lines)


def _edit_setup_py(text: str, needed: Sequence[str]) -> str:
    items: set[tuple[int, int]] = set()
    lines = split_lines(text)
    for node in ast.walk(syntax.parse(text)):
        if isinstance(node, ast.keyword | ast.Assign):
            label = (node.arg or "") if isinstance(node, ast.keyword) else ast.unparse(node.targets[0])
            if re.search(r"(?i)req|extra|dep", label):
                literals = [found for found in ast.walk(node.value) if isinstance(found, ast.List)]
                for item in (item for found in literals for item in found.elts if isinstance(item, ast.Constant)):
                    items.add((item.lineno - 1, len(lines[item.lineno - 1].encode()[: item.col_offset].decode())))
    return _with_python_raised(_edit_strings(text, needed, lambda row, column: (row, column) in items))


def _edit_pyproject(text: str, needed: Sequence[str]) -> str:
    lines, rows, section, key = split_lines(_with_python_raised(text)), set(), "", ""
    missing = _missing(text, needed)
    for row, line in enumerate(lines):
        if line.startswith("["):
            section = line
        elif named := _TOML_KEY.match(line):
            key = named[1]
        poetry = re.match(r"""([\w-]+)(\s*=\s*(?:\{.*?version\s*=\s*)?["'])([^"']*)""", line)
        if "poetry" in section and "dependencies" in section and poetry and PIN.fullmatch(poetry[1]):
            name, versions = requirements.raised(poetry[1], "" if poetry[3] == "*" else poetry[3])
            lines[row] = name + poetry[2] + (versions or "*") + line[poetry.end() :]
            if requirements.is_tensorflow(name):
                pins = (re.split("(?=>=)", f"{pin}>=0")[:2] for pin in missing)
                lines[row] += "".join(f'{package} = "{floor}"\n' for package, floor in pins)
                missing = []
        elif re.search("dependenc", section + key) and "poetry" not in section:
            rows.add(row)
    return _edit_strings("".join(lines), needed, lambda row, _: row in rows) if rows else "".join(lines)


def edit_notebook(text: str) -> str:
    """Updates `!pip install` and `%tensorflow_version` in a notebook's text, where they are masked."""

    def argument(found: re.Match[str]) -> str:
        pin = PIN.fullmatch(found[2])
        if not pin or not pin["versions"] and not requirements.is_tensorflow(pin["name"]):
            return found[0]
        new = _raised(pin)
        if new == found[2] or (new == requirements.TENSORFLOW and found[2] == "tensorflow"):
            return found[0]
        # The shell would take an unquoted `>` for a redirection.
        return f' \\"{new}\\"'

    def install(found: re.Match[str]) -> str:
        return found[1] + re.sub(r""" (\\?["']|)([^\s"'\\]+)\1""", argument, found[2]) + found[3]

    text = re.sub(r"(?m)^get_ipython\(\)\.run_cell\('%tensorflow_version 1.*\n", "", text)
    text = re.sub(r"(run_cell\('%tensorflow_version) 1[\w.]*", r"\1 2.x", text)
    return _PIP_INSTALL.sub(install, text)


def with_subpackage(text: str, module: str) -> str:
    """Adds "package.name" to a `packages` list that names the package."""
    package = re.escape(module.rpartition(".")[0])
    if module in text:
        return text
    text = re.sub(rf"""(\bpackages\s*=\s*[\[(][^\])]*?(["']){package}\2)""", rf"\1, \2{module}\2", text)
    text = re.sub(rf"(?m)^(packages *= *(?:[\w.]+, *)*{package})(?=,|$)", rf"\1, {module}", text)
    return re.sub(rf"(?m)^(packages *= *\n(?:[ \t]+.*\n)*?([ \t]+){package}\n)", rf"\1\2{module}\n", text)
