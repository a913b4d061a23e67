"""Gives a name to a tensor that is made in the middle of a statement which cannot move."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, Visit
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.outcome import SignatureChange
from tfmigrate.transforms.api import comments_in
from tfmigrate.transforms.editing.fresh_names import identifier, label
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.slicing.units import Units

_STRAIGHT = (ast.Tuple, ast.List, ast.Dict, ast.Call, ast.keyword, ast.BinOp, ast.Attribute, ast.Subscript, ast.UnaryOp)

# Code in place of the text from one node to another. A lone first node means before it, a lone second one after it.
Change = tuple[Any, Any, str]


class SourceRewritten(Exception):
    """Planning has to start again, on these texts. Their lines keep their numbers."""

    def __init__(self, texts: dict[str, str], signature_changes: Sequence[SignatureChange] = ()) -> None:
        self.texts, self.signature_changes = texts, signature_changes


def hoist_unnamed(units: Units, files: Files) -> None:
    wanted: dict[ast.expr, File] = {}
    for unit in units.by_statement.values():
        statement, file = unit.statement, files[unit.path]
        if not unit.moved and isinstance(statement, ast.Return | ast.Assign | ast.Expr) and statement.value:
            for visit in unit.visits:
                wanted.update(dict.fromkeys(_unnamed(units, visit, statement.value, file), file))
    hoist(wanted)


def _unnamed(units: Units, visit: Visit, expr: ast.AST, file: File) -> Iterator[ast.expr]:
    facts, inside = units.facts, set(ast.walk(expr))
    if any(run.call is expr for run in visit.runs.values()) or visit.statement in units.fetch_lists:
        return
    frames = [frame for frame in visit.callees if frame.call in inside]
    direct = (top for frame in frames if frame.scope not in units.homes for top in frame.body)
    made: list[Node] = [
        *(n for n in visit.made if n.expr in inside),
        *(n for top in direct for n in below(top, "made")),
    ]
    inputs = [node for node in made if node.kind is Kind.INPUT]
    homes = [frame.call for frame in frames if frame.scope in units.homes]
    if not any(node in facts.deferred for node in made):
        return
    fixed = [*(node.expr for node in inputs), *homes, *(run.call for run in visit.runs.values() if run.call in inside)]
    value = visit.values.get(expr)
    if not fixed and isinstance(expr, ast.expr) and value and not isinstance(expr, ast.Tuple | ast.List | ast.Dict):
        whole = isinstance(visit.statement, ast.Assign | ast.Expr) and visit.statement.value is expr
        if units.is_lost(value) and not whole and getattr(value, "made_by", None) is not visit:
            yield expr
            return
    if expr in (node.expr for node in made if node in facts.deferred):
        # The op can move once what holds it here stands on its own line.
        yield from (call for call in fixed if isinstance(call, ast.Call) and call is not expr)
        return
    for child in ast.iter_child_nodes(expr) if isinstance(expr, _STRAIGHT) else ():
        yield from _unnamed(units, visit, child, file)


def hoist(wanted: dict[ast.expr, File]) -> None:
    """Puts `name = expression;` in front of each one's statement."""
    texts = {}
    for file in dict.fromkeys(wanted.values()):
        own = [expr for expr, holder in wanted.items() if holder is file and _can_hoist(file, expr, wanted)]
        if own:
            texts[file.path] = _with_names(file, own)
    if texts:
        raise SourceRewritten(texts)


def _can_hoist(file: File, expr: ast.expr, others: dict[ast.expr, File]) -> bool:
    statement = file.statement_of(expr)
    between = list(file.ancestors(expr))[1 : list(file.ancestors(expr)).index(statement)]
    simple = isinstance(statement, ast.Return | ast.Assign | ast.Expr)
    return simple and all(isinstance(outer, _STRAIGHT) and outer not in others for outer in between)


def _with_names(file: File, exprs: list[ast.expr]) -> str:
    changes: list[Change] = []
    for expr in sorted(exprs, key=lambda expr: (expr.lineno, expr.col_offset)):
        statement, word = file.statement_of(expr), _word(file, expr)
        name = word if file.is_free_at(statement, word) else file.fresh(f"{word}_tensor", f"{word}_value")
        file.hoisted_names.add((file.function_of(statement), name))
        code = ast.get_source_segment(file.text, expr) or ""
        code = code if isinstance(expr, ast.Call) or "\n" not in code else f"({code})"
        changes += [(statement, None, f"{name} = {code}; "), (expr, expr, name)]
    return spliced(file.text, changes)


def spliced(text: str, changes: Sequence[Change]) -> str:
    data = text.encode()
    starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    spans = []
    for first, last, code in changes:
        begin = starts[first.lineno - 1] + first.col_offset if first else None
        end = starts[last.end_lineno - 1] + last.end_col_offset if last else begin
        spans.append((end if begin is None else begin, end, code))
    for begin, end, code in reversed(sorted(spans, key=lambda span: span[:2])):  # noqa: C413 - equal spans keep their order
        data = data[:begin] + _with_comments(code, data[begin:end].decode()).encode() + data[end:]
    return data.decode()


def source(file: File, node: ast.AST | None) -> str:
    return (node and ast.get_source_segment(file.text, node)) or "None"


def _with_comments(code: str, old: str) -> str:
    """The comments of the old text go to the line breaks that pad the new."""
    padding = re.search(r"\n+(?=\)?\Z)", code) if "#" in old else None
    if not padding:
        return code
    lost = Counter(comments_in(f"({old}\n)")) - Counter(comments_in(f"({code}\n)"))
    kept = "".join(f"  {comment}\n" for comment in lost.elements())
    return code[: padding.start()] + kept + padding[0][lost.total() :] + code[padding.end() :]


def in_place_of(first: ast.AST, last: ast.AST, code: str) -> Change:
    """Line breaks that the new code lacks go before its last bracket."""
    missing = "\n" * (last.end_lineno - first.lineno - code.count("\n"))  # type: ignore[attr-defined]
    code = f"({code})" if missing and not code.endswith(")") else code
    return first, last, code[:-1] + missing + code[-1]


def on_the_same_lines(statement: ast.stmt, code: str) -> Change:
    return statement, statement, code + "\n" * ((statement.end_lineno or 0) - statement.lineno - code.count("\n"))


def start_again(changes: dict[File, dict[ast.AST, Change]]) -> None:
    if changes:
        raise SourceRewritten({file.path: spliced(file.text, list(found.values())) for file, found in changes.items()})


def _word(file: File, expr: ast.expr) -> str:
    parent = file.parents[expr]
    if isinstance(parent, ast.keyword) and parent.arg:
        return parent.arg
    key = parent.keys[parent.values.index(expr)] if isinstance(parent, ast.Dict) and expr in parent.values else None
    named = (keyword.value for keyword in getattr(expr, "keywords", ()) if keyword.arg == "name")
    for given in (key, *named):
        if isinstance(given, ast.Constant) and isinstance(given.value, str):
            return identifier(given.value)
    word = label(expr).strip("_").removeprefix("build_").removeprefix("get_")
    return "inputs" if "placeholder" in word else identifier(word or "outputs")
