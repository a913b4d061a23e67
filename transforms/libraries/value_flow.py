"""Follows a value back through all the files of a program, to every expression that may have made it.

Attributes and functions go by their names alone, so the answer errs towards too many sources.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal

# The keys by which an item is picked from a value, outermost first. None is any key.
Keys = tuple[int | str | None, ...]
Part = tuple[ast.AST, Keys]

# Stand-ins for values that have no expression. The last is for a parameter of a function that nothing calls.
INTEGER, FLOAT, TEXT = ast.Constant(0), ast.Constant(0.0), ast.Constant("")
UNKNOWN, UNCALLED = ast.Pass(), ast.Pass()
_OPTION_TYPES = {"int": INTEGER, "float": FLOAT, "DEFINE_integer": INTEGER, "DEFINE_float": FLOAT}
_LIBRARIES = {"cv2", "keras", "numpy", "pandas", "scipy", "sklearn", "tensorflow", "yaml", *sys.stdlib_module_names}
_SAME_ITEMS = ("copy", "deepcopy", "deque", "iter", "list", "reversed", "sample", "set", "sorted", "tqdm", "tuple")
_DEEPEST = 5
# In a large repository common names join everything, and following each value through it would take quadratic time.
_WIDEST = 150
# Each use compares its stores anew, and so many are seldom of one block.
_MOST_COMPARED = 12


def last_word(node: ast.AST | None) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


class ValueFlow:
    def __init__(self, files: Iterable[Source]) -> None:
        self._file_of: dict[ast.AST, Source] = {}
        self._calls: dict[str, list[ast.Call]] = defaultdict(list)
        self._functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self._exits: dict[ast.AST, list[ast.Return | ast.Yield]] = defaultdict(list)
        # Stores into attributes, and into the names of modules and classes.
        self._attributes: dict[str, list[ast.AST]] = defaultdict(list)
        self._globals: dict[str, list[ast.AST]] = defaultdict(list)
        self._modules: set[str] = set()
        # Flags, options and the fields of records.
        self._fields: dict[object, list[ast.AST]] = defaultdict(list)
        # By the last word of a container: the container, the keys of what is put into it, and that value.
        self._additions: dict[str, list[tuple[ast.expr, Keys, ast.AST]]] = defaultdict(list)
        # Functions that call one of their own name, which may be a library's.
        self._wrappers: set[str] = set()
        # Functions that are passed on have callers that cannot be seen.
        self._passed_on: set[str] = set()
        for file in files:
            self._file_of |= dict.fromkeys([file.tree, *file.parents], file)
            self._index(file)
        self._steps = cache(self._earlier)
        self._block = cache(self._first_of_block)
        self.sources = cache(self._sources)

    def file_of(self, node: ast.AST) -> Source:
        return self._file_of[node]

    def library_name(self, node: ast.AST) -> str:
        """The full name of what is named or called, if a library has it."""
        file = self._file_of.get(node)
        name = file.name_of(getattr(node, "func", node)) if file else ""
        return name if package_of(name) in _LIBRARIES else ""

    def _sources(self, node: ast.AST, keys: Keys = ()) -> list[Part]:
        """What cannot be followed any further, each with the keys that are still to be picked from it."""
        found, pending = [], [(node, keys)]
        seen = set(pending)
        while pending:
            if len(seen) > _WIDEST:
                return [(UNKNOWN, ())]
            part = pending.pop()
            earlier = self._steps(*part) if len(part[1]) <= _DEEPEST else [(UNKNOWN, ())]
            if earlier is None:
                found.append(part)
            pending += [each for each in earlier or () if each not in seen]
            seen.update(earlier or ())
        return found

    def _index(self, file: Source) -> None:
        self._modules.update((alias.asname or alias.name).rpartition(".")[2] for alias in file.nodes(ast.alias))
        for call in file.nodes(ast.Call):
            word = last_word(call)
            self._calls[word].append(call)
            self._index_fields(word, call)
            if isinstance(call.func, ast.Attribute):
                if getattr(file.scope_of(call), "name", "") == word and last_word(call.func.value) != "self":
                    self._wrappers.add(word)
                if word in ("append", "add", "insert", "extend", "update") and call.args:
                    self._add(call.func.value, () if word in ("extend", "update") else (None,), call.args[-1])
                for keyword in call.keywords if word == "update" else ():
                    self._add(call.func.value, (keyword.arg,), keyword.value)
        for item in file.nodes(ast.Subscript):
            if isinstance(item.ctx, ast.Store):
                self._add(item.value, _keys(item.slice) or (), item)
        for function in file.nodes(ast.FunctionDef):
            self._functions[function.name].append(function)
        exits: list[ast.Return | ast.Yield] = [*file.nodes(ast.Return), *file.nodes(ast.Yield)]
        for way_out in exits:
            self._exits[file.scope_of(way_out)].append(way_out)
        nodes: list[ast.Name | ast.Attribute] = [*file.nodes(ast.Name), *file.nodes(ast.Attribute)]
        for node in nodes:
            parent = file.parents[node]
            if isinstance(node.ctx, ast.Store):
                if isinstance(node, ast.Attribute) or isinstance(file.scope_of(node), ast.ClassDef):
                    self._attributes[last_word(node)].append(node)
                elif file.scope_of(node) is file.tree:
                    self._globals[node.id].append(node)
            elif getattr(parent, "func", None) is not node and not isinstance(parent, ast.Attribute):
                stores = file.stores(node.id, node) if isinstance(node, ast.Name) else ()
                if last_word(parent) != "super" and not any(isinstance(s, ast.Name | ast.arg) for s in stores):
                    self._passed_on.add(last_word(node))

    def _add(self, container: ast.expr, keys: Keys, value: ast.AST) -> None:
        while isinstance(container, ast.Subscript):
            keys = (*(_keys(container.slice) or ()), *keys)
            container = container.value
        self._additions[last_word(container)].append((container, keys, value))

    def _index_fields(self, word: str, call: ast.Call) -> None:
        if word.startswith("DEFINE_") and call.args:
            self._fields[literal(call.args[0])].append(_OPTION_TYPES.get(word, TEXT))
        elif word in ("add_argument", "add_option") and call.args:
            given, longest = Arguments(call), max((str(literal(name)) for name in call.args), key=len)
            name = literal(given.get("dest"), None) or longest.lstrip("-").replace("-", "_")
            values = [_OPTION_TYPES.get(last_word(given.get("type")), TEXT), given.get("default")]
            self._fields[name] += filter(None, values)
        elif word == "namedtuple" and len(call.args) > 1:
            for name in re.findall(r"\w+", ast.unparse(call.args[1])):
                self._fields[name].append(UNKNOWN)
        elif word == "HParams":
            for keyword in call.keywords:
                self._fields[keyword.arg].append(keyword.value)

    def _earlier(self, node: ast.AST, keys: Keys) -> list[Part] | None:
        """One step back. None for a source. An augmented assignment is one, like any other operation."""
        key, rest = keys[0] if keys else None, keys[1:]
        match node:
            case ast.Attribute(_, "shape"):
                return None
            case ast.Name() | ast.Attribute() if not self.library_name(node):
                return self._named(node, keys)
            case ast.Subscript(_, _, ast.Store()):
                return self._stored(node, keys)
            case ast.Subscript(whole, index):
                picked = _keys(index)
                return [(UNKNOWN, ())] if picked is None else [(whole, (*picked, *keys))]
            case ast.IfExp(_, one, other):
                return [(one, keys), (other, keys)]
            case ast.BoolOp(_, values):
                return [(value, keys) for value in values]
            case ast.Tuple(items) | ast.List(items) if keys:
                if isinstance(key, int) and -len(items) <= key < len(items) and not _has_star(items):
                    items = [items[key]]
                return [
                    (item.value, (None, *rest)) if isinstance(item, ast.Starred) else (item, rest) for item in items
                ]
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item) if keys:
                return [(item, rest)]
            case ast.Dict(names, values) if keys:
                pairs = zip(names, values, strict=True)
                return [(value, rest if name else keys) for name, value in pairs if _meet(key, _key(name))]
            case ast.Call():
                return self._returned(node, keys)
        return None

    def _named(self, node: ast.Name | ast.Attribute, keys: Keys) -> list[Part] | None:
        file, name = self._file_of[node], last_word(node)
        own = file.stores(name, node) if isinstance(node, ast.Name) else []
        is_of_a_module = isinstance(node, ast.Name) or node in file.references or last_word(node.value) in self._modules
        attributes = self._attributes.get(name, ()) if isinstance(node, ast.Attribute) else ()
        stores = own or [*attributes, *(self._globals.get(name, ()) if is_of_a_module else ())]
        if len(stores) > _WIDEST:
            return [(UNKNOWN, ())]
        found = [part for store in self._reaching(node, stores) for part in self._stored(store, keys)]
        if isinstance(node, ast.Attribute):
            found += [(value, keys) for value in self._fields.get(name, ())]
            properties = (function for function in self._functions.get(name, ()) if function.decorator_list)
            found += [part for function in properties for part in self._results(function, keys)]
        if not found:
            return None
        for container, place, value in self._additions.get(name, ()) if keys else ():
            is_local = own and self._file_of[container] is file and isinstance(container, ast.Name)
            is_same = file.stores(name, container) == own if is_local else not own
            if is_same and len(place) <= len(keys) and all(map(_meet, place, keys)):
                found.append((value, keys[len(place) :]))
        return found

    def _reaching(self, use: ast.expr, stores: list[ast.AST]) -> list[ast.AST]:
        """Without those that a later statement of the same block is sure to overwrite before the use."""
        if not 2 <= len(stores) <= _MOST_COMPARED:
            return stores
        file = self._file_of[use]
        around = {use, *file.ancestors(use)}
        assignments: dict[tuple[ast.AST, str], list[ast.Assign]] = defaultdict(list)
        for store in stores:
            statement = self._file_of[store].statement_of(store)
            if isinstance(statement, ast.Assign) and statement not in around:
                assignments[self._block(statement), _spelling(store)].append(statement)

        def is_lost(store: ast.AST) -> bool:
            home = self._file_of[store]
            statement = home.statement_of(store)
            is_near = home is file and home.scope_of(statement) is file.scope_of(file.statement_of(use))
            last = use.lineno if is_near else sys.maxsize
            outer = [each for each in (statement, *home.ancestors(statement)) if isinstance(each, ast.stmt)]
            blocks = [self._block(each) for each in outer]
            if isinstance(store, ast.arg) and isinstance(statement, ast.FunctionDef):
                blocks = [statement.body[0]]
            later = (other for block in blocks for other in assignments.get((block, _spelling(store)), ()))
            if any(statement.lineno < other.lineno < last for other in later):
                return True
            # One below the use gets there only round a loop, and not past an assignment in the use's own block.
            if is_near and isinstance(store, ast.Name) and statement.lineno >= use.lineno:
                nearby = [each for each in around if isinstance(each, ast.stmt)]
                earlier = (other for each in nearby for other in assignments.get((self._block(each), store.id), ()))
                loops = [each for each in outer if isinstance(each, ast.For | ast.While) and each in around]
                is_shadowed = any(loop.lineno < other.lineno < use.lineno for other in earlier for loop in loops[-1:])
                return isinstance(statement, ast.Assign) and statement not in around and (not loops or is_shadowed)
            return False

        return [store for store in stores if not is_lost(store)] or stores

    def _first_of_block(self, statement: ast.stmt) -> ast.AST:
        """The first statement of the list that holds it. A `with` does not count as a block."""
        parent = self._file_of[statement].parents[statement]
        if isinstance(parent, ast.With):
            return self._block(parent)
        blocks: list[list[ast.stmt]] = [getattr(parent, field, []) for field in ("body", "orelse", "finalbody")]
        return next((block[0] for block in blocks if statement in block), statement)

    def _stored(self, store: ast.AST, keys: Keys) -> list[Part]:
        match store, self._file_of[store].parents[store]:
            case ast.alias(name), ast.ImportFrom():
                found = [part for other in self._globals.get(name, ()) for part in self._stored(other, keys)]
                return found or [(UNKNOWN, ())]
            case ast.arg(), ast.arguments() as signature if store in signature.args:
                return [(value, keys) for value in self._given(signature.args.index(store), signature)]
            case _, ast.Assign(_, value) | ast.withitem(value):
                return [(value, keys)]
            case _, ast.AugAssign() as statement:
                return [(statement, keys)]
            case _, ast.For(_, items) | ast.comprehension(_, items):
                return [(items, (None, *keys))]
            case _, ast.Tuple(targets) | ast.List(targets) as whole:
                place = next(place for place, target in enumerate(targets) if target is store)
                return self._stored(whole, (None if _has_star(targets) else place, *keys))
            case _, ast.Delete():
                return []
        return [(UNKNOWN, ())]

    def _given(self, place: int, signature: ast.arguments) -> list[ast.AST]:
        """What every call passes for a parameter."""
        parents = self._file_of[signature].parents
        function = parents[signature]
        owner = parents[function]
        if not isinstance(function, ast.FunctionDef):
            return [UNKNOWN]
        is_method = isinstance(owner, ast.ClassDef) and "staticmethod" not in map(last_word, function.decorator_list)
        name = owner.name if isinstance(owner, ast.ClassDef) and function.name == "__init__" else function.name
        is_passed_on = name in self._passed_on and name not in self._attributes
        if is_passed_on or (is_method and not place) or name.startswith("__"):
            return [UNKNOWN]
        names = [parameter.arg for parameter in signature.args]
        default = dict(zip(reversed(names), reversed(signature.defaults), strict=False)).get(names[place])
        found: list[ast.AST] = []
        inherited = self._calls.get("__init__", ()) if function.name == "__init__" else ()
        for call in (*self._calls.get(name, ()), *(call for call in inherited if self._extends(call, name))):
            has_self = is_method and bool(call.args) and last_word(call.args[0]) == "self"
            given = Arguments(call, names[1:] if is_method and not has_self else names)
            if not self.library_name(call):
                found += filter(None, [given.get(names[place]) or (default if given.complete else UNKNOWN)])
        return found or [UNCALLED]

    def _extends(self, node: ast.AST, base: str) -> bool:
        classes = (outer for outer in self._file_of[node].ancestors(node) if isinstance(outer, ast.ClassDef))
        return any(base in map(last_word, outer.bases) for outer in classes)

    def _results(self, function: ast.FunctionDef, keys: Keys) -> list[Part]:
        exits = self._exits.get(function, ())
        return [(way.value, keys[isinstance(way, ast.Yield) :]) for way in exits if way.value]

    def _returned(self, call: ast.Call, keys: Keys) -> list[Part] | None:
        word = last_word(call)
        functions = () if self.library_name(call) else self._functions.get(word, ())
        own = [part for function in functions for part in self._results(function, keys)]
        usual = list(self._passed_through(word, call, keys)) if not own or isinstance(call.func, ast.Attribute) else []
        is_wrapped = word in self._wrappers and getattr(self._file_of[call].scope_of(call), "name", "") == word
        return usual + own if usual or (own and not is_wrapped) else None

    def _passed_through(self, word: str, call: ast.Call, keys: Keys) -> Iterator[Part]:
        """For Python's own functions on containers, and for fetches."""
        receiver = None if self.library_name(call) else getattr(call.func, "value", None)
        first, field, rest = next(iter(call.args), None), next(iter(keys[1:]), None), keys[2:]
        if word == "run" and receiver and (fetches := Arguments(call, ("fetches",)).get("fetches")):
            yield fetches, keys
        elif receiver and word in ("copy", "eval", "numpy", "values"):
            yield receiver, (None, *keys[1:]) if word == "values" else keys
        elif receiver and word in ("get", "pop", "popleft"):
            yield receiver, (_key(first), *keys)
            yield from ((default, keys) for default in call.args[1:])
        elif receiver and word == "items" and field == 1:
            yield receiver, (None, *rest)
        elif receiver or not keys and word != "next":
            return
        elif word in ("range", "xrange", "trange") or (word == "enumerate" and field == 0):
            yield INTEGER, ()
        elif word in ("dict", "OrderedDict"):
            yield from ((given, keys) for given in call.args)
            yield from ((k.value, keys[bool(k.arg) :]) for k in call.keywords if _meet(keys[0], k.arg))
        elif isinstance(first, ast.Starred):
            yield from [(first.value, (None, keys[0], *rest))] if word == "zip" and keys[1:] else ()
        elif word == "zip" and isinstance(field, int) and field < len(call.args):
            yield call.args[field], (None, *rest)
        elif first and word == "enumerate" and field == 1:
            yield first, (None, *rest)
        elif first and word in (*_SAME_ITEMS, "next") and package_of(self.library_name(call)) != "numpy":
            yield first, (None, *keys[word != "next" :])


def _spelling(store: ast.AST) -> str:
    return f"{last_word(getattr(store, 'value', None))}.{store.attr}" if hasattr(store, "attr") else _bound_name(store)


def _bound_name(store: ast.AST) -> str:
    return store.arg if isinstance(store, ast.arg) else last_word(store)


def _has_star(items: list[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


def _key(node: ast.expr | None) -> int | str | None:
    return key if isinstance(key := literal(node), int | str) else None


def _keys(index: ast.expr) -> Keys | None:
    """None if the index may add an axis."""
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    if any(literal(part, 0) in (None, ...) or last_word(part) == "newaxis" for part in parts):
        return None
    keys = [_key(part) if part is index else None for part in parts if not isinstance(part, ast.Slice)]
    return tuple(keys)


def _meet(one: int | str | None, other: int | str | None) -> bool:
    """Whether two keys may pick the same item."""
    return one == other or not (isinstance(one, str) and isinstance(other, str))
