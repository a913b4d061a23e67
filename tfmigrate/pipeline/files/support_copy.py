"""One copy of the support package in a project: what it holds, and how it is brought up to date."""

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from tfmigrate.project import stamps, syntax
from tfmigrate.project.errors import Unusable
from tfmigrate.project.text import decode
from tfmigrate.transforms import bundling, support_sources
from tfmigrate.transforms.bundling import features
from tfmigrate.transforms.bundling.usage import Usage, usage_of
from tfmigrate.transforms.editing.imports import SUPPORT

# By name, each with its parameters. A method is "Class.method".
Members = dict[str, frozenset[str]]

# What the files of 0.3.1 did and today's do not: the text that shows it in a file, and in output that relies on it.
_ABSENT_INPUTS = r"_spec\w* = None|@tf\.function.*\n\s*def [^:]*= ?None"
_FORMER_BEHAVIOUR = {
    "calls.py": [(b"tensor is not None", _ABSENT_INPUTS)],
    "feeds.py": [(b"if values is None", _ABSENT_INPUTS), (b"def _members", "")],
}
# Copies of 0.4 had the parts of a module as files of their own.
_PARTS = {f"{host}.py": {f"{part}.py" for part in parts} for host, parts in support_sources.PARTS.items()}
_RETIRED = '"""Nothing uses this file any more. It can be deleted."""\n'


@dataclass(frozen=True)
class Update:
    files: dict[str, bytes]
    # The files that lack something, and have to stay as they are.
    held_back: list[str]


