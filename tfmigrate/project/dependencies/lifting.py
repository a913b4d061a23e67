"""Decides what becomes of one pin, whatever file it stands in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from tfmigrate.project.dependencies import known, versions
from tfmigrate.project.dependencies.known import PYTHON, TENSORFLOW_VERSION, canonical

# In the spelling of pip or of conda, which may add a channel and a build.
_PIN = re.compile(
    r"(?P<channel>[\w./-]+::)?(?P<name>\w[\w.-]*)(?P<extras> *\[[\w, .-]*\]|)"
    r"(?P<versions>(?: *\(?[<>=!~]=?=? *| +)\d[\w.*+!,<>=~|) -]*?| *@ *file://[^\s;]*|)(?P<marker>\s*;.*|)"
)
# `pip freeze` in a conda environment names the folders in which the packages were built.
_BUILD_FOLDER = re.compile(r"@ *file://\S*(?:/work\b|conda-bld|/croot/|/ci\w*/|/tmp/build/)")
_FOR_ONE_PYTHON = re.compile(r"\d=\w*py[23]\d")


@dataclass(frozen=True)
class Pin:
    name: str
    versions: str = ""
    extras: str = ""
    # With its semicolon.
    marker: str = ""
    channel: str = ""

    @staticmethod
    def parse(text: str) -> "Pin | None":
        found = _PIN.fullmatch(text)
        return Pin(**found.groupdict("")) if found else None

    def __str__(self) -> str:
        return self.channel + self.name + self.extras + self.versions + self.marker

    def holds(self, python: str = PYTHON) -> bool:
        return not self.marker or versions.holds(self.marker.strip(" ;"), python)

    def normal(self) -> "Pin":
        return replace(self, name=canonical(self.name))


@dataclass
class Lifter:
    """Serves one file, and notes what it did there."""

    # The packages that the output needs.
    needed: Sequence[str] = ()
    # The top-level modules that the project's code imports, in lower case.
    imported: Collection[str] = ()
    changes: dict[str, str] = field(default_factory=dict)
    kept: dict[str, None] = field(default_factory=dict)

    def missing_from(self, text: str) -> list[str]:
        return [known.pinned(name) for name in self.needed if not known.is_listed(name, text)]

    def lift_all(self, pins: Sequence[Pin]) -> list[Pin | None]:
        """The new form of each pin of one list. None for one that goes."""
        is_freeze = len(known.SIGNS_OF_A_FREEZE & {canonical(pin.name) for pin in pins if pin.versions}) >= 3
        installed = {_successor(pin.name) for pin in pins if pin.holds()}
        listed = {pin.normal() for pin in pins}
        lifted: list[Pin | None] = []
        for old in pins:
            new = self._lifted(old, is_freeze)
            if new and not new.holds() and _successor(new.name) not in installed and _is_wanted_anyway(new):
                rest = versions.without_python(new.marker.strip(" ;"))
                new = replace(new, marker=rest and f"; {rest}")
            if new and new != old:
                new = None if new.normal() in listed else new
                listed |= {new.normal()} if new else set()
            if new != old:
                self.changes[str(old)] = str(new or "")
            lifted.append(new)
        return lifted

    def python(self, old: str) -> str:
        """A range of Python versions must lie within TensorFlow's, or tools that lock for all of it fail."""
        if not versions.starts_below(old, PYTHON):
            return old
        new = f"^{PYTHON}" if old.startswith("^") else f">={PYTHON}"
        self.changes[f"python {old}"] = f"python {new}"
        return new

    def _lifted(self, pin: Pin, is_freeze: bool) -> Pin | None:
        name = _successor(pin.name)
        if known.OBSOLETE.fullmatch(name):
            return None if pin.holds() else pin
        if name != canonical(pin.name):
            pin = replace(pin, name=name)
        if "@" in pin.versions:
            if not _BUILD_FOLDER.search(pin.versions):
                return pin
            pin = replace(pin, versions="")
        if known.is_tensorflow(name):
            is_old = versions.starts_below(pin.versions, TENSORFLOW_VERSION)
            return replace(pin, versions=f">={TENSORFLOW_VERSION}") if is_old else pin
        if name == "python":  # Given a range, conda would take a Python that TensorFlow has no build for yet.
            return replace(pin, versions=f"={PYTHON}") if versions.starts_below(pin.versions, PYTHON) else pin
        if versions.is_open(pin.versions):
            return pin
        if (floor := known.FLOORS.get(name)) and not versions.allows(pin.versions, floor):
            ceiling = f",<{known.CEILINGS[name]}" if name in known.CEILINGS else ""
            return replace(pin, versions=f">={floor}{ceiling}")
        # The code cannot depend on the interface of a package that it does not import.
        if (is_freeze and not self._is_imported(name)) or _FOR_ONE_PYTHON.search(pin.versions):
            lowest = re.match(r"[\s=~^>]*(\d\w*(?:\.\w+)*)", pin.versions)
            return replace(pin, versions=f">={lowest[1]}" if lowest else "")
        if not floor or name in known.CEILINGS:
            self.kept[pin.name] = None
        return pin

    def _is_imported(self, name: str) -> bool:
        bare = re.sub(r"^(?:python-|py-?|dm-)|-(?:python|py)$", "", name)
        return any(spelling.replace("-", "_") in self.imported for spelling in (name, bare))


def _successor(name: str) -> str:
    return known.SUCCESSORS.get(canonical(name), canonical(name))


def _is_wanted_anyway(pin: Pin) -> bool:
    """Whether a marker for an old Python only said where the old release could be had. A backport's says more."""
    is_known = known.is_tensorflow(pin.name) or canonical(pin.name) in known.FLOORS
    return is_known and canonical(pin.name) != "typing-extensions" and any(map(pin.holds, ("2.7", "3.5", "3.6", "3.7")))
