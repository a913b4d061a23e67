"""The editors of a program's files, and the edits that many rules share."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import Line, comments_in, without_leading_blanks
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.edits import Replacement
from tfmigrate.transforms.editing.fresh_names import first_free, label, words
from tfmigrate.transforms.editing.imports import Imports
from tfmigrate.transforms.editing.stale_comments import stale_comments

STORE = "tf_support.weight_store.store"
_NO_SPACE = cst.SimpleWhitespace("")


class File(Editor):
    def __init__(self, path: str, text: str, tree: ast.Module) -> None:
        super().__init__(text, tree)
        self.path, self.imports = path, Imports(self)
        # Code that no longer exists, so that what it read no longer matters.
        self.gone: set[ast.AST] = set()
        self.still_used: set[ast.AST] = set()
        # Statements in whose place something new stands, so that their block is not empty.
        self.kept: set[ast.AST] = set()
        self.retired: list[ast.stmt] = []
        self.dissolved: set[ast.AST] = set()
        self.unwrapped_variables: set[ast.expr] = set()
        self._argument_changes: dict[ast.AST, _ArgumentChanges] = {}
        # For each such expression, how many edits it had by then.
        self.became_attribute: dict[ast.AST, int] = {}
        self.redrawn: set[ast.AST] = set()
        # Scopes that only named things, where nothing needs the names any more.
        self.dropped_scopes: set[ast.AST] = set()
        # The names of generated functions that are defined on some paths only.
        self.conditional: set[str] = set()
        self.generated: set[str] = set()
        self.hoisted_names: set[tuple[ast.AST, str]] = set()

    @property
    def tf(self) -> str:
        return self.imports.name("tensorflow")

    @property
    def keras(self) -> str:
        return self.imports.name("keras")

    @property
    def store(self) -> str:
        return self.imports.name(STORE)

    @cached_property
    def words(self) -> set[str]:
        return words([self.tree])

    @cached_property
    def binders(self) -> dict[str, list[ast.AST]]:
        """What gives each name or attribute a meaning."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for node in walk(self.tree):
            if isinstance(node, ast.Name | ast.Attribute) and not isinstance(node.ctx, ast.Load):
                found[label(node)].append(node)
            elif isinstance(node, ast.arg):
                found[node.arg].append(node)
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
                found[getattr(node, "asname", None) or node.name].append(node)
        return found

    def fresh(self, *wishes: str) -> str:
        name = first_free(wishes, self.words)
        self.words.add(name)
        self.generated.add(name)
        self.binders[name].append(self.tree.body[0])
        return name

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Itself, then outwards."""
        current: ast.AST | None = node
        while current:
            yield current
            current = self.parents.get(current)

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return next(outer for outer in self.ancestors(node) if isinstance(outer, ast.stmt))

    def function_of(self, node: ast.AST) -> ast.AST:
        """The function or module that runs the node."""
        holders = (outer for outer in self.ancestors(node) if isinstance(outer, ast.FunctionDef | ast.Module))
        return next(holder for holder in holders if holder is not node)

    def is_free_at(self, statement: ast.stmt, name: str) -> bool:
        scope = self.function_of(statement)
        used = (
            getattr(node, "id", None) or getattr(node, "arg", None)
            for node in walk(scope)
            if not isinstance(node, ast.keyword)
        )
        return name not in used and name not in self.binders and (scope, name) not in self.hoisted_names

    def block_of(self, statement: ast.AST) -> list[ast.stmt]:
        parent = self.parents[statement]
        blocks = (getattr(parent, name, []) for name in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if statement in block)

    def outermost_holder(self, statements: list[ast.stmt]) -> ast.stmt:
        """The statement that holds the last of these, in the innermost block that holds them all."""
        last = max(statements, key=lambda statement: (statement.lineno, statement.col_offset))
        chains = [set(self.ancestors(statement)) for statement in statements]
        holders = (outer for outer in self.ancestors(last) if isinstance(outer, ast.stmt))
        return next(outer for outer in holders if all(chain & set(self.block_of(outer)) for chain in chains))

    def is_gone(self, node: ast.AST) -> bool:
        return node not in self.still_used and any(outer in self.gone for outer in self.ancestors(node))

    def code_without(self, expr: ast.expr) -> str:
        """An expression's text as it was before it became an attribute."""
        return self.code_before(expr, self.became_attribute.get(expr))

    def delete(self, statement: ast.stmt) -> None:
        if statement not in self.gone:
            self.gone.add(statement)
            self.remove(statement)

    def retire(self, statement: ast.stmt) -> None:
        """Deletes a statement that served only a Session."""
        self.retired.append(statement)
        self.delete(statement)

    def drop_stale_comments(self) -> list[str]:
        """Takes out the comments that were about retired statements alone, and returns them."""
        text, dropped = self.text.split("\n"), []
        for statement in dict.fromkeys(self.retired):
            block = self.block_of(statement)
            following = itertools.takewhile(self.retired.__contains__, block[block.index(statement) + 1 :])
            rest = [other for other in following if not isinstance(other, ast.With)]
            stale = list(stale_comments(text, statement, [statement, *rest][-1]))
            if stale and not text[statement.lineno - 1][: statement.col_offset].strip():
                self.edit_statement(statement, partial(_without_comments, stale), first=True)
                dropped += stale
        return dropped

    def rename(self, node: ast.AST, new: str) -> None:
        """A name, an attribute, an imported name or a definition. All other edits of it see the new name."""
        if isinstance(node, ast.alias):
            index = self.parents[node].names.index(node)  # type: ignore[attr-defined]
            self.edit(self.parents[node], partial(_with_imported, index, new))
            return
        field = "attr" if isinstance(node, ast.Attribute) else "name"
        edit = (
            Replacement(new) if isinstance(node, ast.Name) else lambda old: old.with_changes(**{field: cst.Name(new)})
        )
        self._at(node).changes.insert(0, edit)
        if node in self.became_attribute:
            self.became_attribute[node] += 1

    def names_a_library(self, expr: ast.expr) -> bool:
        return bool(source_of(self.tree).name_of(expr))

    def keep_items(self, statement: ast.With, keep: list[bool]) -> None:
        self.edit(statement, partial(_with_items, keep))

    def drop_import(self, statement: ast.stmt, alias: ast.alias) -> None:
        """The module is still imported, for what importing it does."""
        assert isinstance(statement, ast.ImportFrom)
        if alias not in self.gone:
            self.gone.add(alias)
            names = ", ".join(ast.unparse(other) for other in statement.names if other not in self.gone)
            source = "." * statement.level + (statement.module or "")
            package, _, module = source.rpartition(".")
            whole = f"from {package or '.'} import {module}" if statement.level else f"import {source}"
            code = f"from {source} import {names}" if names else whole
            self.edit(
                statement, lambda old: cst.ensure_type(cst.parse_statement(code), cst.SimpleStatementLine).body[0]
            )

    def substitute(self, expr: ast.expr, code: str) -> None:
        """Replaces an expression with code that owes it nothing."""
        if expr not in self.gone:
            self.gone.add(expr)
            self.replace(expr, code)

    def change_arguments(
        self, call: ast.Call, drop: Sequence[ast.AST] = (), add: Sequence[str] = (), positional: Sequence[ast.AST] = ()
    ) -> None:
        """Drops arguments, given by their values, appends others, and takes the keywords off the `positional` ones."""
        self.gone.update(drop)
        if call not in self._argument_changes:
            values = sorted([*call.args, *(k.value for k in call.keywords)], key=lambda v: (v.lineno, v.col_offset))
            self._argument_changes[call] = _ArgumentChanges(values)
            self.edit(call, self._argument_changes[call].apply)
        changes = self._argument_changes[call]
        changes.dropped.update(drop)
        changes.positional.update(positional)
        changes.added += [code for code in add if code not in changes.added]


