"""Lists, tuples and dictionaries of abstract values."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain import actions, sizes
from tfmigrate.analysis.tensorflow.domain.heap import join_contents
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Const,
    Container,
    Entries,
    Host,
    Instance,
    Items,
    Kind,
    Node,
    Value,
    flatten,
    known,
    nodes_in,
    options,
)

_LONGEST_KEPT = 48


def sequence(m: Machine, key: object, items: Iterable[Value], rest: Value | None = None) -> Container:
    return m.container(bounded(Items(tuple(items), rest)), key)


def lazy(value: Value) -> Value:
    if isinstance(value, Container):
        value.is_iterator = True
    return value


def bounded(items: Items) -> Items:
    return Items((), element(items)) if len(items.known) > _LONGEST_KEPT else items


def element(items: Items) -> Value:
    return join([*items.known, items.rest])


def part_of(m: Machine, node: Node, expr: ast.AST, part: object = None) -> Node:
    """A slice of a tensor, or a member of a structure of them."""
    if node.op == "part" and node.expr is expr and node.visit is m.visit and not node.nested:
        return node  # a loop that goes on with the rest, as in `flat = flat[size:]`
    piece = m.node(Kind.TENSOR, "part", expr, [node], (node, part))
    piece.nested = node.nested and not node.facts.flat
    return piece


def as_own_list(m: Machine, value: Value, name: ast.expr) -> Container | None:
    """Gives a name a list in place of the one that an op returned, so that it can be changed."""
    if not isinstance(value, Node) or not value.facts.flat or not isinstance(name, ast.Name):
        return None
    listed = sequence(m, (name, "own"), (), part_of(m, value, name))
    m.assign(name, listed)
    return listed


def items_of(m: Machine, value: Value, expr: ast.AST) -> Items:
    """What iterating over the value gives."""
    merged: Items | None = None
    for option in options(value):
        if option == NONE:
            continue
        m.consume(option, expr)
        if isinstance(option, Container):
            content = option.content
            items = content if isinstance(content, Items) else _keys(content)
        elif isinstance(option, Node):
            items = Items((), part_of(m, option, expr))
        elif isinstance(option, Instance) and option.cls:
            result = m.call(m.attribute(option, "__iter__", expr), Arguments(), expr)
            if option in options(result):
                m.impure(expr, "__next__")
            items = (
                Items((), m.unknown(expr, "an item of an iterator"))
                if option in options(result)
                else items_of(m, result, expr)
            )
        else:
            items = sizes.items(option if isinstance(option, Host) else HOST)
        merged = join_contents(merged, items) if merged else items
    return merged or Items((), HOST)


def _keys(entries: Entries) -> Items:
    return _column(entries, [key for key, _ in entries.known], entries.rest and entries.rest[0])


def _column(entries: Entries, column: list[Value], rest: Value | None) -> Items:
    return Items((), join([*column, rest])) if entries.maybe else Items(tuple(column), rest)


def concatenated(a: Items, b: Items) -> Items:
    if a.rest is None:
        return bounded(Items(a.known + b.known, b.rest))
    return Items(a.known, join([a.rest, *b.known, b.rest]))


def lookup(entries: Entries, key: Value) -> Value | None:
    table = dict(entries.known)
    other = entries.rest and entries.rest[1]
    if isinstance(other, Host) and isinstance(table.get(key), Instance):
        other = Host(other.roots | {"other entry"})
    if isinstance(key, Const | Node):
        return join([table.get(key), other]) if key in table or other else None
    return join([*table.values(), other])


def with_entry(entries: Entries, key: Value, value: Value) -> Entries:
    keys = options(key)
    if all(isinstance(option, Const | Node) for option in keys):
        table = dict(entries.known)
        if len(keys) == 1:
            return Entries(tuple({**table, key: value}.items()), entries.maybe - {key}, entries.rest)
        added = {option: join([table.get(option), value]) for option in keys}
        return Entries(tuple({**table, **added}.items()), entries.maybe | (added.keys() - table.keys()), entries.rest)
    old_key, old_value = entries.rest or (None, None)
    return Entries(entries.known, entries.maybe, (join([old_key, key]), join([old_value, value])))


def updated(m: Machine, entries: Entries, source: Value, expr: ast.AST) -> Entries:
    """As `dict.update`."""
    results = []
    for option in options(source):
        result = entries
        content = option.content if isinstance(option, Container) else None
        if isinstance(content, Entries):
            for key, value in content.known:
                added = with_entry(result, key, value)
                result = join_contents(result, added) if key in content.maybe else added
            result = with_entry(result, *content.rest) if content.rest else result
        elif option != NONE:
            pairs = items_of(m, option, expr)
            for pair in filter(None, (*pairs.known, pairs.rest)):
                key, value = unpacked(m, pair, 2, expr)
                if nodes_in(key) and not isinstance(expr, ast.DictComp):
                    m.event(actions.KEY, expr, nodes_in(key), detail=True)
                result = with_entry(result, key, value)
        results.append(result)
    for result in results[1:]:
        results[0] = join_contents(results[0], result)
    return results[0]


def unpacked(m: Machine, value: Value, count: int, expr: ast.AST) -> list[Value]:
    columns: list[list[Value]] = [[] for _ in range(count)]
    for option in options(value):
        items = Items() if isinstance(option, Node) or option == NONE else items_of(m, option, expr)
        for index, column in enumerate(columns):
            if isinstance(option, Node):
                column.append(part_of(m, option, expr, index))
            elif index < len(items.known):
                column.append(items.known[index])
            elif items.rest:
                column.append(items.rest)
            elif items.known and isinstance(items.known[-1], Node):
                column.append(items.known[-1])  # it raises, as in a branch for another version, so any value will do
    return [join(column) for column in columns]


def get_item(m: Machine, container: Container, index: Value | slice, expr: ast.AST) -> Value:
    content = container.content
    if isinstance(content, Entries):
        return (None if isinstance(index, slice) else lookup(content, index)) or HOST
    if isinstance(index, slice):
        if content.rest is None and HOST not in (index.start, index.stop, index.step):
            return sequence(m, (expr, container), content.known[index])
        return sequence(m, (expr, container), (), element(content))
    position = known(index)
    if isinstance(position, int) and -len(content.known) * (content.rest is None) <= position < len(content.known):
        return content.known[position]
    return element(content)


def set_item(m: Machine, container: Container, index: Value, value: Value, expr: ast.AST) -> None:
    content, position = container.content, known(index)
    if isinstance(content, Entries):
        content = with_entry(content, index, value)
    elif isinstance(position, int) and 0 <= position < len(content.known):
        content = Items((*content.known[:position], value, *content.known[position + 1 :]), content.rest)
    else:
        content = Items((), join([element(content), value]))
    m.write(container.cell, content, expr, adding=True)


def call_method(m: Machine, container: Container, name: str, args: Arguments, expr: ast.AST) -> Value:
    content = container.content
    if name == "copy":
        return m.container(content, (expr, container))
    if isinstance(content, Entries):
        return _dict_method(m, container, content, name, args, expr)
    last = args.positional[-1] if args.positional else HOST
    result: Value = NONE
    if name in ("index", "count", "remove") and nodes_in(last):
        m.event(actions.EQUALITY, expr, nodes_in(last, container))
        if name != "remove":
            return HOST
    if name in ("append", "add"):
        content = concatenated(content, Items((last,)))
    elif name in ("extend", "update"):
        content = concatenated(content, items_of(m, last, expr))
    elif name in ("insert", "appendleft"):
        content = Items((), join([element(content), last]))
    elif name in ("pop", "remove", "sort", "reverse", "clear", "popleft", "discard"):
        result = element(content)
        content = Items((), result)
    else:
        if any(isinstance(part, Node) for value in args.all() for part in flatten(value)):
            m.escape(args.all(), f"`{name}`", expr)
        return container if name == "_replace" else HOST
    m.write(container.cell, content, expr, adding=True)
    return result


def _dict_method(m: Machine, owner: Container, entries: Entries, name: str, args: Arguments, expr: ast.AST) -> Value:
    key, default = args.get(0, "key") or HOST, args.get(1, "default") or NONE
    if name == "keys":
        return m.container(_keys(entries), (expr, owner))
    if name == "values":
        values = _column(entries, [value for _, value in entries.known], entries.rest and entries.rest[1])
        return m.container(values, (expr, owner))
    if name == "items":
        pairs: list[Value] = [sequence(m, (expr, owner, pair[0]), pair) for pair in entries.known]
        rest = sequence(m, (expr, owner, None), entries.rest) if entries.rest else None
        return m.container(_column(entries, pairs, rest), (expr, owner))
    found = lookup(entries, key)
    present = key in dict(entries.known) and key not in entries.maybe
    result = found if found and present else join([found, default])
    if name == "update":
        entries = updated(m, entries, args.positional[0], expr) if args.positional else entries
        for keyword, value in args.keywords.items():
            entries = with_entry(entries, Const(keyword, str), value)
    elif name == "setdefault":
        entries = with_entry(entries, key, result)
    elif name == "get":
        return result
    else:
        gone = [key] if name == "pop" and isinstance(key, Const | Node) else [key for key, _ in entries.known]
        entries = Entries(entries.known, entries.maybe | set(gone), entries.rest)
    m.write(owner.cell, entries, expr, adding=True)
    return result
