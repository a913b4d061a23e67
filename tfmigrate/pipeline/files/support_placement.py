"""Places the support modules so that every file of a program reaches the same copy under the same name."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import PurePosixPath

from tfmigrate.core.findings import Finding
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.sources import Sources
from tfmigrate.pipeline.files.support_copy import Copy
from tfmigrate.project import stamps, syntax
from tfmigrate.project.errors import Unusable
from tfmigrate.project.modules import reachable
from tfmigrate.project.text import split_lines
from tfmigrate.project.tree import crosses_link
from tfmigrate.project.writing import Change
from tfmigrate.transforms.bundling.usage import Usage, usage_in, usage_of
from tfmigrate.transforms.editing.imports import SUPPORT

_IMPORT = re.compile(rf"(?m)^[ \t]*from {SUPPORT}\b(?=[. ]).*\n")
_MODULE = re.compile(rf"(?m)^[ \t]*(?:from|import) ([\w.]*?\b{SUPPORT}\d*)\b")
_HELD_BACK = "This file is not brought up to date, since it was edited or has members that are no longer offered."
_RESTORE = "If the project uses a member that it lacks, move your edits elsewhere, delete the file and rewrite again."
_PACKAGING = ("setup.py", "setup.cfg", "pyproject.toml")


@dataclass(frozen=True)
class Placement:
    """Where a program's copies go, and the package that they are inside of, if any."""

    parents: tuple[PurePosixPath, ...]
    package: str | None
    name: str = SUPPORT

    @property
    def module(self) -> str:
        return f"{self.package}.{self.name}" if self.package else self.name


