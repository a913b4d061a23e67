"""Writes the `if x is not None` blocks that skip what depends on a missing input."""

from typing import Any

import libcst as cst

from tfmigrate.transforms.editing.blocks import Line, block, lines


def guarded(condition: str, names: list[str], body: list[Line]) -> list[Line]:
    """The lines under the condition, and otherwise None for the names."""
    statement = block(f"if {condition}:", body)
    if names:
        statement = statement.with_changes(orelse=cst.Else(block("if _:", lines(" = ".join([*names, "None"]))).body))  # type: ignore[arg-type]
    return [statement]


def merged(text: str, conditions: set[str]) -> str:
    """Joins neighbouring blocks that stand under the same one of these conditions."""
    printer = cst.Module([])

    def condition(statement: Any) -> str | None:
        test = printer.code_for_node(statement.test) if isinstance(statement, cst.If) else None
        otherwise = printer.code_for_node(statement.orelse) if test and statement.orelse else "= None"
        return (
            test if test in conditions and otherwise.strip().endswith("= None") and otherwise.count("\n") <= 2 else None
        )

    class Merger(cst.CSTTransformer):
        def leave_IndentedBlock(self, original_node: Any, updated_node: Any) -> Any:
            body: list[Any] = []
            for statement in updated_node.body:
                if body and condition(statement) and condition(statement) == condition(body[-1]):
                    body[-1] = _joined(body[-1], statement)
                else:
                    body.append(statement)
            return updated_node.with_changes(body=body)

    return cst.parse_module(text).visit(Merger()).code


def _joined(first: Any, second: Any) -> Any:
    head, *rest = second.body.body
    head = head.with_changes(leading_lines=[*second.leading_lines, *head.leading_lines])
    resets = [part.orelse.body.body[0] for part in (first, second) if part.orelse]
    otherwise = first.orelse or second.orelse
    if len(resets) == 2:
        targets = {cst.Module([]).code_for_node(t.target): t for line in resets for t in line.body[0].targets}
        line = resets[0].with_changes(body=[resets[0].body[0].with_changes(targets=list(targets.values()))])
        otherwise = otherwise.with_changes(body=otherwise.body.with_changes(body=[line]))
    body = second.body.with_changes(
        body=[*first.body.body, head, *rest], footer=[*first.body.footer, *second.body.footer]
    )
    return first.with_changes(body=body, orelse=otherwise)
