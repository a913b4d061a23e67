"""Spots Python 2 in a file that Python 3 can load: by a line that would raise there."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source, source_of
from tfmigrate.transforms.libraries.python2.after_python2 import pickles_text
from tfmigrate.transforms.libraries.python2.conversion import has_future, may_be_for_python3
from tfmigrate.transforms.libraries.python2.division import needs_integers
from tfmigrate.transforms.libraries.value_flow import last_word

_HINT = re.compile(
    r"pickle|has_key|(?<![\w.])(?:map|zip|filter|unicode|unichr)\(|(?:keys|values|items)\(\)[\[)]|[=+] *range\("
    r"|\) *\+ *\[|\bcmp *=|range\(.*/|\[.*/.*:|:.*/.*\]|= *len\(.*\) */ *\w|\w */ *\S*(?:batch|size)"
)
_GONE = ("unichr", "unicode")
# They make an array of one object from an iterator or a view.
_TAKE_A_LIST = ("array", "asarray", "argmax", "argsort", "choice", "concatenate", "mean", "median", "std")
_LAZY = ("filter", "map", "zip")
_CHANGE_A_LIST = ("append", "extend", "insert", "pop", "remove", "reverse", "sort")


def shows(text: str, tree: ast.Module) -> bool:
    if not _HINT.search(text) or may_be_for_python3(text, tree):
        return False
    source = source_of(tree)
    return (
        pickles_text(source)
        or (not has_future(text, "division") and needs_integers(source))
        or any(_needs_python2(source, call) for call in source.nodes(ast.Call))
    )


def _needs_python2(source: Source, call: ast.Call) -> bool:
    name, user = last_word(call), source.parents[call]
    if name in ("sort", "sorted") and any(keyword.arg == "cmp" for keyword in call.keywords):
        return True
    if isinstance(call.func, ast.Attribute):
        # A dictionary's views have no items by number. A sparse tensor's `values()` has.
        is_indexed = name in ("keys", "items") and isinstance(user, ast.Subscript)
        is_view = name in ("keys", "items", "values") and not call.args
        return name == "has_key" or is_view and (is_indexed or _becomes_an_array(source, call))
    if name in _GONE:
        return not source.stores(name, call)
    if name not in (*_LAZY, "range") or source.stores(name, call):
        return False
    uses: list[ast.expr] = [call]
    if isinstance(user, ast.Assign) and isinstance(target := user.targets[0], ast.Name):
        alike = (use for use in source.nodes(ast.Name) if use.id == target.id)
        uses += [use for use in alike if source.stores(use.id, use) == [target]]
    is_lazy = name in _LAZY
    return any(
        _needs_a_list(source.parents[use], use, is_lazy) or is_lazy and _becomes_an_array(source, use) for use in uses
    )


def _becomes_an_array(source: Source, value: ast.expr) -> bool:
    user = source.parents[value]
    return source.callee(user).startswith("numpy.") and last_word(user) in _TAKE_A_LIST


def _needs_a_list(user: ast.AST, use: ast.expr, is_lazy: bool) -> bool:
    match user:
        case ast.Subscript(whole, _, context):
            return whole is use and (is_lazy or not isinstance(context, ast.Load))
        case ast.Attribute(_, method):
            return method in _CHANGE_A_LIST
        case ast.BinOp(left, ast.Add(), right):
            return isinstance(other := right if left is use else left, ast.List) or last_word(other) == "range"
        case ast.Call(_, [only]) if only is use:
            return last_word(user) == "shuffle" or is_lazy and last_word(user) == "len"
    return False
