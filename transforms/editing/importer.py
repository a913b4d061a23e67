"""Decides how new code reaches a library name, and which imports come and go."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from tfmigrate.analysis.tensorflow.names.meaning import is_private, relative
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, Source, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.transforms.editing.imports import SUPPORT

_USUAL_ALIASES = {"tensorflow": "tf", "numpy": "np", "tensorflow.compat.v1": "tf"}
# Everything else is imported by its top-level package.
_IMPORTED_BY_MODULE = (SUPPORT, "absl", "PIL")
_IMPORTED_BY_NAME = (f"{SUPPORT}.weight_store.store", "tensorboard.plugins.projector")


@dataclass(frozen=True, order=True)
class Import:
    target: str
    local: str


@dataclass
class Importer:
    source: Source
    # What `tf` must stand for in the new file.
    root: str = "tensorflow"
    # Bindings that no longer work, each with the name that can take its place, if there is one.
    stale: dict[Binding, str | None] = field(default_factory=dict)
    # Aliases of TensorFlow itself that are to be imported again as `root`.
    rebound: set[Binding] = field(default_factory=set)
    # Imports to add, by the statement that they follow. None stands for the imports at the top of the file.
    added: dict[ast.stmt | None, set[Import]] = field(default_factory=lambda: defaultdict(set))
    needed: set[Binding] = field(default_factory=set)
    # The first line that uses an import which is to be added at the top.
    first_need: int = sys.maxsize
    _variables: set[str] = field(default_factory=set)

    @cached_property
    def _top(self) -> list[ast.stmt]:
        return top_imports(self.source)

    def retire(self, is_stale: Callable[[Binding], bool], successor: Callable[[Binding], str | None]) -> None:
        for binding in self.source.bindings:
            if is_root(binding):
                self._retire_root(binding)
            elif is_stale(binding):
                self.stale[binding] = successor(binding)
        stars = {binding.alias for binding in self.stale if binding.local == "*"}
        self.stale |= {b: None for b in self.source.bindings if b.alias in stars and b not in self.stale}

    def _retire_root(self, binding: Binding) -> None:
        if self._is_plain_root(binding):
            return
        body = getattr(binding.scope, "body", ())
        others = [b for b in self.source.bindings if b.statement in body and self._is_plain_root(b)]
        names_a_version = self.root == "tensorflow" and binding.local not in ("tf", "tensorflow")
        if binding.local == "*" or names_a_version or any(b.local == binding.local for b in others):
            self.stale[binding] = None
        elif binding.statement:
            self.rebound.add(binding)

    def _is_plain_root(self, binding: Binding) -> bool:
        imports_submodule = binding.alias and not binding.alias.asname and "." in binding.alias.name
        return binding.target == self.root and binding.local != "*" and not imports_submodule

    def spell(self, target: str, at: ast.AST, reference: Reference | None = None) -> str:
        """Code for a name given in full, such as "tensorflow.math.log", that is valid at a node."""
        if target.startswith("collections.abc.") and not (reference and reference.binding in self.stale):
            self._add(Import("collections.abc", "collections"), at, None)
            return target
        if reference and (code := self._through(reference.binding, target, at)):
            return code
        unit = _import_unit(target)
        for binding in self.source.bindings:
            visible = self._stands_for(binding) == unit and self._is_visible(binding, at)
            if visible and (code := self._through(binding, target, at)):
                return code
        new = self.root if unit == "tensorflow" else unit
        local = self.free_name(_USUAL_ALIASES.get(new, new.rpartition(".")[2]), new)
        self._add(Import(new, local), at, reference.binding if reference else None)
        return local + target.removeprefix(unit)

    def keep_exported(self, lends: Callable[[str], bool]) -> None:
        """Other files may import the names that this one imported."""
        for binding, successor in self.stale.items():
            if successor and binding.scope is self.source.tree and binding.statement and lends(binding.local):
                self._redirect(binding, successor, binding.statement)

    def free_name(self, local: str, target: str = "") -> str:
        def is_taken(name: str) -> bool:
            if any(new.local == name and new.target != target for group in self.added.values() for new in group):
                return True
            meanings = [self.source.binding_at(store) for store in self.source.binders(name)]
            if not meanings and not any(binding.local == name for binding in self.source.bindings):
                return name in self.source.used_names
            free = (b and self._stands_for(b) in (None, canonical(target)) and not self._may_stay(b) for b in meanings)
            return not all(free)

        while is_taken(local):
            local = f"tf_{local}"
        return local

    def new_variable(self, wish: str) -> str:
        names = (self.free_name(f"{wish}_{number}" if number > 1 else wish) for number in count(1))
        self._variables.add(name := next(name for name in names if name not in self._variables))
        return name

    def _may_stay(self, binding: Binding) -> bool:
        """A stale import outlives the rewrite if a private name that has no public one goes through it."""
        uses = (r for r in self.source.references.values() if r.binding is binding)
        return binding in self.stale and any(is_private(relative(use.name)) for use in uses)

    def _stands_for(self, binding: Binding) -> str | None:
        if binding in self.stale:
            return self.stale[binding]
        return "tensorflow" if is_root(binding) else binding.target

    def _through(self, binding: Binding, target: str, at: ast.AST) -> str | None:
        meaning = self._stands_for(binding)
        if not meaning or binding.local == "*" or not f"{target}.".startswith(f"{meaning}."):
            return None
        if binding in self.stale:
            self._redirect(binding, meaning, at)
        else:
            self.needed.add(binding)
        return binding.local + target.removeprefix(meaning)

    def _redirect(self, binding: Binding, successor: str, at: ast.AST) -> None:
        """An import that has a successor is replaced where it stands."""
        if package_of(successor) == "tensorflow":
            successor = self.root + successor.removeprefix("tensorflow")
        if binding.alias and binding.alias.name != "*":
            self.added[binding.statement].add(Import(successor, binding.local))
        else:
            self._add(Import(successor, binding.local), at, binding)

    def _is_visible(self, binding: Binding, at: ast.AST) -> bool:
        meanings = [self.source.binding_at(store) for store in self.source.stores(binding.local, at)]
        if binding.statement is None:
            return not meanings
        if binding not in meanings or None in meanings:
            return False
        block = self.source.parents[binding.statement]
        runs_later = self.source.scope_of(at) is not binding.scope or binding.statement.lineno <= _line(at)
        return runs_later and (len(meanings) > 1 or block in self.source.ancestors(at))

    def _add(self, new: Import, at: ast.AST, origin: Binding | None) -> None:
        """TensorFlow that was imported late, or under a condition, stays so."""
        top = self._top
        for binding in self.source.bindings:
            is_there = (binding.target, binding.local) == (new.target, new.local) and binding not in self.stale
            if is_there and binding.statement in top and binding.statement and binding.statement.lineno <= _line(at):
                self.needed.add(binding)
                return
        early = top and (top[0].lineno <= _line(at) or self.source.scope_of(at) is not self.source.tree)
        # A function that imports a global name would keep a new import to itself.
        declared = origin and origin.statement and self.source.scope_of(origin.statement) is not origin.scope
        is_plain = origin and origin.statement in self.source.tree.body and not imports_tensorflow(origin.target)
        if early or declared or is_plain or not origin or not origin.statement or not imports_tensorflow(new.target):
            self.added[None].add(new)
            if self.source.scope_of(at) is self.source.tree:
                self.first_need = min(self.first_need, _line(at))
            return
        for binding in self.source.bindings:
            if (binding.local, binding.scope) == (origin.local, origin.scope) and binding.statement:
                self.added[binding.statement].add(new)


def is_root(binding: Binding) -> bool:
    return canonical(binding.target) == "tensorflow"


def imports_tensorflow(name: str) -> bool:
    return package_of(name) in ("tensorflow", "keras", "tf_keras", "absl", SUPPORT)


def top_imports(source: Source) -> list[ast.stmt]:
    """The statements of the module's own body that import TensorFlow or something built on it."""
    importing = {b.statement for b in source.bindings if b.alias and imports_tensorflow(b.target)}
    return [statement for statement in source.tree.body if statement in importing]


def _import_unit(target: str) -> str:
    for name in _IMPORTED_BY_NAME:
        if f"{target}.".startswith(f"{name}."):
            return name
    return ".".join(target.split(".")[: 2 if package_of(target) in _IMPORTED_BY_MODULE else 1])


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)
