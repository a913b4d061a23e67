"""A program's definitions and uses, looked up by name. It follows no execution, so nothing can defeat it."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import TypeVar

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.imports import SUPPORT

Node = TypeVar("Node", bound=ast.AST)
Definition = ast.FunctionDef | ast.ClassDef

BLOCKER = "TFM320"
_GRAPH_PACKAGES = ("tensorflow", "tf_keras", SUPPORT)
# Objects of these names hold options, such as `args.train`.
_SETTINGS = ("args", "FLAGS", "flags", "opts", "hparams", "config")
_PLAIN_DECORATORS = ("staticmethod", "classmethod")
_GIVE_GRAPH_VALUES = {
    *("minimize", "apply_gradients", "assign", "assign_add", "assign_sub", "make_initializer", "get_next"),
    *("get_tensor_by_name", "get_operation_by_name", "enqueue", "enqueue_many", "dequeue", "dequeue_many"),
}


class Origin(Enum):
    GRAPH = auto()
    # An instance of one of the program's classes.
    OWN = auto()
    # Something of another library.
    FOREIGN = auto()


class Index:
    def __init__(self, files: Mapping[str, Source], modules: Modules, entry_points: Iterable[str]) -> None:
        self.files, self.modules = files, modules
        self._paths = {node: path for path, source in files.items() for node in (source.tree, *source.parents)}
        self._closures = [modules.closure(entry) for entry in entry_points]
        self._near: dict[str, set[str]] = {}
        self._targets: dict[ast.AST, list[Definition]] = {}
        self._mentions: dict[ast.AST, set[ast.FunctionDef]] = {}
        self._families: dict[ast.ClassDef, set[ast.ClassDef]] = {}

    def path(self, node: ast.AST) -> str:
        return self._paths[node]

    def source(self, node: ast.AST) -> Source:
        return self.files[self._paths[node]]

    def parent(self, node: ast.AST) -> ast.AST:
        return self.source(node).parents[node]

    def nodes(self, kind: type[Node]) -> Iterator[Node]:
        return (node for source in self.files.values() for node in source.nodes(kind))

    def blocked(self, node: ast.AST, cause: str) -> Blocked:
        return Blocked(self.path(node), getattr(node, "lineno", 1), BLOCKER, cause)

    def near(self, path: str) -> set[str]:
        """The files that some script loads together with this one."""
        if path not in self._near:
            self._near[path] = {path}.union(*(closure for closure in self._closures if path in closure))
        return self._near[path]

    def function_of(self, node: ast.AST) -> ast.AST:
        """The innermost `def` whose body holds the node, or the module."""
        source = self.source(node)
        scope = source.scope_of(node)
        while not isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef | ast.Module):
            scope = source.scope_of(scope)
        return scope

    def class_of(self, function: ast.AST) -> ast.ClassDef | None:
        scope = self.source(function).scope_of(function)
        return scope if isinstance(scope, ast.ClassDef) else None

    def owner_of(self, node: object) -> ast.ClassDef | None:
        """For a method's `self`, the class."""
        if not isinstance(node, ast.Name) or node.id != "self":
            return None
        stores = self.source(node).stores("self", node)
        is_parameter = len(stores) == 1 and isinstance(stores[0], ast.arg)
        return self.class_of(self.parent(self.parent(stores[0]))) if is_parameter else None

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for node in (*self.nodes(ast.FunctionDef), *self.nodes(ast.ClassDef)):
            assert isinstance(node, Definition)
            found[node.name].append(node)
        return found

    @cached_property
    def attributes(self) -> dict[str, list[ast.Attribute]]:
        found = defaultdict(list)
        for node in self.nodes(ast.Attribute):
            found[node.attr].append(node)
        return found

    @cached_property
    def setters(self) -> list[ast.Name]:
        return [name for name in self.nodes(ast.Name) if name.id == "setattr"]

    @cached_property
    def item_stores(self) -> list[ast.Subscript]:
        return [node for node in self.nodes(ast.Subscript) if not isinstance(node.ctx, ast.Load)]

    def attribute_stores(self, name: str, at: ast.AST) -> list[ast.Attribute]:
        near = self.near(self.path(at))
        nodes = self.attributes.get(name, ())
        return [node for node in nodes if not isinstance(node.ctx, ast.Load) and self.path(node) in near]

    def library(self, node: ast.AST) -> Reference | None:
        """The reference that the node is, unless it leads into the project."""
        reference = self.source(node).references.get(node)
        if not reference or package_of(reference.spelled) in _GRAPH_PACKAGES:
            return reference
        statement, path = reference.binding.statement, self.path(node)
        if isinstance(statement, ast.ImportFrom):
            return None if statement.level or self.modules.chain(statement.module or "", 0, path) else reference
        alias = reference.binding.alias
        return None if alias and self.modules.chain(alias.name, 0, path) else reference

    def tf_name(self, node: ast.AST) -> str:
        """ "train.Saver" for that name of TensorFlow, "tf_support.x.y" for support code, and else ""."""
        reference = self.source(node).references.get(node)
        is_ours = reference and package_of(reference.name) in _GRAPH_PACKAGES
        return reference.name.removeprefix("tensorflow.") if reference and is_ours else ""

    def tf_callee(self, node: ast.AST) -> str:
        return self.tf_name(node.func) if isinstance(node, ast.Call) else ""

    def bases(self, kind: ast.ClassDef) -> list[ast.ClassDef]:
        """The class and the program's classes that it inherits from, nearest first."""
        found = [kind]
        for each in found:
            named = (target for base in each.bases for target in self.targets(base))
            found += [target for target in named if isinstance(target, ast.ClassDef) and target not in found]
        return found

    def family(self, kind: ast.ClassDef) -> set[ast.ClassDef]:
        """The classes whose methods may share a `self` with this one's."""
        if not self._families:
            for each in self.nodes(ast.ClassDef):
                line = self.bases(each)
                for base in line:
                    self._families.setdefault(base, set()).update(line)
        return self._families[kind]

    def targets(self, node: ast.AST) -> list[Definition]:
        """The program's functions, methods and classes that a name or attribute may stand for."""
        if node not in self._targets:
            self._targets[node] = []
            self._targets[node] = self._find_targets(node)
        return self._targets[node]

    def _find_targets(self, node: ast.AST) -> list[Definition]:
        source = self.source(node)
        name = getattr(node, "attr", None) or getattr(node, "id", "")
        reference = source.references.get(node)
        if reference and not self.library(node):
            name = reference.spelled.rpartition(".")[2]
        if name not in self.definitions:
            return []
        if self.library(source.whole_chain(node) if isinstance(node, ast.Attribute) else node):
            return []
        stores = source.stores(name, node) if isinstance(node, ast.Name) else []
        if stores and not any(isinstance(store, ast.alias) for store in stores):
            return [store for store in stores if isinstance(store, Definition)]
        near = self.near(self.path(node))
        named = [each for each in self.definitions[name] if self.path(each) in near]
        top = [each for each in named if self.source(each).scope_of(each) is self.source(each).tree]
        if isinstance(node, ast.Name) and not reference:
            return top
        if reference:
            module = f"/{reference.spelled.split('.')[-2]}.py" if "." in reference.spelled else ""
            exact = [each for each in top if f"/{self.path(each)}".endswith(module)]
            kinds = [each for each in named if getattr(self.class_of(each), "name", "") == module[1:-3]]
            if found := exact or kinds or top:
                return found
        if not isinstance(node, ast.Attribute):
            return []
        is_called = getattr(self.parent(node), "func", None) is node
        if label(node.value) in _SETTINGS and not is_called:
            return []
        methods = [each for each in named if self.class_of(each)]
        # What is called may be a module that was imported by its name.
        others = top if is_called else []
        return [each for each in methods if self.class_of(each) in self._classes(node.value)] or methods or others

    def _classes(self, receiver: ast.expr) -> set[ast.ClassDef]:
        """Those that have the receiver's methods, where that is plain to see."""
        if owner := self.owner_of(receiver):
            return self.family(owner)
        match receiver:
            case ast.Call(ast.Name("super")) if owner := self.class_of(self.function_of(receiver)):
                return set(self.bases(owner)[1:])
        values = [getattr(value, "func", None) for value in self.source(receiver).values_of(receiver)]
        kinds = [self.targets(value) if value else [] for value in values]
        kinds = [self.targets(receiver)] if isinstance(receiver, ast.Name) and self.targets(receiver) else kinds
        if not all(each and all(isinstance(kind, ast.ClassDef) for kind in each) for each in kinds):
            return set()
        return {base for each in kinds for kind in each if isinstance(kind, ast.ClassDef) for base in self.bases(kind)}

    def functions(self, node: ast.AST) -> list[ast.FunctionDef]:
        """What a call of the node may run: for a class, its `__init__`."""
        found = []
        for target in self.targets(node):
            members = (m for kind in self.bases(target) for m in kind.body) if isinstance(target, ast.ClassDef) else ()
            makers = [member for member in members if getattr(member, "name", "") == "__init__"]
            found += [each for each in (target, *makers[:1]) if isinstance(each, ast.FunctionDef)]
        return found

    def callees(self, call: ast.Call) -> dict[ast.FunctionDef, dict[ast.expr, ast.arg]]:
        """Each function that would accept the call, with the parameter that each argument fills."""
        if isinstance(call.func, ast.Attribute) and self.origin(call.func.value) in (Origin.GRAPH, Origin.FOREIGN):
            return {}
        bound = {function: self._bind(call, function) for function in self.functions(call.func)}
        return {function: pairs for function, pairs in bound.items() if pairs is not None}

    def _bind(self, call: ast.Call, function: ast.FunctionDef) -> dict[ast.expr, ast.arg] | None:
        signature, decorators = function.args, {ast.unparse(each) for each in function.decorator_list}
        receiver = call.func.value if isinstance(call.func, ast.Attribute) and call.func.attr == function.name else None
        on_class = receiver and any(isinstance(target, ast.ClassDef) for target in self.targets(receiver))
        is_bound = "classmethod" in decorators or not on_class and "staticmethod" not in decorators
        positional = [*signature.posonlyargs, *signature.args][bool(self.class_of(function) and is_bound) :]
        is_open = any(isinstance(a, ast.Starred) for a in call.args) or not all(k.arg for k in call.keywords)
        plain = call.args[: next((i for i, a in enumerate(call.args) if isinstance(a, ast.Starred)), len(call.args))]
        pairs = dict(zip(plain, positional, strict=False))
        free = {each.arg: each for each in (*positional[len(plain) :], *signature.kwonlyargs)}
        pairs |= {keyword.value: free[keyword.arg] for keyword in call.keywords if keyword.arg in free}
        required = positional[: max(len(positional) - len(signature.defaults), 0)]
        too_many = len(plain) > len(positional) and not signature.vararg
        unknown = any(k.arg and k.arg not in free for k in call.keywords) and not signature.kwarg
        return None if too_many or unknown or not (is_open or set(required) <= set(pairs.values())) else pairs

    @cached_property
    def uses(self) -> dict[ast.FunctionDef, list[ast.expr]]:
        """The names and attributes that may stand for each function, or for the class that it sets up."""
        found: dict[ast.FunctionDef, list[ast.expr]] = defaultdict(list)
        for node in (*self.nodes(ast.Name), *self.nodes(ast.Attribute)):
            assert isinstance(node, ast.Name | ast.Attribute)
            for function in self.functions(node) if isinstance(node.ctx, ast.Load) else ():
                found[function].append(node)
        return found

    def reached(self, *nodes: ast.AST) -> set[ast.FunctionDef]:
        """The functions that running this code may call."""
        found: set[ast.FunctionDef] = set()
        pending = list(nodes)
        while pending:
            if (node := pending.pop()) not in self._mentions:
                words = (inner for inner in walk(node) if isinstance(inner, ast.Name | ast.Attribute))
                self._mentions[node] = {function for word in words for function in self.functions(word)}
            pending += self._mentions[node] - found
            found |= self._mentions[node]
        return found

    def is_handed_on(self, function: ast.FunctionDef) -> bool:
        """Whether something other than the calls that can be seen may call it."""
        for use in self.uses[function]:
            match parent := self.parent(use):
                case ast.ClassDef() | ast.Attribute() | ast.Call(ast.Name("super" | "isinstance")):
                    pass
                case _ if getattr(parent, "func", None) is not use and self.tf_callee(parent) != "app.run":
                    return True
        return any(ast.unparse(each) not in _PLAIN_DECORATORS for each in function.decorator_list)

    @cached_property
    def callbacks(self) -> set[ast.FunctionDef]:
        """The functions that may run at any time, other than those that make a new object."""
        starts = [
            function
            for function in self.nodes(ast.FunctionDef)
            if function.name == "run" or function.name != "__init__" and self.is_handed_on(function)
        ]
        called = self.reached(*starts, *self.nodes(ast.Lambda))
        return {function for function in (*starts, *called) if function.name != "__init__"}

    def values(self, node: ast.AST) -> list[ast.AST]:
        """All that a name, or an attribute of that name, is set to."""
        if not isinstance(node, ast.Attribute):
            return self.source(node).values_of(node)
        stores = self.attribute_stores(node.attr, node)
        if owner := self.owner_of(node.value):
            stores = [store for store in stores if self.owner_of(store.value) in self.family(owner)] or stores
        return [parent.value if isinstance(parent := self.parent(store), ast.Assign) else store for store in stores]

    def origin(self, node: ast.AST, depth: int = 4) -> Origin | None:
        """Where a value comes from, if its spelling or its assignments show that."""
        if self.library(node):
            return Origin.GRAPH if self.tf_name(node) else Origin.FOREIGN
        match node:
            case ast.Name("self") | ast.Call(ast.Name("super")):
                return Origin.OWN
            case ast.Attribute(attr="initializer" | "op"):
                return Origin.GRAPH
            case ast.Call(callee) if self.library(callee):
                return self.origin(callee)
            case ast.Call(callee) if self.targets(callee):
                return Origin.OWN if isinstance(self.targets(callee)[0], ast.ClassDef) else None
            case ast.Call(ast.Attribute(attr=method)) if method in _GIVE_GRAPH_VALUES:
                return Origin.GRAPH
            case ast.BinOp(left, _, right) if depth:
                parts = self.origin(left, depth - 1), self.origin(right, depth - 1)
                return Origin.GRAPH if Origin.GRAPH in parts else None
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()) if depth:
                values = (value for value in self.values(node) if not isinstance(value, ast.Constant))
                origins = {self.origin(value, depth - 1) for value in values}
                return origins.pop() if len(origins) == 1 else None
        return None
