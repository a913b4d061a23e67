"""Hands the editor only the code that the edits touch, since libcst parses ten times slower than `ast`.

For edits that read nothing outside the expression or statement that they are in.
"""

import ast
from collections import ChainMap, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, cast

from tfmigrate.core.walking import first_line
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.edits import NodeEdits, Replacement

_HOLDS_EXPRESSIONS = (ast.Tuple, ast.List, ast.Dict, ast.Yield)
_SIMPLE = (ast.Import, ast.ImportFrom, ast.Expr, ast.Assign)
# Takes the place of the code that libcst is spared.
_STAND_IN = "pass\n"

ByNode = Mapping[ast.AST, NodeEdits]


def edited(
    text: str,
    tree: ast.Module,
    parents: dict[ast.AST, ast.AST],
    edits: ByNode,
    comments: Mapping[ast.stmt, Sequence[str]],
) -> str:
    """Expressions go first. They leave the statements as they were, so the tree still fits the text afterwards."""
    if not edits and not comments:
        return text
    source = _Text(text)
    groups: dict[ast.expr, dict[ast.AST, NodeEdits]] = defaultdict(dict)
    for node in edits:
        if not isinstance(node, ast.stmt):
            groups[_root(node, parents, edits)][node] = edits[node]
    for root, group in groups.items():
        names = {node: _new_name(edits[node]) for node in group if not _in_f_string(node, parents)}
        if all(map(names.get, group)):
            for node, name in names.items():
                source.replace(node, name)
        else:
            source.replace(root, _edited_expression(source.of(root), root, parents, group))
    for statement, lines in comments.items():
        source.comment(statement, lines)
    on_statements: ByNode = {node: edits[node] for node in edits if isinstance(node, ast.stmt)}
    return _edited_statements(source, tree, parents, on_statements) if on_statements else source.between(0, None)


def _new_name(edits: NodeEdits) -> str:
    """The node's whole new text, if its edits only give it another name."""
    names = [change.template if isinstance(change, Replacement) and change.is_name else "" for change in edits.changes]
    return names[-1] if all(names) else ""


class _Text:
    """Collects replacements by `ast`'s positions, which count bytes."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.starts = [0, *accumulate(map(len, self.data.splitlines(keepends=True)))]
        self.new: dict[tuple[int, int], str] = {}

    def _span(self, node: Any) -> tuple[int, int]:
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[node.end_lineno - 1] + node.end_col_offset

    def of(self, node: ast.AST) -> str:
        return self.data[slice(*self._span(node))].decode()

    def replace(self, node: ast.AST, code: str) -> None:
        self.new[self._span(node)] = code

    def comment(self, statement: ast.stmt, lines: Sequence[str]) -> None:
        start = self.starts[first_line(statement) - 1]
        indent = self.data[start : start + statement.col_offset].decode()
        self.new[start, start] = "".join(f"{indent}# {line}\n" for line in lines)

    def between(self, start: int, end: int | None) -> str:
        """The new text of a stretch of the old one."""
        pieces = []
        for (first, last), code in sorted(self.new.items()):
            if start <= first and (end is None or first < end):
                pieces += [self.data[start:first].decode(), code]
                start = last
        return "".join([*pieces, self.data[start:end].decode()])


def _root(node: ast.AST, parents: Mapping[ast.AST, ast.AST], touched: ByNode) -> ast.expr:
    """The widest expression that an edit to the node may read or have to bracket."""
    chain = []
    while not isinstance(node, ast.stmt):
        if isinstance(node, ast.expr):
            chain.append(node)
        node = parents[node]
    while isinstance(chain[-1], _HOLDS_EXPRESSIONS) and chain[-1] not in touched:
        chain.pop()
    return chain[-1]


def _in_f_string(node: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> bool:
    """Positions in there cannot be trusted."""
    while not isinstance(node, ast.stmt | ast.FormattedValue):
        node = parents[node]
    return isinstance(node, ast.FormattedValue)


def _editor(text: str, body: list[ast.stmt], parents: dict[ast.AST, ast.AST], new: dict[Any, ast.AST]) -> Editor:
    editor = Editor(text, ast.Module(body, []))
    editor.parents = cast(dict[ast.AST, ast.AST], ChainMap(new | dict.fromkeys(body, editor.tree), parents))
    return editor


def _as_list(members: ast.Tuple) -> str:
    return ast.dump(ast.List(members.elts, ast.Load()))


def _edited_expression(code: str, root: ast.expr, parents: dict[ast.AST, ast.AST], edits: ByNode) -> str:
    if isinstance(root, ast.Tuple) and ast.dump(ast.parse(f"[{code}]", mode="eval").body) == _as_list(root):
        code = f"({code})"  # or its commas would belong to the brackets
    brackets = ast.List([root])  # within them, the expression may span lines
    statement = ast.Expr(brackets)
    editor = _editor(f"[{code}]", [statement], parents, {root: brackets, brackets: statement})
    editor.take(edits)
    return editor.result()[1:-1]


def _edited_statements(source: _Text, tree: ast.Module, parents: dict[ast.AST, ast.AST], edits: ByNode) -> str:
    """Parses only the stretch of the file where statements change, which is mostly its imports."""
    last_line = max(cast(ast.stmt, node).end_lineno or 0 for node in edits)
    body: list[ast.stmt] = []
    for statement in tree.body:
        if first_line(statement) > max(last_line, body[-1].end_lineno or 0 if body else 0):
            break
        body.append(statement)
    end = source.starts[first_line(tree.body[len(body)]) - 1] if len(body) < len(tree.body) else None
    skipped = _opening(source, body, min(first_line(cast(ast.stmt, node)) for node in edits))
    start = source.starts[body[skipped - 1].end_lineno or 0] if skipped else 0
    above, below = _STAND_IN if skipped else "", "" if end is None else _STAND_IN
    body = [*([ast.Pass()] if above else []), *body[skipped:], *([ast.Pass()] if below else [])]
    editor = _editor(above + source.between(start, end) + below, body, parents, {})
    editor.take(edits)
    new = editor.result().removeprefix(above).removesuffix(below)
    return source.between(0, start) + new + ("" if end is None else source.between(end, None))


def _opening(source: _Text, body: list[ast.stmt], line: int) -> int:
    """How many statements above the line can be left out. A block stays, since new blocks are indented like it."""
    count = 0
    for statement, following in pairwise(body):
        last = statement.end_lineno or 0
        continues = source.data.endswith(b"\\\n", 0, source.starts[last])
        if not isinstance(statement, _SIMPLE) or last >= min(line, first_line(following)) or continues:
            break
        count += 1
    return count
