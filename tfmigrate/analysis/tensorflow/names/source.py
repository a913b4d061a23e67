"""Finds every use of a library name in one file, whatever the import spelling."""

import ast
import builtins
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.python.scopes import Scopes, start_of
from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.spellings import canonical, public_name
from tfmigrate.analysis.tensorflow.names.support_names import LIBRARY_NAMES

LIBRARIES = ("tensorflow", "keras", "numpy", "scipy")
# What these names mean when a star import brings them and nothing says otherwise.
_CONVENTIONS = {"tf": "tensorflow", "np": "numpy", "slim": "tensorflow.contrib.slim"}
# What code that opens with `from numpy import *` commonly uses, and numpy 2 lacks.
_REMOVED_FROM_STAR = (
    *("Inf", "Infinity", "NaN", "NAN", "PINF", "alltrue", "asfarray", "asscalar", "complex_", "cumproduct", "float_"),
    *("in1d", "infty", "mat", "round_", "sometrue", "string_", "trapz"),
)


@dataclass(eq=False)
class Binding:
    """A local name for something imported. Without a statement, it came from a star import of the project's own."""

    local: str
    target: str
    scope: ast.AST
    statement: ast.Import | ast.ImportFrom | ast.Assign | None = None
    alias: ast.alias | None = None


@dataclass(eq=False)
class Reference:
    """A whole chain of attributes that starts at an imported name."""

    node: ast.expr
    binding: Binding
    # In full, as the file reaches it: "tensorflow.compat.v1.app.flags.FLAGS".
    spelled: str
    call: ast.Call | None

    @cached_property
    def name(self) -> str:
        """In full, by its public name: "tensorflow.flags.FLAGS"."""
        return public_name(self.spelled)

    @cached_property
    def through_compat(self) -> bool:
        return canonical(self.spelled) != self.spelled


def package_of(name: str) -> str:
    return name.partition(".")[0]


def is_tensorflow_module(name: str) -> bool:
    package, _, path = public_name(name).partition(".")
    in_contrib = path.startswith("contrib.") and path.count(".") == 1
    return package == "tensorflow" and (not path or path in catalog.TF1_MODULES or in_contrib or path == "contrib.slim")


