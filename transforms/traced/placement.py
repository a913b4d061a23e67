"""Finds the earliest place at which a step can be made and still mean what its run meant."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tfmigrate.analysis.python.scopes import COMPREHENSIONS, start_of
from tfmigrate.core.walking import statements_in, walk
from tfmigrate.transforms.traced.index import Index

_LOOPS = (ast.For, ast.While)
_CHOICES = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.Lambda, ast.Match, *COMPREHENSIONS)
_REFLECTION = ("__dict__", "__getstate__", "__slots__", "__setattr__", "setattr")
_CHANGING = ("update", "pop", "insert", "append", "extend", "clear", "remove", "reverse", "sort", "setdefault")


@dataclass(frozen=True)
class Place:
    statement: ast.stmt
    is_after: bool = False
    # The class whose instances hold the step. If the statement is one of its methods, the step is a property.
    owner: ast.ClassDef | None = None
    in_loop: bool = False

    @property
    def is_property(self) -> bool:
        return self.owner is not None and isinstance(self.statement, ast.FunctionDef)


def paths_in(node: ast.expr) -> list[ast.expr] | None:
    """The names and members that an expression looks up. None if it computes anything."""
    match node:
        case ast.Constant() | ast.UnaryOp(operand=ast.Constant()):
            return []
        case ast.Name():
            return [node]
        case ast.Attribute(whole):
            return [node] if _is_path(whole) else None
        case ast.Subscript(whole, key):
            return [node, *found] if _is_path(whole) and (found := paths_in(key)) is not None else None
        case ast.List(parts) | ast.Tuple(parts):
            return _all_paths(parts)
        case ast.Dict(keys, values) if all(keys):
            return _all_paths([*filter(None, keys), *values])
    return None


def _is_path(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and paths_in(node) is not None


def _all_paths(parts: Sequence[ast.expr]) -> list[ast.expr] | None:
    found = [paths_in(part) for part in parts]
    return None if None in found else [path for paths in found for path in paths or ()]


def place_of(index: Index, call: ast.Call, parts: Sequence[ast.expr]) -> Place | None:
    """`parts` are the step's inputs, outputs and weights. None if it has to be made in the expression that runs it."""
    if (paths := _all_paths(parts)) is None:
        return None
    nodes = [node for path in paths for node in walk(path)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    in_loop = any(isinstance(outer, (*_LOOPS, *COMPREHENSIONS)) for outer in index.source(call).ancestors(call))
    owners = {index.owner_of(name) for name in names}
    if len(owners) == 1 and (owner := owners.pop()) and (place := _on_instance(index, call, owner, paths)):
        return place
    best = None
    for statement in _enclosing(index, call):
        if not _may_precede(index, statement, call, nodes):
            break
        leaves_loop = isinstance(statement, (*_LOOPS, ast.FunctionDef)) or best is None
        if leaves_loop and not _is_elif(index, statement):
            best = Place(statement, in_loop=in_loop)
    return best


def _enclosing(index: Index, call: ast.Call) -> Iterator[ast.stmt]:
    for outer in index.source(call).ancestors(call):
        if isinstance(outer, ast.ClassDef | ast.AsyncFunctionDef):
            return
        if isinstance(outer, ast.stmt):
            if isinstance(outer, ast.FunctionDef) and index.class_of(outer):
                return
            yield outer


def _is_elif(index: Index, statement: ast.stmt) -> bool:
    parent = index.parent(statement)
    return isinstance(parent, ast.If) and parent.orelse == [statement] and parent.col_offset == statement.col_offset


def _may_precede(index: Index, statement: ast.stmt, call: ast.Call, nodes: list[ast.AST]) -> bool:
    """Whether all that the step looks up is there before the statement, and is the same at the run."""
    source, inside = index.source(call), set(walk(statement))
    between = [outer for outer in source.ancestors(call) if outer in inside]
    # A step that is made just before its run finds all that the run would.
    is_adjacent = statement is source.statement_of(call) and not isinstance(statement, ast.While)
    is_adjacent &= not any(isinstance(outer, _CHOICES) for outer in between if outer is not statement)
    is_deferred = any(isinstance(outer, ast.FunctionDef | ast.Lambda | ast.GeneratorExp) for outer in between)
    is_optional = is_deferred or any(isinstance(outer, _CHOICES) for outer in between)
    for node in nodes:
        stores = source.stores(node.id, node) if isinstance(node, ast.Name) else []
        if not inside.isdisjoint(stores):
            return False
        if is_adjacent:
            continue
        if isinstance(node, ast.Name):
            is_followed = is_optional and isinstance(index.parent(node), ast.Attribute | ast.Subscript)
            if (
                not _is_settled(index, node, stores, statement, is_deferred)
                or is_followed
                and _may_be_none(index, node)
            ):
                return False
        is_member = isinstance(node, ast.Attribute | ast.Subscript)
        if is_member and (is_deferred or not _is_constant_member(index, node, statement, is_optional)):
            return False
    return True


def _is_settled(index: Index, name: ast.Name, stores: list[ast.AST], statement: ast.stmt, is_deferred: bool) -> bool:
    scope = index.function_of(statement)
    homes = {index.parent(index.parent(s)) if isinstance(s, ast.arg) else index.function_of(s) for s in stores}
    is_declared = any(name.id in node.names for node in index.source(name).nodes(ast.Nonlocal))
    if len(homes) != 1 or is_declared:
        return False
    if homes != {scope}:  # it belongs to an outer scope, which waits while this one runs
        is_rebound = not _may_run_during(index, statement).isdisjoint(homes) and _is_global(index, name.id)
        return all(_is_sure(index, store) for store in stores) and not is_deferred and not is_rebound
    if is_deferred and any(start_of(store) > start_of(statement) for store in stores):
        return False
    is_parameter = any(isinstance(store, ast.arg) for store in stores)
    return is_parameter or any(assigns(index, earlier, set(stores)) for earlier in dominators(index, statement))


def _is_global(index: Index, name: str) -> bool:
    return any(name in declaration.names for declaration in index.nodes(ast.Global))


def _may_run_during(index: Index, statement: ast.stmt) -> set[ast.FunctionDef]:
    if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Await) for node in walk(statement)):
        return {function for function in index.nodes(ast.FunctionDef) if function.name != "__init__"}
    return index.reached(statement) | {each for each in index.callbacks if each is not index.function_of(statement)}


