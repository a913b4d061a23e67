"""Names for generated code that clash with nothing of the author's, and are never merely numbered if a word will do."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterable
from itertools import count

from tfmigrate.core.walking import CHILD_FIELDS, walk

_WORD_FIELDS = {
    kind: ["arg"] if kind is ast.arg else [field for field in kind._fields if field in ("id", "attr", "name", "asname")]
    for kind in CHILD_FIELDS
}


def identifier(text: str) -> str:
    if text.isidentifier() and not keyword.iskeyword(text) and not text.startswith("_"):
        return text
    name = re.sub(r"\W+", "_", text, flags=re.ASCII).strip("_") or "value"
    return f"_{name}" if name[0].isdigit() else f"{name}_" if keyword.iskeyword(name) else name


def label(expr: ast.AST | None) -> str:
    """The word that the author uses for an expression, or ""."""
    match expr:
        case ast.Name():
            return expr.id
        case ast.Attribute():
            return expr.attr
        case ast.Subscript(slice=ast.Constant(value=str() as key)):
            return identifier(key)
        case ast.Subscript() | ast.Starred():
            return label(expr.value)
        case ast.Call():
            return label(expr.func)
        case ast.Assign():
            return label(expr.targets[0])
        case ast.AugAssign() | ast.AnnAssign():
            return label(expr.target)
        case ast.Tuple() | ast.List():
            return next((word for word in map(label, expr.elts) if word.strip("_")), "")
    return ""


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_")) or "Layer"


def first_free(wishes: Iterable[str], taken: Iterable[str] | set[str]) -> str:
    """The first wish that is free, or the first wish with a number."""
    used = taken if isinstance(taken, set) else set(taken)
    listed = [wish for wish in wishes if wish]
    numbered = (f"{listed[0]}_{number}" for number in count(2))
    free = (name for names in (listed, numbered) for name in names if name not in used and not keyword.iskeyword(name))
    return next(free)


def words(trees: Iterable[ast.AST], without: ast.AST | None = None) -> set[str]:
    """Every name, attribute and parameter in the code, and the builtins."""
    nodes = [node for tree in trees for node in walk(tree)]
    if without and without in nodes:
        nodes = [*{*nodes} - {*walk(without)}, without]
    found = (getattr(node, field, None) for node in nodes for field in _WORD_FIELDS[type(node)])
    return {*dir(builtins), *(word for word in found if isinstance(word, str))}