class Source(Scopes):
    def __init__(self, tree: ast.Module, inherited: Mapping[str, str] | None = None) -> None:
        super().__init__(tree)
        self.bindings: list[Binding] = []
        self.references: dict[ast.AST, Reference] = {}
        self._meanings: dict[ast.AST, Binding] = {}
        self._stars: list[Binding] = []
        # Imports whose name has another meaning in another branch. Its uses are no references.
        self.rivals: list[Binding] = []
        self._inherited = {local: Binding(local, target, tree) for local, target in (inherited or {}).items()}
        self._bind_imports()
        self._find_references()

    @cached_property
    def uses_compat(self) -> bool:
        return any(reference.through_compat for reference in self.references.values())

    @cached_property
    def enables_eager(self) -> bool:
        return any(use.call and use.name == "tensorflow.enable_eager_execution" for use in self.references.values())

    def name_of(self, node: ast.AST | None) -> str:
        """The public name that an expression stands for, or ""."""
        return self.references[node].name if node in self.references else ""

    def whole_chain(self, member: ast.Attribute) -> ast.Attribute:
        """`a.b.c` for its part `a.b`."""
        while isinstance(parent := self.parents[member], ast.Attribute):
            member = parent
        return member

    def callee(self, node: ast.AST | None) -> str:
        return self.name_of(node.func) if isinstance(node, ast.Call) else ""

    def method_calls(self, *names: str) -> list[ast.Call]:
        """Calls of methods with these names, unless the file defines one or the receiver is an imported name."""
        return [call for name, call in self._method_calls if name in names]

    @cached_property
    def _method_calls(self) -> list[tuple[str, ast.Call]]:
        defined = {function.name for function in self.nodes(ast.FunctionDef)}
        calls = (call for call in self.nodes(ast.Call) if call.func not in self.references)
        named = ((call.func.attr, call) for call in calls if isinstance(call.func, ast.Attribute))
        return [(name, call) for name, call in named if name not in defined]

    def uses(self, *packages: str) -> bool:
        return any(package_of(binding.target) in packages for binding in self.bindings)

    def binding_at(self, store: ast.AST) -> Binding | None:
        return self._meanings.get(store)

    def _bind_imports(self) -> None:
        for statement, alias, local, target in self._imports:
            target = public_name(target) if package_of(target) == "tf_slim" else target
            if local == "*":
                self._stars.append(Binding(local, target.removesuffix("*").rstrip("."), self.tree, statement, alias))
                continue
            if local in self._inherited and package_of(target) not in LIBRARIES:
                target = self._inherited.pop(local).target
            self._meanings[alias] = Binding(local, target, self._home(local, statement), statement, alias)
        self.rivals = [binding for binding in self._meanings.values() if self._has_rival(binding)]
        self._meanings = {store: binding for store, binding in self._meanings.items() if binding not in self.rivals}
        self.bindings = [*self._meanings.values(), *self._stars]
        for assignment in self.nodes(ast.Assign):
            self._bind_module_alias(assignment)

    def _has_rival(self, binding: Binding) -> bool:
        """Whether another branch of the same `if` imports that name from outside TensorFlow."""
        statement = binding.statement
        if package_of(binding.target) != "tensorflow" or not isinstance(statement, ast.ImportFrom):
            return False
        if len(statement.names) > 1 or not isinstance(choice := self.parents[statement], ast.If):
            return False
        while isinstance(self.parents[choice], ast.If):
            choice = self.parents[choice]
        others = (self._meanings.get(store) for store in self._stores[binding.scope, binding.local])
        return any(
            other
            and package_of(other.target) not in (*LIBRARIES, "absl")
            and choice in self.ancestors(other.alias or choice)
            for other in others
        )

    def _bind_module_alias(self, statement: ast.Assign) -> None:
        """`slim = tf.contrib.slim` is an import in all but form."""
        name, scope = statement.targets[0], self.scope_of(statement)
        if len(statement.targets) > 1 or not isinstance(name, ast.Name) or isinstance(scope, ast.ClassDef):
            return
        target = self._library_name(statement.value)
        if target and is_tensorflow_module(target) and not self._has_other_values(name):
            self._meanings[name] = Binding(name.id, target, scope, statement)
            self.bindings.append(self._meanings[name])

    def _has_other_values(self, name: ast.Name) -> bool:
        """True for `m = tf.layers` where the file also says `m = my_layers`."""
        values = [value for value in self.values_of(name) if not isinstance(value, ast.alias)]
        return len({public_name(self._library_name(value) or "") for value in values}) > 1

    def _library_name(self, node: ast.AST) -> str | None:
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and (binding := self._resolve(root)):
            return binding.target + (dotted(node) or "").removeprefix(root.id)
        return None

    def _resolve(self, name: ast.Name) -> Binding | None:
        stores = self.stores(name.id, name)
        if not stores:
            return self._from_star(name.id)
        if not any(store in self._meanings for store in stores):
            return None
        if len(stores) == 1 and isinstance(stores[0], ast.alias):
            return self._meanings[stores[0]]
        # Bound more than once: the last binding above the use counts, but not a fallback in an `except`.
        usual = [s for s in stores if not any(isinstance(a, ast.ExceptHandler) for a in self.ancestors(s))]
        same_handler = [s for s in stores if self.parents[self.statement_of(s)] in self.ancestors(name)]
        candidates = sorted({*usual, *same_handler} or stores, key=self._takes_effect)
        above = [store for store in candidates if self._takes_effect(store) <= start_of(name)]
        return self._meanings.get(above[-1] if above else candidates[0])

    def _takes_effect(self, store: ast.AST) -> tuple[int, int]:
        statement = self.statement_of(store)
        if isinstance(statement, ast.Assign):
            return statement.end_lineno or 0, statement.end_col_offset or 0
        return start_of(store)

    def _from_star(self, local: str) -> Binding | None:
        if local not in self._inherited:
            for star in reversed(self._stars):
                target = f"{star.target}.{local}"
                if self._brings(star, local):
                    self._inherited[local] = Binding(local, target, self.tree, star.statement, star.alias)
                    break
                if star.target == "numpy" and local in _REMOVED_FROM_STAR:
                    self._inherited[local] = Binding(local, target, self.tree)
                    break
                if local in _CONVENTIONS:
                    self._inherited[local] = Binding(local, _CONVENTIONS[local], self.tree)
        return self._inherited.get(local)

    def _brings(self, star: Binding, local: str) -> bool:
        name = public_name(f"{star.target}.{local}")
        if package_of(name) != "tensorflow":
            return False
        if name in LIBRARY_NAMES or name.removeprefix("tensorflow.") in catalog.TF1:
            return True
        if not name.startswith("tensorflow.contrib."):
            return is_tensorflow_module(name)
        # Nothing lists contrib's members, but a name that has no other source must be one.
        return len(self._stars) == 1 and not hasattr(builtins, local) and not local.startswith("__")

    def _find_references(self) -> None:
        known = {binding.local for binding in self.bindings} | self._inherited.keys()
        if any(package_of(star.target) == "tensorflow" for star in self._stars):
            known |= self.used_names
        elif self._stars:
            known |= {*_CONVENTIONS, *_REMOVED_FROM_STAR}
        own = {dotted(node) for node in self.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)}
        for name in self.nodes(ast.Name):
            if name.id not in known or not isinstance(name.ctx, ast.Load) or not (binding := self._resolve(name)):
                continue
            if own and _is_own_attribute(binding, self.parents[name], own):
                continue
            node: ast.expr = name
            spelled = binding.target
            while isinstance(parent := self.parents[node], ast.Attribute):
                node, spelled = parent, f"{spelled}.{parent.attr}"
            if isinstance(parent, ast.Assign) and parent.targets[0] in self._meanings:
                continue
            call = parent if isinstance(parent, ast.Call) and parent.func is node else None
            self.references[node] = Reference(node, binding, spelled, call)
        self.bindings += [b for b in self._inherited.values() if (self.tree, b.local) not in self._stores]


@lru_cache(maxsize=32)
def source_in(text: str) -> Source:
    """One parse serves every pass that only reads a new text."""
    return Source(ast.parse(text))


def source_of(tree: ast.Module, inherited: Mapping[str, str] | None = None) -> Source:
    """One walk serves every pass over the same tree."""
    return _shared_source(tree, tuple(sorted((inherited or {}).items())))


@lru_cache(maxsize=1024)
def _shared_source(tree: ast.Module, inherited: tuple[tuple[str, str], ...]) -> Source:
    return Source(tree, dict(inherited))


def _is_own_attribute(binding: Binding, use: ast.AST, assigned: set[str | None]) -> bool:
    """True for `tf.model` in a file that says `tf.model = ...`."""
    if canonical(binding.target) != "tensorflow" or not isinstance(use, ast.Attribute) or dotted(use) not in assigned:
        return False
    return use.attr not in catalog.TF1 and use.attr not in catalog.TF1_MODULES
