"""Calls that import a module by its name, and what a file shows about a name that it computes."""

import ast
import re
from collections.abc import Iterable
from os.path import commonprefix

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.python.scopes import Scopes, start_of
from tfmigrate.core.walking import statements_in, walk

_IMPORTING = ("import_module", "__import__")
_FIELD = re.compile(r"%[sd]|\{\d*\}")
# Stands for a part of a text that is not known.
_GAP = "*"


def calls_in(tree: ast.Module, imports: Iterable[ast.Import | ast.ImportFrom]) -> list[ast.Call]:
    nodes: list[ast.AST] = [s.value for s in statements_in(tree) if isinstance(s, ast.Assign)]
    if any(alias.name in ("importlib", "import_module") for statement in imports for alias in statement.names):
        nodes = walk(tree)
    return [n for n in nodes if isinstance(n, ast.Call) and n.args and (dotted(n.func) or "").endswith(_IMPORTING)]


def constant_name(call: ast.Call) -> object:
    return call.args[0].value if isinstance(call.args[0], ast.Constant) else None


def clues(tree: ast.Module, call: ast.AST) -> tuple[set[str], str]:
    """The members that are asked of the module, and how its name begins."""
    scopes = Scopes(tree)
    if not isinstance(call, ast.Call) or not call.args or call not in scopes.parents:
        return set(), ""
    members = (_member_asked(scopes.parents[use], use) for use in _uses(scopes, call))
    opening = _text(scopes, call.args[0], 3).partition(_GAP)[0]
    return {member for member in members if member and not member.startswith("__")}, opening


def _uses(scopes: Scopes, call: ast.Call) -> list[ast.AST]:
    """Where the result is read. One name may hold several modules in turn."""
    statement = scopes.parents[call]
    if not isinstance(statement, ast.Assign) or not (holder := dotted(statement.targets[0])):
        return [call]
    nodes: list[ast.AST] = [*scopes.nodes(ast.Name), *scopes.nodes(ast.Attribute)]
    mentions = sorted((node for node in nodes if dotted(node) == holder), key=start_of)
    reads = [node for node in mentions if isinstance(vars(node)["ctx"], ast.Load)]
    later = [node for node in mentions if start_of(node) > start_of(call)]
    end = next((place for place, node in enumerate(later) if node not in reads), len(later))
    return later[:end] if end and len(mentions) > len(reads) + 1 else reads


def _member_asked(user: ast.AST, module: ast.AST) -> str | None:
    match user:
        case ast.Attribute(_, name):
            return name
        case ast.Call(ast.Name("getattr"), [subject, ast.Constant(str(name))]) if subject is module:
            return name
    return None


def _text(scopes: Scopes, node: ast.AST, depth: int) -> str:
    """The text, up to its first gap at least."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(_text(scopes, part, depth) for part in parts)
        case ast.BinOp(left, ast.Add(), right):
            return _text(scopes, left, depth) + _text(scopes, right, depth)
        case ast.BinOp(ast.Constant(str(template)), ast.Mod(), given):
            return _filled(scopes, template, getattr(given, "elts", [given]), depth)
        case ast.Call(ast.Attribute(ast.Constant(str(template)), "format"), given):
            return _filled(scopes, template, given, depth)
        case ast.Name() if depth:
            texts = [_text(scopes, value, depth - 1) for value in scopes.values_of(node)]
            return texts[0] if len(set(texts)) == 1 else commonprefix(texts) + _GAP
    return _GAP


def _filled(scopes: Scopes, template: str, given: list[ast.expr], depth: int) -> str:
    texts = (_text(scopes, value, depth) for value in given)
    return _FIELD.sub(lambda _: next(texts, _GAP), template).replace("{", _GAP).replace("%", _GAP)
