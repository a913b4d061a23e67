"""The part of a function that makes its state: the members, with the statements, `if`s and loops that they need."""

import ast
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import Kind, Read, Visit
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.transforms.editing.blocks import Line, Statement, block, lines
from tfmigrate.transforms.native.keras_model.holders import STATE, Holder, Member, NeedsStore
from tfmigrate.transforms.native.writing.bodies import has_code, tidy, without_comments

_WIDTH = 80
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.NamedExpr)


class Construction:
    def __init__(self, facts: ProgramIndex, holder: Holder, is_given: Callable[[Read], bool]) -> None:
        """`is_given` says whether the constructor finds what a read found, where no statement of `region` set it."""
        self.facts, self.holder, self.file, self.is_given = facts, holder, holder.file, is_given
        # The statements that run again in each step. The constructor may take what it needs from them.
        self.region: set[ast.AST] = set()
        self.statements: set[ast.stmt] = set()
        # Those of them that only the constructor needs, and all other expressions that it evaluates.
        self.removed: set[ast.stmt] = set()
        self.expressions: list[ast.expr] = []
        self.headers: list[ast.expr] = []
        # Gives code for an expression that asks for a shape, if the constructor can know it.
        self.shape_code: Callable[[ast.AST], str] = lambda _: ""
        self.overrides: dict[ast.AST, str] = {}

    def need(self, expr: ast.expr) -> None:
        """The expression leaves its statement for the constructor."""
        self.expressions.append(expr)
        self._follow(expr, expr)

    def need_blocks_around(self, node: ast.AST) -> None:
        between = list(self.file.ancestors(node))[1:]
        for outer in between[: between.index(self.holder.scope)]:
            header = outer.test if isinstance(outer, ast.If) else outer.iter if isinstance(outer, ast.For) else None
            if outer not in self.region or header in self.headers:
                continue
            if isinstance(outer, ast.While | ast.Try | ast.Match | ast.FunctionDef | ast.ClassDef):
                raise NeedsStore
            if isinstance(outer, ast.For) and (outer.orelse or any(isinstance(n, _JUMPS) for n in ast.walk(outer))):
                raise NeedsStore
            if header:
                self.headers.append(header)
                self._follow(header, header)

    def need_statement(self, statement: ast.stmt) -> None:
        if any(outer in self.statements for outer in self.file.ancestors(statement)):
            return
        made = (node for visit in self.facts.visits_of[statement] for node in below(visit, "made"))
        if any(node in self.facts.deferred for node in made) or any(isinstance(n, _JUMPS) for n in ast.walk(statement)):
            raise NeedsStore
        self.statements = {s for s in self.statements if statement not in self.file.ancestors(s)} | {statement}
        self.need_blocks_around(statement)
        self._follow(statement, statement)

    def _follow(self, node: ast.AST, root: ast.AST) -> None:
        if node in self.file.gone and node is not root and node not in self.expressions:
            return
        if code := self.shape_code(node):
            self.overrides[node] = code
            return
        computes = any(one in self.facts.deferred for one in self.facts.made_at.get(node, ()))
        if computes and self.file.function_of(node) is self.holder.scope and not self._is_in_lambda(node):
            raise NeedsStore
        for read in self.facts.reads_of.get(node, ()):
            if root not in self.file.ancestors(getattr(read.cell.owner, "scope", None) or self.file.tree):
                self._follow_read(read, root)
        for child in ast.iter_child_nodes(node):
            self._follow(child, root)

    def _is_in_lambda(self, node: ast.AST) -> bool:
        return any(isinstance(outer, ast.Lambda) for outer in self.file.ancestors(node))

    def _follow_read(self, read: Read, root: ast.AST) -> None:
        if any(node.kind is Kind.INPUT or node in self.facts.deferred for node in read.nodes):
            raise NeedsStore
        writers = {self.own_statement(writer, read.visit) for writer in read.writers}
        if (None in writers or not writers) and not self.is_given(read):
            raise NeedsStore
        for statement in (writer for writer in writers if writer and root not in self.file.ancestors(writer)):
            if isinstance(statement, ast.For) and statement in self.file.ancestors(read.expr):
                self.need_blocks_around(statement.target)
            elif isinstance(statement, ast.With | ast.For) or statement in self.file.ancestors(root):
                raise NeedsStore
            else:
                self.need_statement(statement)

    def own_statement(self, writer: Visit, reader: Visit) -> ast.stmt | None:
        """The statement of the region within which a write was made, in the call that reads it."""
        frames = reader.frame.enclosing
        own = (v for v in writer.ancestors() if v.frame.scope is self.holder.scope and v.frame in frames)
        visit = next(own, None)
        return visit.statement if visit and visit.statement in self.region else None

    def readers(self, statement: ast.stmt) -> list[Read]:
        """The reads outside a statement that may find what it set."""
        visits = {inner for visit in self.facts.visits_of[statement] for inner in visit.subtree}
        return [read for read in self.facts.reads_after(visits) if read.visit not in visits]

    def settle(self) -> None:
        """Takes the statements that nothing else needs out of the function. The others run in both places."""
        self.removed = set(self.statements)
        while kept := {s for s in self.removed if not all(map(self._is_served, self.readers(s)))}:
            self.removed -= kept
        for statement in self.statements - self.removed:
            visits = (inner for visit in self.facts.visits_of[statement] for inner in visit.subtree)
            if any(visit.impure or any(node.kind in STATE for node in visit.made) for visit in visits):
                raise NeedsStore
        for statement in self._with_emptied_blocks(self.removed):
            self.file.gone.add(statement)
            self.file.edit_statement(statement, _nothing if statement in self.removed else _leading_comments)

    def _is_served(self, read: Read) -> bool:
        """Whether the read is the constructor's, or finds an attribute now."""
        outer = next((v for v in read.visit.ancestors() if v.frame.scope is self.holder.scope), None)
        if outer and any(holder in self.removed for holder in self.file.ancestors(outer.statement)):
            return True
        roots = {*self.expressions, *self.holder.uses}
        inside = read.expr
        if read.visit.frame.path != self.file.path or self.holder.scope not in self.file.ancestors(inside):
            calls = (v.frame.call for v in read.visit.ancestors() if v.parent is outer)
            inside = next(calls, None) or inside
            return inside in roots
        return any(holder in roots or holder in self.file.gone for holder in self.file.ancestors(inside))

    def _with_emptied_blocks(self, removed: set[ast.stmt]) -> set[ast.stmt]:
        found = set(removed)
        for outer in (outer for statement in removed for outer in self.file.ancestors(statement)):
            simple = (node for node in ast.walk(outer) if isinstance(node, ast.stmt) and not hasattr(node, "body"))
            is_empty = all(any(holder in removed for holder in self.file.ancestors(node)) for node in simple)
            if isinstance(outer, ast.If) and outer in self.region and is_empty:
                found.add(outer)
        return found

    @property
    def lifted(self) -> set[ast.AST]:
        """The code that now runs only in the constructor."""
        return {node for root in (*self.expressions, *self.removed) for node in ast.walk(root)}

    def write(self, statements: Iterable[ast.stmt], prefix: str = "self.") -> list[Line]:
        """The constructor's lines for some statements of the function."""
        made: dict[ast.AST, list[Member]] = defaultdict(list)
        for member in (member for member in self.holder.members if member.constructor):
            made[member.statement].append(member)
        with self.file.overriding(self.overrides):
            return list(self._lines(statements, made, prefix))

    def _lines(self, statements: Iterable[ast.stmt], made: dict[ast.AST, list[Member]], prefix: str) -> Iterator[Line]:
        for statement in statements:
            for member in made[statement]:
                code = member.constructor()  # type: ignore[misc]
                yield from lines(prefix + member.name + (f".append({code})" if member.loop else f" = {code}"))
            if statement in self.statements:
                copy = tidy(self.file.statement(statement))
                yield copy if statement in self.removed else without_comments(copy)
            elif isinstance(statement, ast.With):
                yield from self._lines(statement.body, made, prefix)
            elif isinstance(statement, ast.For):
                yield from self._loop(statement, made, prefix)
            elif isinstance(statement, ast.If):
                body, orelse = (list(self._lines(part, made, prefix)) for part in (statement.body, statement.orelse))
                yield from [_choice(self.file.code(statement.test), body, orelse)] if has_code(body + orelse) else []

    def _loop(self, loop: ast.For, made: dict[ast.AST, list[Member]], prefix: str) -> Iterator[Line]:
        members = [member for member in self.holder.members if member.loop is loop]
        body = list(self._lines(loop.body, made, prefix))
        if not has_code(body):
            return
        header = f"for {ast.get_source_segment(self.file.text, loop.target)} in {self.file.code_without(loop.iter)}"
        plain = len(body) == len(members) and all(isinstance(line, cst.SimpleStatementLine) for line in body)
        draws = any(True for visit in self.facts.visits_of[loop] for _ in below(visit, "impure"))
        as_lists = plain and (len(members) == 1 or (all(member.is_layer for member in members) and not draws))
        for member in members:
            code = member.constructor() if as_lists and member.constructor else ""
            is_long = len(code + header + member.name) > _WIDTH or "\n" in code
            items = "\n" + textwrap.indent(f"{code}\n{header}\n", "    ") if is_long else f"{code} {header}"
            yield from lines(f"{prefix}{member.name} = [{items if as_lists else ''}]")
        yield from [] if as_lists else [block(f"{header}:", body)]


def _choice(test: str, body: list[Line], orelse: list[Line]) -> Statement:
    if not has_code(body):
        return block(f"if not {test}:" if test.replace(".", "_").isidentifier() else f"if not ({test}):", orelse)
    statement = block(f"if {test}:", body)
    if not has_code(orelse):
        return statement
    chained = len(orelse) == 1 and isinstance(orelse[0], cst.If)
    return statement.with_changes(orelse=orelse[0] if chained else cst.Else(block("if _:", orelse).body))  # type: ignore[arg-type]


def _nothing(_: Statement) -> list[Line]:
    return []


def _leading_comments(statement: Statement) -> list[Line]:
    return [*statement.leading_lines]
