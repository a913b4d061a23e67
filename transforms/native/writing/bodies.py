"""Writes the body of a step or stage: its units, inside the `if` and `with` blocks that held them."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import libcst as cst

from tfmigrate.transforms.editing.blocks import Line, Statement, attach, block, lines, without_leading_blanks
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.planning.routines import Routine, Stage
from tfmigrate.transforms.native.slicing.units import Unit

_HEADING = re.compile(r"#\s*(%%|In\s*\[|[#=*~-]{4,})")


@dataclass
class Guard:
    unit: Unit
    body: list["Item"] = field(default_factory=list)
    orelse: list["Item"] = field(default_factory=list)


Item = Unit | Stage | Guard


def nest(routine: Routine, bindings: Bindings, outside: set[ast.AST]) -> list[Item]:
    top: list[Item] = []
    for item in routine.items:
        current = top
        chain = list(bindings.with_guards(item, outside)) if isinstance(item, Unit) else []
        for guard, inner in zip(chain, chain[1:], strict=False):
            if not isinstance(guard.statement, ast.If | ast.With):
                raise guard.blocked("TFM304", "this block both builds the graph and runs it")
            if not (current and isinstance(last := current[-1], Guard) and last.unit is guard):
                current.append(last := Guard(guard))
            current = last.orelse if inner.statement in getattr(guard.statement, "orelse", ()) else last.body
        current.append(item)
    return top


def flow(items: Sequence[Item], bindings: Bindings) -> Iterator[tuple[list[str], list[str]]]:
    """The locals that each item uses and defines, in order."""
    for item in items:
        if isinstance(item, Stage):
            yield item.parameters, item.results
            continue
        usage = bindings.usage(item.unit if isinstance(item, Guard) else item)
        yield [*(one.name for one in usage.inputs), *usage.uses], [*usage.defines]
        if isinstance(item, Guard):
            yield from flow([*item.body, *item.orelse], bindings)


def always_defined(items: Sequence[Item], bindings: Bindings) -> set[str]:
    found: set[str] = set()
    for item in items:
        if not isinstance(item, Guard):
            found.update(next(flow([item], bindings))[1])
        elif isinstance(item.unit.statement, ast.If):
            found |= always_defined(item.body, bindings) & always_defined(item.orelse, bindings)
        else:
            found |= {*bindings.usage(item.unit).defines, *always_defined(item.body, bindings)}
    return found


def free_names(items: Sequence[Item], bindings: Bindings, defined: frozenset[str] = frozenset()) -> dict[str, None]:
    """The locals that the items may use before they define them."""
    found: dict[str, None] = {}
    for item in items:
        uses, defines = next(flow([item], bindings))
        found.update(dict.fromkeys(name for name in uses if name not in defined))
        if isinstance(item, Guard):
            for branch in (item.body, item.orelse):
                found.update(free_names(branch, bindings, defined | set(defines)))
        defined |= always_defined([item], bindings)
    return found


@dataclass
class BodyWriter:
    """The hooks let the other rules say how a unit, a stage's call or a `with` reads in this function."""

    bindings: Bindings
    write_unit: Callable[[Unit], list[Line]]
    call_stage: Callable[[Stage], str]
    # Lines to put first, and the items that the `with` keeps.
    open_with: Callable[[Guard], tuple[list[Line], list[str]]]
    test_of: Callable[[Unit], str]
    comments_above: Callable[[Unit], list[Line]]

    def write(self, items: Sequence[Item]) -> list[Line]:
        return [line for item in items for line in self._item(item)]

    def _item(self, item: Item) -> list[Line]:
        if isinstance(item, Stage):
            return lines(self.call_stage(item))
        if isinstance(item, Unit):
            return self.write_unit(item)
        return [*self.comments_above(item.unit), *self._guard(item)]

    def _guard(self, item: Guard) -> list[Line]:
        body, orelse = self.write(item.body), self.write(item.orelse)
        if isinstance(item.unit.statement, ast.With):
            first, managers = self.open_with(item)
            return (
                [*first, block(f"with {', '.join(managers)}:", body)] if managers and has_code(body) else first + body
            )
        if not has_code(body + orelse):
            return body + orelse
        test = self.test_of(item.unit)
        if not has_code(body):
            negated = f"not {test}" if test.replace(".", "_").isidentifier() else f"not ({test})"
            return [*body, block(f"if {negated}:", orelse)]
        statement = block(f"if {test}:", body)
        if not has_code(orelse):
            return [statement, *orelse]
        chained = len(orelse) == 1 and isinstance(orelse[0], cst.If)
        return [statement.with_changes(orelse=orelse[0] if chained else cst.Else(block("if _:", orelse).body))]  # type: ignore[arg-type]


def has_code(body: list[Line]) -> bool:
    return bool(attach(body)[0])


class _WithoutComments(cst.CSTTransformer):
    def leave_EmptyLine(self, original_node: Any, updated_node: Any) -> Any:
        return cst.RemoveFromParent()

    def leave_TrailingWhitespace(self, original_node: Any, updated_node: Any) -> Any:
        return cst.TrailingWhitespace() if updated_node.comment else updated_node


def without_comments(statement: Statement) -> Statement:
    return cst.ensure_type(statement.visit(_WithoutComments()), type(statement))


def tidy(statement: Statement) -> Statement:
    """One blank line at most, and only above a comment."""
    statement = statement.with_changes(leading_lines=split_heading(statement.leading_lines)[1])
    tight = without_leading_blanks(statement)
    spaced = tight.leading_lines and len(tight.leading_lines) < len(statement.leading_lines)
    return tight.with_changes(leading_lines=[cst.EmptyLine(indent=False), *tight.leading_lines]) if spaced else tight


def returning_directly(body: list[Line]) -> list[Line]:
    """`y = f(x)` and `return y` become one line."""
    small = [line.body[0] if isinstance(line, cst.SimpleStatementLine) else None for line in body[-2:]]
    match small:
        case [cst.Assign(targets=[only]) as assign, cst.Return(value=cst.BaseExpression() as value)]:
            if only.target.deep_equals(value):
                return [*body[:-2], body[-2].with_changes(body=[cst.Return(assign.value)])]
    return body


def without_last_name(body: list[Line]) -> list[Line]:
    """A function that only builds has no use for the result of its last call."""
    match body[-1:]:
        case [cst.SimpleStatementLine(body=[cst.Assign(targets=[only], value=cst.Call() as call)]) as last]:
            names = [element.value for element in getattr(only.target, "elements", ())] or [only.target]
            if all(isinstance(name, cst.Name) for name in names):
                return [*body[:-1], last.with_changes(body=[cst.Expr(call)])]
    return body


def split_heading(leading: Sequence[cst.EmptyLine]) -> tuple[list[cst.EmptyLine], list[cst.EmptyLine]]:
    """Section banners and cell markers belong to their place in the file. The rest belongs to the statement."""
    ends = [index + 1 for index, line in enumerate(leading) if line.comment and _HEADING.match(line.comment.value)]
    end = max(ends, default=0)
    return list(leading[:end]), list(leading[end:])
