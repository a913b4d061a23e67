"""Parses source text within stated limits, and lists what it imports."""

import ast
import io
import tokenize
import warnings
from dataclasses import dataclass

from tfmigrate.core.walking import children, imports_in
from tfmigrate.project.errors import Unusable

MAX_SOURCE_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 200_000_000
MAX_NESTING = 200


@dataclass(frozen=True)
class Import:
    module: str
    names: tuple[str, ...]
    level: int
    line: int
    # At the top level and in no `try` or `if`, so the file cannot run without it.
    required: bool


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except (RecursionError, MemoryError) as error:
            raise too_deep(1) from error
        except ValueError as error:
            raise SyntaxError(str(error)) from error
        except SyntaxError as error:
            if error.msg.startswith("too many"):  # nested brackets, or levels of indentation
                raise too_deep(error.lineno or 1) from error
            raise


def too_deep(line: int) -> Unusable:
    cause = f"The code is nested more than {MAX_NESTING} levels deep."
    return Unusable("TFM103", cause, "Break up the expression, or exclude the file.", line)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        cause = f"The file holds {size:,} bytes, and the limit is {limit:,}."
        raise Unusable("TFM103", cause, "Move the data to a file of its own, or exclude the file.")


def _adjacent_strings(node: ast.Constant | ast.JoinedStr, text: str) -> int:
    if (node.end_lineno or 0) - node.lineno < MAX_NESTING and (node.end_col_offset or 0) < 3 * MAX_NESTING:
        return 1
    tokens = tokenize.generate_tokens(io.StringIO(f"({ast.get_source_segment(text, node)})").readline)
    return sum(token.type == tokenize.STRING for token in tokens)


def check_nesting(tree: ast.Module, text: str) -> None:
    pending: list[tuple[ast.AST, int]] = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, ast.expr | ast.stmt):
            if depth > MAX_NESTING:
                raise too_deep(node.lineno)
            # Each level takes at least one character, which clears most lines without a look inside.
            if node.lineno == node.end_lineno and depth + (node.end_col_offset or 0) - node.col_offset < MAX_NESTING:
                continue
        # libcst nests adjacent strings and the operands of `a or b or c`, which `ast` keeps flat.
        if isinstance(node, ast.Constant | ast.JoinedStr):
            if _adjacent_strings(node, text) > MAX_NESTING:
                raise too_deep(node.lineno)
            continue
        depth += len(node.values) if isinstance(node, ast.BoolOp) else 1
        pending.extend((child, depth) for child in children(node))


def imports(tree: ast.Module) -> list[Import]:
    found = []
    top_level = set(tree.body)
    for node in imports_in(tree):
        if isinstance(node, ast.Import):
            found += [Import(alias.name, (), 0, node.lineno, node in top_level) for alias in node.names]
        else:
            names = tuple(alias.name for alias in node.names)
            found.append(Import(node.module or "", names, node.level, node.lineno, node in top_level))
    return found
