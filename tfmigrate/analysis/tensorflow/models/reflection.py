"""Uses of `eval` and of an object's dictionary that stay within what the interpreter sees."""

import ast
from functools import cache

from tfmigrate.analysis.python.names import dotted, words_in
from tfmigrate.analysis.tensorflow.domain import containers
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Class,
    Const,
    Container,
    Entries,
    Function,
    Host,
    Instance,
    Value,
    flatten,
    known,
    nodes_in,
    options,
)

_OPENERS = ("open", "io.open", "codecs.open")
_CUTTING_METHODS = ("read", "readline", "readlines", "split", "splitlines", "strip", "lstrip", "rstrip", "decode")
_COMPUTED_ATTRIBUTES = frozenset({"setattr", "__setattr__", "__dict__", "exec"})


def only_parses(m: Machine, call: ast.AST) -> bool:
    """`eval` of a setting whose default is a literal, or of the words in a file."""
    if not isinstance(call, ast.Call) or call.keywords:
        return False
    text = call.args[-1] if call.args else call
    if [dotted(part) for part in (call.func, *call.args[:-1])] not in (["eval"], ["map", "eval"]):
        return False
    if not isinstance(value := m.visit.values.get(text), Host):
        return False
    if isinstance(text, ast.Attribute) and isinstance(m.visit.values.get(text.value), Host):
        trees = _trees(m)
        declared = [literal for tree in trees for name, literal in _settings(tree) if name == text.attr]
        return bool(declared) and all(declared) and not any(text.attr in _set_from_outside(tree) for tree in trees)
    # Each word of a line is a value. One word alone may as well be a name from a configuration file.
    calls = [root[1] for root in value.roots if isinstance(root, tuple)]
    return len(call.args) == 2 and any(map(_opens, calls)) and all(_opens(one) or _cuts(one) for one in calls)


def _opens(call: object) -> bool:
    return isinstance(call, ast.Call) and dotted(call.func) in _OPENERS


def _cuts(call: object) -> bool:
    return isinstance(call, ast.Call) and getattr(call.func, "attr", "") in _CUTTING_METHODS


def _trees(m: Machine) -> list[ast.Module]:
    return [m.modules.trees[path] for path in m.modules.closure(m.trace.entry)]


@cache
def _settings(tree: ast.Module) -> list[tuple[str, bool]]:
    """The command-line settings that a file declares, and whether the default of each spells a literal."""
    found = []
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        method, keywords = getattr(call.func, "attr", ""), {keyword.arg: keyword.value for keyword in call.keywords}
        if method == "add_argument":
            names, default = [keywords["dest"]] if "dest" in keywords else call.args, keywords.get("default")
        elif method == "DEFINE_string":
            names, default = call.args[:1], call.args[1] if len(call.args) > 1 else keywords.get("default")
        else:
            continue
        spelled = (str(name.value) for name in names if isinstance(name, ast.Constant))
        found += [(name.lstrip("-").replace("-", "_"), _spells_literal(default)) for name in spelled]
    return found


def _spells_literal(default: ast.expr | None) -> bool:
    if not isinstance(default, ast.Constant) or not isinstance(default.value, str):
        return False
    try:
        return ast.literal_eval(default.value) is not None  # `None` mostly stands in for a function
    except (SyntaxError, TypeError, ValueError):
        return False


@cache
def _stores(scope: ast.AST) -> list[ast.Attribute]:
    return [node for node in ast.walk(scope) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]


@cache
def _set_from_outside(tree: ast.Module) -> frozenset[str]:
    return frozenset(node.attr for node in _stores(tree) if dotted(node.value) != "self")


def never_has(m: Machine, value: Value, name: str) -> bool:
    """True for an object that no code could give this attribute, so that reading it raises."""
    if not isinstance(value, Instance) or not value.cls or value.cls.library_bases() or name.startswith("__"):
        return False
    lineage = value.cls.lineage()
    if value.cells.bound(name) or any(_may_provide(cls, name) for cls in lineage):
        return False
    return not any(name in _set_from_outside(tree) or _computes_attributes(tree) for tree in _trees(m))


@cache
def _computes_attributes(tree: ast.Module) -> bool:
    called = (dotted(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call))
    return bool(words_in(tree) & _COMPUTED_ATTRIBUTES) or "vars" in called


def _may_provide(cls: Class, name: str) -> bool:
    declared = any(cls.frame.cells.bound(one) for one in (name, "__getattr__", "__getattribute__"))
    return declared or any(node.attr == name for node in _stores(cls.node))


def updated_object(m: Machine, call: ast.Call) -> Value | None:
    """`vars(self).update(settings)`, which sets attributes and reads none."""
    match call:
        case ast.Call(
            ast.Attribute(
                ast.Attribute(ast.Name() as owner, "__dict__") | ast.Call(ast.Name("vars"), [ast.Name() as owner]),
                "update",
            ),
            [ast.Name() as source],
            [],
        ):
            instance, given = m.evaluate(owner), m.evaluate(source)
        case _:
            return None
    if not isinstance(instance, Instance) or not all(isinstance(one, Host | Container) for one in options(given)):
        return None
    if any(isinstance(option, Container) and not isinstance(option.content, Entries) for option in options(given)):
        return None
    entries = containers.updated(m, Entries(), given, call)
    if entries.rest and not all(isinstance(part, Const | Host | Container) for part in flatten(entries.rest[1])):
        return None
    if not all(isinstance(known(key), str) for key, _ in entries.known):
        return None
    holders = [*(cls.frame.cells for cls in reversed(instance.cls.lineage() if instance.cls else [])), instance.cells]
    held = {name: cell.state.content for cells in holders for name, cell in cells.items() if cell.state}
    new = {str(known(key)): (value, key in entries.maybe) for key, value in entries.known}
    if entries.rest:
        data = (name for name, value in held.items() if not isinstance(value, Function))
        new = {name: (join([new.get(name, (HOST,))[0], entries.rest[1]]), True) for name in (*data, *new)}
    if any(nodes_in(held[name]) for name in new if name in held):
        return None
    for name, (value, unsure) in new.items():
        old = instance.cells.bound(name) if unsure else None
        m.write(instance.cells[name], join([value, held.get(name)]) if unsure else value, call, adding=bool(old))
    if entries.rest:
        m.mutate(instance)
        m.impure(call, "reflection")
    return NONE