@dataclass
class Support:
    sources: Sources
    # Also those that no new text needs.
    updates_copies: bool = True
    # For each copy's folder, the texts that it serves.
    _served: dict[PurePosixPath, list[str]] = field(default_factory=lambda: defaultdict(list))
    # Dotted names of the copies that are inside a package.
    subpackages: set[str] = field(default_factory=set)
    _project: Usage | None = None
    # Each served text as `bundling` reads it, so that it is parsed in one spelling only.
    _standard: dict[str, str] = field(default_factory=dict)

    def place(self, program: Program) -> Placement | None:
        users = [path for path, text in program.texts.items() if self._added_imports(path, text)]
        earlier = self._earlier_name(program)
        if not users and not earlier:
            return None
        return self._named(self._placement(self._as_run(program), users or program.files), program, earlier)

    def _as_run(self, program: Program) -> Program:
        """A file without TensorFlow is a program of its own, but finds the copy only where its scripts do."""
        if program.entry_points:
            return program
        files = reachable(program.files, self._importers.__getitem__)
        starts = [path for path in sorted(files) if self._is_start(path, program)]
        return replace(program, files=sorted(files), entry_points=starts) if starts else program

    def _is_start(self, path: str, program: Program) -> bool:
        source = self.sources.loaded[path]
        if "__main__" in source.text or path.endswith(".ipynb"):
            return True
        acts = (isinstance(node, ast.For | ast.While | ast.With) or _is_call(node) for node in source.tree.body)
        is_installed = (top := self.sources.modules.top_package(path)) and self._is_distributed(top)
        return not self._importers[path] and (path not in program.files or (any(acts) and not is_installed))

    def _is_distributed(self, top: PurePosixPath) -> bool:
        return any(self.sources.modules.is_file(str(above / file)) for above in top.parents for file in _PACKAGING)

    @cached_property
    def _importers(self) -> dict[str, set[str]]:
        """An import that finds no file may go through `sys.path`, to any module of that name."""
        found: dict[str, set[str]] = defaultdict(set)
        by_name = defaultdict(list)
        for path in self.sources.loaded:
            by_name[PurePosixPath(path).stem].append(path)
        for path, source in self.sources.loaded.items():
            imported = self.sources.imported.get(path, {})
            unfound = (i for i in source.imports if i not in imported.values()) if "sys.path" in source.text else ()
            names = (name for statement in unfound for name in (statement.module.rpartition(".")[2], *statement.names))
            for file in (*imported, *(file for name in names for file in by_name.get(name, ()))):
                found[file].add(path)
        return found

    def adjusted(self, program: Program, placement: Placement) -> dict[str, str]:
        """The program's new texts, importing the support package by the name that it will have."""
        return {
            path: _renamed(text, self._added_imports(path, text), placement) for path, text in program.texts.items()
        }

    def serve(self, placement: Placement, adjusted: Collection[str]) -> None:
        texts = _as_standard(adjusted, placement.module)
        self._standard.update(zip(adjusted, texts, strict=True))
        for parent in placement.parents:
            self._served[parent / placement.name] += texts
        if placement.package:
            self.subpackages.add(placement.module)

    def changes(self, programs: Sequence[Program], has_tf_keras: bool) -> tuple[list[Change], list[Finding]]:
        """For the copies that `programs` need, and for those that the project has already."""
        new = {path: text for program in programs for path, text in program.texts.items()}
        folders = sorted({*self._served, *(self._copies if self.updates_copies else ())})
        users = self._users(folders, new)
        changes, notes = [], []
        for folder in folders:
            existing, served = self._existing(folder) or {}, self._served.get(folder, [])
            update = self._copy(existing).updated(
                [*served, *users[folder]], self._usage(new), has_tf_keras, bool(served)
            )
            changes += [Change(str(folder / name), existing.get(name), data) for name, data in update.files.items()]
            notes += [Finding(str(folder / name), 1, "TFM109", _HELD_BACK, _RESTORE) for name in update.held_back]
        return changes, notes

    @cached_property
    def _copies(self) -> set[PurePosixPath]:
        imported = {file for files in self.sources.imported.values() for file in files if SUPPORT in file}
        folders = {PurePosixPath(file).parent for file in imported if not self.sources.tree.excludes(file)}
        ours = (folder for folder in folders if folder.name.startswith(SUPPORT) and self._existing(folder))
        return {folder for folder in ours if not crosses_link(self.sources.tree.root, f"{folder}/__init__.py")}

    def _copy(self, files: dict[str, bytes]) -> Copy:
        return Copy(files, [source.text for source in self.sources.loaded.values()] if files else [])

    def _usage(self, new: Mapping[str, str]) -> Usage:
        """An object of the support package may get to any file."""
        if self._project is None:
            self._project = usage_of(*(source.tree for path, source in self.sources.loaded.items() if path not in new))
            for text in new.values():
                self._project.add(usage_in(self._standard.get(text, text)))
        return self._project

    def _users(self, folders: list[PurePosixPath], new: Mapping[str, str]) -> dict[PurePosixPath, list[str]]:
        """The texts that may import each copy. A later rewrite finds the same, though it places no program."""
        found: dict[PurePosixPath, list[str]] = defaultdict(list)
        by_path = {(folder.parent, folder.name): folder for folder in folders}
        for path, source in self.sources.loaded.items() if folders else ():
            text = new.get(path, source.text)
            for module in set(_MODULE.findall(text)) if SUPPORT in text else ():
                *packages, name = module.lstrip(".").split(".")
                bases = [base.joinpath(*packages) for base in (*PurePosixPath(path).parents, PurePosixPath("src"))]
                bases += [PurePosixPath(*packages[1:])] if packages[:1] == [self.sources.tree.root.name] else []
                homes = [base for base in bases if (base, name) in by_path][:1]
                if not packages:  # the folder of the script that is run comes first on the path
                    homes += [PurePosixPath(file).parent for file in reachable([path], self._importers.__getitem__)]
                for folder in {by_path[home, name] for home in homes if (home, name) in by_path}:
                    found[folder] += _as_standard([text], module)
        return found

    def _added_imports(self, path: str, text: str) -> set[str]:
        if SUPPORT not in text:
            return set()
        return set(_IMPORT.findall(text)) - set(_IMPORT.findall(self.sources.loaded[path].text))

    def _earlier_name(self, program: Program) -> str | None:
        """The name of the copy that an earlier rewrite made this program import."""
        for path in program.files if program.texts else ():
            for file in self.sources.imported.get(path, ()):
                folder = PurePosixPath(file).parent
                if folder.name.startswith(SUPPORT) and self._existing(folder):
                    return folder.name
        return None

    def _existing(self, folder: PurePosixPath) -> dict[str, bytes] | None:
        """The modules of our copy in `folder`: empty if the name is free, None if the user has taken it."""
        place = self.sources.tree.root / folder
        if os.path.lexists(place.with_suffix(".py")) or place.is_symlink() or place.is_file():
            return None
        files = [file for file in place.glob("*") if file.name != "__pycache__"]
        modules = {file.name: file.read_bytes() for file in files if file.suffix == ".py" and file.is_file()}
        ours = stamps.is_stamped(modules.get("__init__.py", b"")) and not any(file.is_symlink() for file in files)
        return modules if ours or not files else None

    def _placement(self, program: Program, users: Sequence[str]) -> Placement:
        modules, root = self.sources.modules, self.sources.tree.root
        tops = {top for path in (*users, *program.entry_points) if (top := modules.top_package(path))}
        if root.name.isidentifier() and (modules.is_file("__init__.py") or self._imports_root(program)):
            tops.add(PurePosixPath())
        for top in sorted(tops):
            name = top.name or root.name
            importers = {path for path in program.files if self._imports_package(path, top, name)}
            reaching = [reachable([entry], self._needs) & importers for entry in program.entry_points]
            if program.entry_points:
                inside = any(PurePosixPath(entry).is_relative_to(top) for entry in program.entry_points)
                suits = all(reaching) and (inside or self._is_distributed(top))
                suits = suits or self._is_shipped_in(program, top, name)
            else:
                suits = bool(importers) or (bool(top.name) and not self._imports_siblings_bare(program, top))
            if suits and name.isidentifier():
                return Placement((top,), name)
        parents = {PurePosixPath(path).parent for path in program.entry_points or users}
        if not tops and len(parents) == 1 and (home := self._package_in_reach(*parents)):
            return Placement((home,), home.name)
        # `python -m` puts the folder above the top package on the path, and not the entry point's own.
        parents |= {
            top.parent
            for entry in program.entry_points
            if (top := modules.top_package(entry))
            and (self._imports_package(entry, top, top.name) or not self._imports_siblings_bare(program, top))
        }
        return Placement(tuple(sorted(parents)), None)

    def _package_in_reach(self, folder: PurePosixPath) -> PurePosixPath | None:
        """The project's installed package, if a script in the folder relies on finding it, and it can share a copy."""
        for path, source in sorted(self.sources.loaded.items()):
            if PurePosixPath(path).parent == folder and "sys.path" not in source.text:
                imports = self.sources.imported.get(path, {}).items()
                for top in (self.sources.modules.top_package(file) for file, found in imports if not found.level):
                    if top and top.name and top.parent != folder and self._can_lend(top, path):
                        return top
        return None

    def _can_lend(self, top: PurePosixPath, script: str) -> bool:
        """Importing it must do nothing, and it must be likely to have a copy anyway."""
        opening = self.sources.loaded.get(str(top / "__init__.py"))
        texts = (source.text for path, source in self.sources.loaded.items() if PurePosixPath(path).is_relative_to(top))
        return (
            opening is not None
            and all(isinstance(getattr(node, "value", None), ast.Constant) for node in opening.tree.body)
            and self._is_distributed(top)
            and self._imports_package(script, top, top.name)
            and any("tensorflow" in text for text in texts)
        )

    def _is_shipped_in(self, program: Program, top: PurePosixPath, name: str) -> bool:
        """A module that imports nothing of its package is still installed and imported with those that do."""
        members = [path for path in self.sources.loaded if PurePosixPath(path).is_relative_to(top)]
        return (
            self._is_distributed(top)
            and set(program.files) <= set(members)
            and not self._imports_siblings_bare(program, top)
            and any(self._imports_package(path, top, name) for path in members)
        )

    def _imports_root(self, program: Program) -> bool:
        """By the folder's name, which needs no `__init__.py`."""
        name = self.sources.tree.root.name
        return any(
            not statement.level and statement.module.partition(".")[0] == name and name not in re.split(r"[/.]", file)
            for path in program.files
            for file, statement in self.sources.imported.get(path, {}).items()
        )

    def _needs(self, path: str) -> list[str]:
        return self.sources.needs(path) if path in self.sources.loaded else []

    def _imports_package(self, path: str, top: PurePosixPath, name: str) -> bool:
        statements = self.sources.loaded[path].imports if path in self.sources.loaded else []
        inside = PurePosixPath(path).is_relative_to(top)
        # A package's module may have the package's name, and a script beside it then imports the module.
        shadowed = self.sources.modules.is_file(str(PurePosixPath(path).parent / f"{name}.py"))
        return any(
            inside if found.level else found.module.partition(".")[0] == name and (not shadowed or "." in found.module)
            for found in statements
        )

    def _imports_siblings_bare(self, program: Program, top: PurePosixPath) -> bool:
        return any(
            PurePosixPath(file).is_relative_to(top) and not statement.level
            for path in program.files
            for file, statement in self.sources.imported.get(path, {}).items()
        )

    def _named(self, placement: Placement, program: Program, earlier: str | None) -> Placement:
        taken = {part.removesuffix(".py") for path in self.sources.loaded for part in path.split("/")}
        for name in [earlier] if earlier else (SUPPORT + str(number if number > 1 else "") for number in count(1)):
            named = Placement(placement.parents, placement.package, name)
            if (earlier or name not in taken) and all(self._can_serve(p / name, program, named) for p in named.parents):
                return named
        cause = f"The program needs more support code, and its copy of `{earlier}` has been edited."
        raise Unusable("TFM105", cause, f"Move your edits out of `{earlier}`, restore it, and rewrite again.")

    def _can_serve(self, folder: PurePosixPath, program: Program, placement: Placement) -> bool:
        existing = self._existing(folder)
        if not existing:
            return existing is not None
        return self._copy(existing).can_serve(
            _as_standard(self.adjusted(program, placement).values(), placement.module)
        )