@dataclass
class _ArgumentChanges:
    values: list[ast.expr]
    dropped: set[ast.AST] = field(default_factory=set)
    positional: set[ast.AST] = field(default_factory=set)
    added: list[str] = field(default_factory=list)

    def apply(self, call: Any) -> Any:
        if not isinstance(call, cst.Call) or len(call.args) != len(self.values):
            return call
        pairs = [pair for pair in zip(call.args, self.values, strict=True) if pair[1] not in self.dropped]
        pairs.sort(key=lambda pair: pair[1] not in self.positional)
        bare = {"keyword": None, "equal": cst.MaybeSentinel.DEFAULT}
        kept = [arg.with_changes(**bare) if value in self.positional else arg for arg, value in pairs]
        if kept and (self.added or pairs[-1][1] is not self.values[-1]):
            kept[-1] = kept[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT, whitespace_after_arg=_NO_SPACE)
        new = cst.ensure_type(cst.parse_expression(f"f({', '.join(self.added)})"), cst.Call).args
        spread = len(kept) > 1 or (kept and not self.dropped)
        return call.with_changes(
            args=[*kept, *new], whitespace_before_args=call.whitespace_before_args if spread else _NO_SPACE
        )


class Files(dict[str, File]):
    def __init__(self, sources: Mapping[str, str], trees: Mapping[str, ast.Module]) -> None:
        self._sources, self._trees = sources, trees

    def __missing__(self, path: str) -> File:
        file = self[path] = File(path, self._sources[path], self._trees[path])
        return file


def _with_imported(index: int, new: str, statement: Any) -> Any:
    names = list(statement.names)
    names[index] = names[index].with_changes(name=cst.Name(new))
    return statement.with_changes(names=names)


def _with_items(keep: list[bool], statement: Any) -> Any:
    items = [item for item, kept in zip(statement.items, keep, strict=True) if kept]
    return statement.with_changes(items=[*items[:-1], items[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)])


def _without_comments(stale: list[str], statement: Any) -> list[Line]:
    kept = [line for line in statement.leading_lines if not line.comment or line.comment.value.strip() not in stale]
    ending = getattr(statement, "trailing_whitespace", None)
    if ending and ending.comment and ending.comment.value.strip() in stale:
        statement = statement.with_changes(trailing_whitespace=cst.TrailingWhitespace())
    return [statement.with_changes(leading_lines=kept)]


def unwrapped(block: Any, first: Sequence[Line] = ()) -> list[Line]:
    """The body of a `with` in place of the whole, with the comments of its header."""
    body = block.body
    if isinstance(body, cst.SimpleStatementSuite):
        return [
            *block.leading_lines,
            *first,
            cst.SimpleStatementLine(body.body, trailing_whitespace=body.trailing_whitespace),
        ]
    header = comments_in(block.with_changes(leading_lines=(), body=body.with_changes(body=(), footer=())))
    statements = [without_leading_blanks(line) if index == 0 else line for index, line in enumerate(body.body)]
    return [*block.leading_lines, *(cst.EmptyLine(comment=text) for text in header), *first, *statements, *body.footer]
