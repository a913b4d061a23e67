"""What a name, an attribute or a call may stand for in any file. Attributes, keys and functions go by their names."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from tfmigrate.analysis.python.scopes import Scopes
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.transforms.editing.arguments import Arguments, literal

# Stand-ins for values that have no expression.
INTEGER, FLOAT, UNKNOWN = ast.Constant(0), ast.Constant(0.0), ast.Constant(...)
_FLAGS = {"DEFINE_integer": INTEGER, "DEFINE_float": FLOAT}
_OPTION_TYPES = {"int": INTEGER, "float": FLOAT}


def last_word(node: ast.AST | None) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


class ValueFlow:
    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self._files = [source_of(tree) for tree in trees]
        self._file_of = {node: file for file in self._files for node in file.parents}
        self._calls: dict[str, list[ast.Call]] = defaultdict(list)
        self._functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self._returns: dict[ast.AST, list[ast.expr]] = defaultdict(list)
        # Stores into attributes, and into the names of modules and classes.
        self._members: dict[str, list[ast.AST]] = defaultdict(list)
        self._options: dict[str, list[ast.AST]] = defaultdict(list)
        # What any dictionary holds under each text.
        self._entries: dict[object, list[ast.AST]] = defaultdict(list)
        # Functions that call one of their own name, which may be a library's.
        self._wrappers: set[str] = set()
        # Functions that are passed on have callers that cannot be seen.
        self._passed_on: set[str] = set()
        for file in self._files:
            self._index(file)
        self.values = cache(self._values)

    def tree_of(self, node: ast.AST) -> ast.Module:
        return self._file_of[node].tree

    def _index(self, file: Scopes) -> None:
        for call in file.nodes(ast.Call):
            self._calls[last_word(call)].append(call)
            self._index_option(call)
            if isinstance(call.func, ast.Attribute) and getattr(file.scope_of(call), "name", "") == call.func.attr:
                self._wrappers.add(call.func.attr)
            for keyword in call.keywords if last_word(call) in ("dict", "update") else ():
                self._entries[keyword.arg].append(keyword.value)
        for display in file.nodes(ast.Dict):
            for key, value in zip(display.keys, display.values, strict=True):
                self._entries[getattr(key, "value", None)].append(value)
        for item in file.nodes(ast.Subscript):
            if isinstance(item.ctx, ast.Store):
                statement = file.parents[item]
                stored = statement.value if isinstance(statement, ast.Assign) else UNKNOWN
                self._entries[getattr(item.slice, "value", None)].append(stored)
        for function in file.nodes(ast.FunctionDef):
            self._functions[function.name].append(function)
        for statement in file.nodes(ast.Return):
            self._returns[file.scope_of(statement)].append(statement.value or UNKNOWN)
        nodes: list[ast.Name | ast.Attribute] = [*file.nodes(ast.Name), *file.nodes(ast.Attribute)]
        for node in nodes:
            parent = file.parents[node]
            if isinstance(node.ctx, ast.Store):
                if isinstance(node, ast.Attribute) or isinstance(file.scope_of(node), ast.Module | ast.ClassDef):
                    self._members[last_word(node)].append(node)
            elif getattr(parent, "func", None) is not node and not isinstance(parent, ast.Attribute):
                is_for_super = last_word(parent) == "super"
                self._passed_on.update(() if is_for_super else [last_word(node)])

    def _index_option(self, call: ast.Call) -> None:
        word, given = last_word(call), Arguments(call)
        names = [name for name in map(literal, call.args) if isinstance(name, str)]
        if names and word.startswith("DEFINE_"):
            self._options[names[0]].append(_FLAGS.get(word, UNKNOWN))
        elif names and word in ("add_argument", "add_option"):
            name = literal(given.get("dest"), None) or max(names, key=len).lstrip("-").replace("-", "_")
            values = [_OPTION_TYPES.get(last_word(given.get("type")), UNKNOWN), given.get("default")]
            self._options[str(name)] += filter(None, values)

    def _values(self, node: ast.AST) -> list[ast.AST]:
        """Empty if nothing is known. An augmented assignment stands for itself."""
        match node:
            case ast.Name(name) if node in self._file_of:
                stores = self._file_of[node].stores(name, node)
                return [value for store in stores for value in self._stored(store)] if stores else self._member(name)
            case ast.Attribute(_, name):
                return self._member(name) + self._options.get(name, [])
            case ast.Subscript(_, ast.Constant(str(key))):
                return self._entries.get(key, []) + self._options.get(key, [])
            case ast.Call() if last_word(node) not in self._wrappers:
                functions = self._functions.get(last_word(node), ())
                return [value for function in functions for value in self._returns.get(function, [UNKNOWN])]
        return []

    def _member(self, name: str) -> list[ast.AST]:
        return [value for store in self._members.get(name, ()) for value in self._stored(store)]

    def _stored(self, store: ast.AST) -> list[ast.AST]:
        parents = self._file_of[store].parents
        match store, parents[store]:
            case ast.alias(name), ast.ImportFrom():
                return self._member(name) or [UNKNOWN]
            case ast.arg(), ast.arguments() as signature if store in signature.args:
                return self._given(signature.args.index(store), signature) or [UNKNOWN]
            case _, ast.Assign(_, value):
                return [value]
            case _, ast.AugAssign() as statement:
                return [statement]
            case _, ast.For(_, items) | ast.comprehension(_, items) if last_word(items) in ("range", "xrange"):
                return [INTEGER]
            case _, ast.Tuple(targets) | ast.List(targets) as unpacking:
                return self._unpacked(targets.index(store), len(targets), parents[unpacking])  # type: ignore[arg-type]
        return [UNKNOWN]

    def _unpacked(self, place: int, count: int, binder: ast.AST) -> list[ast.AST]:
        if isinstance(binder, ast.For | ast.comprehension):
            return [INTEGER if place == 0 and last_word(binder.iter) == "enumerate" else UNKNOWN]
        if not isinstance(binder, ast.Assign):
            return [UNKNOWN]
        wholes = self._values(binder.value) if isinstance(binder.value, ast.Call) else []
        return [
            whole.elts[place] if isinstance(whole, ast.Tuple) and len(whole.elts) == count else _item(whole)
            for whole in wholes or [binder.value]
        ]

    def _given(self, place: int, signature: ast.arguments) -> list[ast.AST]:
        """What every call passes for a parameter."""
        parents = self._file_of[signature].parents
        function = parents[signature]
        owner = parents[function]
        if not isinstance(function, ast.FunctionDef) or function.decorator_list:
            return []
        is_method = isinstance(owner, ast.ClassDef)
        name = owner.name if isinstance(owner, ast.ClassDef) and function.name == "__init__" else function.name
        if name in self._passed_on or (is_method and not place):
            return []
        names = [parameter.arg for parameter in signature.args]
        default = dict(zip(reversed(names), reversed(signature.defaults), strict=False)).get(names[place])
        found: list[ast.AST] = []
        for call in self._calls.get(name, ()):
            has_self = is_method and bool(call.args) and last_word(call.args[0]) == "self"
            given = Arguments(call, names[1:] if is_method else names)
            found.append(
                (given.get(names[place]) or default or UNKNOWN) if given.complete and not has_self else UNKNOWN
            )
        return found


def _item(whole: ast.AST) -> ast.AST:
    return ast.Subscript(whole, INTEGER) if isinstance(whole, ast.expr) else UNKNOWN
