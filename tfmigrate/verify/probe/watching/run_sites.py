"""Lists the statements of the old program that run a graph, so that a verdict can say how many it compared."""

from __future__ import annotations

import ast
import sys
import tokenize
from typing import Any, Iterator

from ..records.places import Places


def loaded_files(places: Places) -> list[str]:
    files = {vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")}
    return sorted(file for file in files if isinstance(file, str) and places.path_of(file))


def in_loaded_files(places: Places) -> list[Any]:
    """Each as a place. Those that only initialize are left out."""
    return [place for file in loaded_files(places) for line in _lines(file) for place in places.stack([(file, line)])]


def _lines(file: str) -> Iterator[int]:
    try:
        with tokenize.open(file) as source:
            tree = ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and _runs_a_graph(node, node.func):
            yield node.lineno


def _runs_a_graph(call: ast.Call, method: ast.Attribute) -> bool:
    if method.attr not in ("run", "eval") or "initializ" in "".join(map(ast.dump, [method, *call.args[:1]])):
        return False
    keywords = {keyword.arg for keyword in call.keywords}
    if keywords & {"feed_dict", "session"} or "sess" in ast.dump(method.value).lower():
        return True
    return method.attr == "eval" and all(isinstance(argument, ast.Dict) for argument in call.args) and not keywords