def _is_call(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)


def _as_standard(texts: Iterable[str], module: str) -> list[str]:
    """The texts as `bundling` reads them: with our imports under the usual name, and none of the user's."""
    if module == SUPPORT:
        return list(texts)
    ours = re.compile(rf"(?m)^([ \t]*from ){re.escape(module)}\b")
    theirs = re.compile(rf"(?m)^([ \t]*(?:from|import) ){SUPPORT}\b")
    return [ours.sub(rf"\1{SUPPORT}", theirs.sub(r"\1theirs", text)) if SUPPORT in text else text for text in texts]


def _renamed(text: str, ours: set[str], placement: Placement) -> str:
    if placement.module == SUPPORT or not ours:
        return text
    lines = split_lines(text)
    rows = [row for row, line in enumerate(lines) if line in ours]
    for row in rows:
        lines[row] = lines[row].replace(SUPPORT, placement.module, 1)
    # A script may have to extend `sys.path` before the package can be found.
    for statement in syntax.parse(text).body if placement.package and "sys.path" in text else ():
        if isinstance(statement, ast.Import | ast.ImportFrom) and statement.lineno - 1 not in rows:
            first = statement.module if isinstance(statement, ast.ImportFrom) else statement.names[0].name
            early = [row for row in rows if row < statement.lineno and not lines[row][0].isspace()]
            if (first or "").partition(".")[0] == placement.package:
                if early and "sys.path" in "".join(lines[early[0] : statement.lineno]):
                    moved = "".join(lines[row] for row in early)
                    lines = ["" if row in early else line for row, line in enumerate(lines)]
                    lines[statement.lineno - 1] = moved + lines[statement.lineno - 1]
                break
    return "".join(lines)