def _is_in_init(index: Index, node: ast.AST) -> bool:
    return getattr(index.function_of(node), "name", "") == "__init__"


def _is_sure(index: Index, store: ast.AST) -> bool:
    """Whether it happens whenever its function, or its script, runs."""
    scope = index.function_of(store)
    for outer in index.source(store).ancestors(store):
        if outer is scope or isinstance(store, ast.arg):
            break
        if isinstance(outer, (ast.If, ast.Try, *_LOOPS)) and "__name__" not in ast.dump(getattr(outer, "test", store)):
            alike = {other for other in walk(outer) if type(other) is type(store) and _word(other) == _word(store)}
            if not assigns(index, outer, {o for o in alike if isinstance(getattr(o, "ctx", 0), ast.Store)}):
                return False
    return True


def _word(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _may_be_none(index: Index, name: ast.Name) -> bool:
    source = index.source(name)
    tests = (outer.test for outer in source.ancestors(name) if isinstance(outer, ast.If | ast.IfExp))
    is_tested = any(_word(node) == name.id and _is_whole(index, node) for test in tests for node in walk(test))
    defaults = [default for store in source.stores(name.id, name) for default in _default_of(index, store)]
    return is_tested or any(isinstance(value, ast.Constant) for value in (*source.values_of(name), *defaults))


def _is_whole(index: Index, node: ast.AST) -> bool:
    return not isinstance(index.parent(node), ast.Attribute | ast.Subscript)


def _default_of(index: Index, store: ast.AST) -> list[ast.expr]:
    signature = index.parent(store)
    if not isinstance(signature, ast.arguments):
        return []
    pairs = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
    return [default for parameter, default in pairs if parameter is store]


def _is_constant_member(index: Index, member: ast.AST, statement: ast.stmt, is_optional: bool) -> bool:
    assert isinstance(member, ast.Attribute | ast.Subscript)
    called, inside = _may_run_during(index, statement), set(walk(statement))

    def happens(node: ast.AST) -> bool:
        return node in inside or index.function_of(node) in called

    if isinstance(member, ast.Attribute):
        stores = index.attribute_stores(member.attr, member)
        # A constructor sets the attributes of a new object.
        changes = [store for store in stores if not (index.owner_of(store.value) and _is_in_init(index, store))]
        is_computed = any(target.decorator_list for target in index.targets(member))
        if is_computed or _is_global(index, member.attr) or any(map(happens, (*changes, *index.setters))):
            return False
        sure = {index.owner_of(store.value) for store in stores if _is_sure(index, store)}
        kinds = (index.owner_of(store.value) for store in stores)
        is_always_set = all(kind in sure or kind and not sure.isdisjoint(index.bases(kind)) for kind in kinds)
        is_always_set &= inside.isdisjoint(stores)
        return is_always_set and bool(stores or not is_optional or member.attr in ("op", "initializer"))
    whole = _word(member.value)
    methods = (node for name in _CHANGING for node in index.attributes.get(name, ()))
    for node in filter(happens, (*index.item_stores, *methods)):
        is_changed = isinstance(node, ast.Subscript)
        if _word(vars(node)["value"]) == whole:
            return False
        if is_changed and ast.dump(vars(node)["slice"]) == ast.dump(member.slice):
            return False
    keys = {getattr(key, "value", None) for literal in index.nodes(ast.Dict) for key in literal.keys}
    return not is_optional or isinstance(member.slice, ast.Constant) and member.slice.value in keys


def dominators(index: Index, statement: ast.stmt) -> Iterator[ast.stmt]:
    """The statements of the same function that have surely run before this one, the latest first."""
    chain = [statement, *index.source(statement).ancestors(statement)]
    for child, parent in pairwise(chain):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(parent, field, None), list) and child in block:
                yield from reversed(block[: block.index(child)])
        if isinstance(parent, ast.FunctionDef):
            return
        if isinstance(parent, ast.With | ast.For) and child in parent.body:
            targets = [parent.target] if isinstance(parent, ast.For) else [i.optional_vars for i in parent.items]
            yield ast.Assign([target for target in targets if target], ast.Constant(None))


