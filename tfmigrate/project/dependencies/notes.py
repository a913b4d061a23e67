"""Tells what was changed in a file, and what in it still asks for TensorFlow 1 or an old Python."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from tfmigrate.core.findings import Finding
from tfmigrate.project.dependencies import known
from tfmigrate.project.dependencies.commands import OLD_PYTHON
from tfmigrate.project.dependencies.lifting import Lifter
from tfmigrate.project.text import line_mapping, split_lines

_OLD_PIN = re.compile(
    r"""(?i)(?<![\w.-])tensorflow(?:[-_]gpu(?![\w/-])|(?:[-_]gpu)?-[01]\.|[ "']*(?:[=~^]=?|<=)[ "'^=~]*[01]\.| *< *2"""
    r"""|["']? *= *\[|==?["']?[$%{]|["']? *\+ )"""
)
_NAMES_NO_PACKAGE = re.compile(r"uninstall|activate|^name:|^prefix:|(?:-n|--name) +tensorflow")
_OLD_LOCK = re.compile(
    r"""(?i)["' /]tensorflow(?:[-_]gpu)?(?:-|["']?(?:: *\{[^{}]{0,8000}?|\s+)version["' :=]+)[01]\."""
)
_OLD_SURROUNDINGS = {
    "This image is built for TensorFlow 1 or an old Python.": re.compile(
        rf"(?i)tensorflow/tensorflow:[01]\.|nvidia/cuda:(?:[789]|1[01])\.|(?:FROM|image:) .*python:{OLD_PYTHON}"
        r"|^FROM +(?:ubuntu:(?:1\d|20|22)\.|centos:|debian:(?:jessie|stretch|buster)|\S*tensorflow:(?:1|\S*tf1))"
    ),
    "This asks for TensorFlow 1.": re.compile(
        r"""(?i)(?:(?:tf|tensorflow|runtime|framework)[-_]?ver(?:sion)?["']? *[=: ] *["']?|load tensorflow/)1\.\d"""
        r"""|\b(?:tf|tensorflow)\.__version__.{0,30}["']1[."']"""
    ),
    "This asks for a Python that current TensorFlow does not run on.": re.compile(
        rf"""(?i)\bpython{OLD_PYTHON}(?![a-z])|(?:python[-_]?version *[=:]|pyenv \w+) *["']?{OLD_PYTHON}"""
        r"|^envlist.*\bpy\{?(?:27|3\d)\b|^dist: *(?:precise|trusty|xenial)"
    ),
}


def changed(path: str, old: str, new: str, lifter: Lifter) -> Iterator[Finding]:
    if new == old:
        return
    pairs = enumerate(zip_longest(old.split("\n"), new.split("\n")), 1)
    line = next(number for number, (before, after) in pairs if before != after)
    raised = [f"`{before}` is now `{after}`" for before, after in lifter.changes.items() if after]
    removed = [f"`{before}`" for before, after in lifter.changes.items() if not after]
    advice = f"Install into a new environment with Python {known.PYTHON} or later."
    advice += f" {', '.join(raised)}." if raised else ""
    advice += f" Removed: {', '.join(removed)}." if removed else ""
    if lifter.kept:
        advice += f" Pins that were kept may be too old: {', '.join(lifter.kept)}."
    if re.search(r"(?i)tensorflow[-_]gpu", old):
        advice += " `tensorflow-gpu` is gone: for an NVIDIA GPU on Linux, install `tensorflow[and-cuda]`."
    yield Finding(
        path, line, "TFM120", f"The versions are raised to fit TensorFlow {known.TENSORFLOW_VERSION}.", advice
    )


def left(path: str, old: str, new: str, has_commands: bool) -> Iterator[Finding]:
    in_old = line_mapping(new, old)
    for number, line in enumerate(split_lines(new), 1):
        code = re.sub(r"(?:^|\s)#(?!!).*", "", line)
        first = re.match(r"""[\s"'-]*([\w.-]*)(?![\w.:-])""", code)
        if _OLD_PIN.search(code) and not _NAMES_NO_PACKAGE.search(code):
            cause = "This still asks for TensorFlow 1, in a form that tfmigrate does not edit."
            advice = f"Require {known.TENSORFLOW}, from pip. For pins with hashes, run the tool that made them."
            yield Finding(path, in_old(number), "TFM121", cause, advice)
        elif has_commands and (cause := next((c for c, sign in _OLD_SURROUNDINGS.items() if sign.search(code)), "")):
            advice = f"Use Python {known.PYTHON} or later, and install {known.TENSORFLOW}."
            yield Finding(path, in_old(number), "TFM122", cause, advice)
        elif re.match(r"\s*(?:import|from) pkg_resources\b", code):
            cause = "Current setuptools, which pip fetches to build a package, has no `pkg_resources`."
            yield Finding(path, in_old(number), "TFM121", cause, "Use `importlib.metadata`.")
        elif first and known.LEFT_BEHIND.fullmatch(known.canonical(first[1])):
            cause = f"`{first[1]}` was built on TensorFlow 1, and may not install or run beside the current one."
            yield Finding(path, in_old(number), "TFM121", cause, "Replace it, or copy it in and migrate it too.")


def locked(path: str, text: str) -> Iterator[Finding]:
    if found := _OLD_LOCK.search(text):
        line = text.count("\n", 0, found.start() + 1) + 1
        yield Finding(path, line, "TFM121", "This lock file holds TensorFlow 1.", "Run the tool that made it again.")