@dataclass(frozen=True)
class Copy:
    # By name. Empty if the copy is yet to be made.
    files: dict[str, bytes]
    # The project's files as they are.
    texts: Collection[str]

    def can_serve(self, texts: Iterable[str]) -> bool:
        return not self._fixed or not self._fixed.keys() & self._lacking(bundling.support_files(texts))

    def updated(self, texts: list[str], project: Usage, has_tf_keras: bool, is_needed: bool) -> Update:
        """It drops no member. Beside a file that has to stay, only those change that lack something."""
        if stand_ins := self.files.get("stand_ins.py"):
            has_tf_keras = b"find_spec" not in stand_ins
        usage = usage_of(*self._fixed.values()).within(project)
        new = bundling.support_files(texts, usage, self._kept(), has_tf_keras, self._features())
        changing = self._with_old_groups(self._lacking(new)) & new.keys() if self._fixed else set(new)
        held_back = sorted(changing & self._fixed.keys())
        # The new files would not get what they import from it.
        if not is_needed and any(_top_level(_members(ast.parse(new[n]))) - self._members[n].keys() for n in held_back):
            return Update({}, held_back)
        written = {name: new[name] for name in changing - self._fixed.keys()}
        written |= {part: _RETIRED for host in written for part in _PARTS.get(host, set()) & self.files.keys()}
        return Update({name: stamps.stamped(text) for name, text in written.items()}, held_back)

    @cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return {name: _parsed(data) for name, data in self.files.items()}

    @cached_property
    def _members(self) -> dict[str, Members]:
        return {name: _members(tree) for name, tree in self._trees.items()}

    @cached_property
    def _fixed(self) -> dict[str, ast.Module]:
        """The files that were edited, or that earlier output calls in a way that this release does not offer."""
        names = {name for name in self.files if not stamps.is_unedited(self.files[name]) or self._is_outdated(name)}
        return {name: self._trees[name] for name in self._with_old_groups(names)}

    def _with_old_groups(self, names: set[str]) -> set[str]:
        """Parts that are still files can change only together with the files that import them."""
        for parts in 2 * [*_PARTS.values()]:  # twice, since two modules may share a part
            group = {name for name in parts & self.files.keys() if self._members[name]}
            group |= {name for name, tree in self._trees.items() if group & _files_imported(tree)}
            names = names | group if names & group else names
        return names

    def _is_outdated(self, name: str) -> bool:
        if name == "__init__.py":
            return False
        if any(name in parts for parts in _PARTS.values()):
            named = re.compile(rf"{SUPPORT}\d*(\.| import .*\b){name.removesuffix('.py')}\b")
            return any(map(named.search, self.texts))
        if (module := name.removesuffix(".py")) not in support_sources.module_files():
            return True
        today = support_sources.parsed(module).members
        defined = {node.name for node in self._trees[name].body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        uses = (use for sign, use in _FORMER_BEHAVIOUR.get(name, ()) if sign in self.files[name])
        is_relied_on = any(re.search(use, text) for use in uses for text in self.texts)
        return is_relied_on or any(not one.startswith("_") for one in defined - today)

    def _lacking(self, new: dict[str, str]) -> set[str]:
        def holds(name: str, text: str) -> bool:
            old = self._with_parts(name)
            has_members = all(one in old and given <= old[one] for one, given in _members(ast.parse(text)).items())
            return has_members and self._left_out(name) <= features.noted(text)

        return {name for name, text in new.items() if name not in self.files or not holds(name, text)}

    def _with_parts(self, name: str) -> Members:
        parts = (self._members[part] for part in sorted(_PARTS.get(name, set()) & self.files.keys()))
        return {member: given for each in (self._members[name], *parts) for member, given in each.items()}

    def _left_out(self, name: str) -> set[features.Feature]:
        return features.noted(self.files[name].decode(errors="replace"))

    def _features(self) -> set[features.Feature]:
        """Those that it has: one of its modules asks for them, and none says that they are left out."""
        modules = {name.removesuffix(".py") for name in self.files} & support_sources.module_files().keys()
        asked = {each for module in modules for each in features.asked_in(support_sources.flat_text(module))}
        return asked.difference(*map(self._left_out, self.files))

    def _kept(self) -> dict[tuple[str, str], frozenset[str]]:
        """What the files that may change have now, and what the others take from them."""
        kept = dict.fromkeys(filter(None, map(_imported, _imports(self._fixed.values()))), frozenset[str]())
        for name in self.files.keys() - self._fixed.keys():
            kept |= {(name.removesuffix(".py"), member): given for member, given in self._with_parts(name).items()}
        return kept


def _parsed(data: bytes) -> ast.Module:
    try:
        return syntax.parse(decode(data))
    except (SyntaxError, Unusable):
        return ast.Module([], [])


def _imports(trees: Iterable[ast.Module]) -> Iterable[tuple[ast.ImportFrom, ast.alias]]:
    nodes = (node for tree in trees for node in tree.body if isinstance(node, ast.ImportFrom) and node.level)
    return ((node, alias) for node in nodes for alias in node.names)


def _files_imported(tree: ast.Module) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level)
    return {f"{node.module or alias.name}.py" for node in nodes for alias in node.names}


def _imported(pair: tuple[ast.ImportFrom, ast.alias]) -> tuple[str, str] | None:
    node, alias = pair
    return (node.module, alias.name) if node.module else None


def _top_level(members: Members) -> set[str]:
    return {name for name in members if "." not in name}


def _members(tree: ast.Module) -> Members:
    found: Members = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = _parameters(node)
        elif isinstance(node, ast.ClassDef):
            methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
            found |= {node.name: frozenset()} | {f"{node.name}.{each.name}": _parameters(each) for each in methods}
        elif isinstance(node, ast.ImportFrom) and (node.level or (node.module or "").startswith("tensorflow")):
            found |= dict.fromkeys((alias.asname or alias.name for alias in node.names), frozenset())
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found |= dict.fromkeys((each.id for each in targets if isinstance(each, ast.Name)), frozenset())
    return found


def _parameters(function: ast.FunctionDef) -> frozenset[str]:
    return frozenset(each.arg for each in (*function.args.args, *function.args.kwonlyargs))