def assigns(index: Index, statement: ast.stmt, stores: set[ast.AST]) -> bool:
    """Whether one of the stores has happened whenever the code after the statement runs."""

    def does(block: list[ast.stmt]) -> bool:
        return any(assigns(index, inner, stores) or isinstance(inner, ast.Raise) for inner in block)

    match statement:
        case ast.If(_, body, other):
            return does(body) and does(other)
        case ast.With(items, body):
            return does(body) or any(item.optional_vars in stores for item in items)
        case ast.Assign() | ast.Import() | ast.ImportFrom():
            return not stores.isdisjoint(walk(statement))
    return False


def _on_instance(index: Index, call: ast.Call, owner: ast.ClassDef, paths: list[ast.expr]) -> Place | None:
    """Beside the builder if one method sets all the attributes, and else as a property."""
    method = next(outer for outer in index.source(call).ancestors(call) if index.parent(outer) is owner)
    if not isinstance(method, ast.FunctionDef) or not all(
        isinstance(path, ast.Attribute | ast.Subscript) for path in paths
    ):
        return None
    family = index.family(owner)
    groups = []
    for path in paths:
        if isinstance(path, ast.Attribute) and index.owner_of(path.value) and not index.targets(path):
            stores = index.attribute_stores(path.attr, path)
            groups.append([store for store in stores if index.owner_of(store.value) in (None, *family)])
        else:
            groups.append([])
    builders = {index.function_of(store) for group in groups for store in group}
    if method in builders or method.name == "__init__":
        return None
    as_property = Place(method, owner=owner)
    words = {_word(node) or getattr(node, "name", "") for kind in family for node in walk(kind)}
    if not all(groups) or len(builders) != 1 or not words.isdisjoint(_REFLECTION):
        return as_property
    builder, stores = builders.pop(), [store for group in groups for store in group]
    if not all(index.owner_of(store.value) for store in stores) or not index.class_of(builder):
        return as_property
    last = max(stores, key=start_of)
    exits = [node for node in statements_in(builder) if isinstance(node, ast.Return)]
    chain = [outer for outer in index.source(last).ancestors(last) if isinstance(outer, ast.stmt)]
    own = next(group for group in groups if last in group)
    for statement in reversed(chain[: chain.index(builder)]):  # type: ignore[arg-type]
        done = [statement, *dominators(index, statement)]
        is_set = all(any(assigns(index, earlier, {*group}) for earlier in done) for group in groups)
        is_whole = index.parent(statement) is builder or set(walk(statement)).issuperset(own)
        is_reached = all(exit.lineno > (statement.end_lineno or 0) for exit in exits)
        complete = max(min(map(start_of, group)) for group in groups)
        is_reached &= not any(start_of(node) > complete and _passes_control(index, node) for node in walk(statement))
        if is_set and is_whole and is_reached and not _is_elif(index, statement):
            return Place(_last_before_work(index, statement), True, index.class_of(builder))
    return as_property


def _last_before_work(index: Index, statement: ast.stmt) -> ast.stmt:
    """Steps stand together, below the run of statements that only build."""
    block: list[ast.stmt] = getattr(index.parent(statement), "body", [])
    for later in block[block.index(statement) + 1 :] if statement in block else ():
        nodes = walk(later)
        calls_back = any(_passes_control(index, node) for node in nodes)
        if calls_back or any(isinstance(node, ast.Return | ast.Continue | ast.Break | ast.Yield) for node in nodes):
            break
        statement = later
    return statement


def _passes_control(index: Index, node: ast.AST) -> bool:
    """Whether code that may need the step gets hold of `self` here."""
    if not isinstance(node, ast.Name) or node.id not in ("self", "super"):
        return False
    parent = index.parent(node)
    return not isinstance(parent, ast.Attribute) or bool(index.targets(parent))
