"""Brings a project's lists of dependencies in line with the migrated code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.sources import Sources, read
from tfmigrate.project import text
from tfmigrate.project.dependencies import pin_files, requirements
from tfmigrate.project.errors import Unusable
from tfmigrate.project.writing import Change
from tfmigrate.transforms import bundling

_OLD_IN_DOCKERFILE = re.compile(
    r"(?i)tensorflow/tensorflow:[01]\.|tensorflow[-_]gpu|tensorflow *[=<~]=? *[01]|nvidia/cuda:(?:[789]|10)\."
)
_EXACT_PIN = re.compile(r"(?m)^[ \t]*(?:- +)?([\w.-]+) *==? *\d")


def update(
    sources: Sources, files: Sequence[str], programs: list[Program], changes: dict[str, Change], subpackages: set[str]
) -> None:
    """Adds to `programs` and `changes`. Pins only move when code that uses TensorFlow does."""
    pairs = [(sources.loaded[path].text, new) for program in programs for path, new in program.texts.items()]
    if not any("tensorflow" in old for old, _ in pairs):
        return
    pairs += [("", change.new.decode()) for path, change in changes.items() if path not in sources.loaded]
    needed = requirements.newly_needed(pairs)
    untouchable = {path for program in programs if program.status == Status.SKIPPED for path in program.files}
    unlisted = set(needed)
    for path in files:
        editor = pin_files.editor_for(path)
        if not (editor or "dockerfile" in PurePosixPath(path).name.lower()):
            continue
        if path in untouchable or (path.endswith(".py") and path not in sources.loaded):
            continue
        try:
            data = read(sources.tree.root, path)
            before = changes[path].new if path in changes else data
            # PowerShell's `pip freeze > requirements.txt` writes UTF-16, and pip reads it.
            wide = text.utf16_of(before)
            before = before.decode(wide).encode() if wide else before
            old = new = text.decode(before)
            if editor and not (path in sources.loaded and sources.loaded[path].python2_syntax and path not in changes):
                new = editor(old, needed) if "tensorflow" in old.lower() else old
                for module in sorted(subpackages):
                    new = pin_files.with_subpackage(new, module)
            if new != old:
                after = text.encode(new, before)
                changes[path] = Change(path, data, after.decode().encode(wide) if wide else after)
            unlisted -= {name for name in needed if editor and pin_files.lists(new, name)}
            notes = list(_notes(path, old, new) if editor else _dockerfile_notes(path, old))
        except UnicodeError as error:
            notes = [Finding(path, 1, "TFM121", f"The file cannot be decoded: {error}.", _by_hand(needed))]
        except Unusable as reason:
            notes = [Finding(path, reason.line, "TFM121", reason.cause, _by_hand(needed))]
        if notes or path in changes:
            _attach(programs, path, notes)
    for note in list(_unlisted_notes(sources, programs, unlisted)):
        _attach(programs, note.path, [note])


def _unlisted_notes(sources: Sources, programs: list[Program], names: set[str]) -> Iterator[Finding]:
    """Names each package once, at the first file that needs it."""
    for path, new in (pair for program in programs for pair in program.texts.items()):
        if not names:
            return
        pairs = [(sources.loaded[path].text, new), *(("", code) for code in bundling.support_files([new]).values())]
        for name in sorted(names.intersection(requirements.newly_needed(pairs))):
            names = names - {name}
            cause = f"The migrated code needs `{name}`, which TensorFlow does not install."
            yield Finding(path, 1, "TFM124", cause, f'Run `pip install "{requirements.pinned(name)}"`.')


def _by_hand(needed: Sequence[str]) -> str:
    return f"Require {', '.join([requirements.TENSORFLOW, *map(requirements.pinned, needed)])} by hand."


def _attach(programs: list[Program], path: str, notes: list[Finding]) -> None:
    for index, program in enumerate(programs):
        if path in program.files:
            programs[index] = replace(program, findings=sorted([*program.findings, *notes]))
            return
    programs.append(Program([path], [], Status.NATIVE, findings=notes))


def _line_of(pattern: str, content: str) -> int | None:
    found = re.search(pattern, content)
    return content.count("\n", 0, found.start()) + 1 if found else None


def _notes(path: str, old: str, new: str) -> Iterator[Finding]:
    if left := _line_of(r"(?im)^[^#\n]*tensorflow(?:[-_]gpu|-[01]\.|[ \"']*[=<~^]=?[ \"'^]*[01]\.)", new):
        cause = "This still asks for TensorFlow 1, in a form that tfmigrate does not edit."
        advice = f"Require {requirements.TENSORFLOW}. For a lock file, run the tool that made it."
        yield Finding(path, text.line_mapping(new, old)(left), "TFM121", cause, advice)
    if new == old or not (line := _line_of(r"(?im)^[^#\n]*tensorflow", old)):
        return
    advice = "Install the requirements in a new environment with Python 3.11 or later."
    if re.search(r"(?i)tensorflow[-_]gpu", old):
        advice += " `tensorflow-gpu` is gone: for an NVIDIA GPU on Linux, install `tensorflow[and-cuda]`."
    if not path.endswith((".py", ".toml", ".cfg")) and (others := _EXACT_PIN.findall(new)):
        names = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
        advice += f" Exact pins that were kept may be too old for it: {names}."
    yield Finding(path, line, "TFM120", "The version pins are raised to fit TensorFlow 2.22.", advice)


def _dockerfile_notes(path: str, content: str) -> Iterator[Finding]:
    for number, line in enumerate(text.split_lines(content), 1):
        if _OLD_IN_DOCKERFILE.search(line) and not line.lstrip().startswith("#"):
            advice = f"Start from an image with Python 3.11 or later, and install {requirements.TENSORFLOW}."
            yield Finding(path, number, "TFM122", "This image is built for TensorFlow 1.", advice)
