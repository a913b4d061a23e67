"""Reads and changes the arguments of one call, keeping its layout and comments."""

import ast
from collections.abc import Iterable, Sequence

import libcst as cst

from tfmigrate.transforms.editing.blocks import comments_in

Argument = ast.expr | ast.keyword
_EQUALS = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def value_of(argument: Argument) -> ast.expr:
    return argument.value if isinstance(argument, ast.keyword) else argument


def literal(node: ast.AST | None, otherwise: object = ...) -> object:
    return node.value if isinstance(node, ast.Constant) else otherwise


class Arguments:
    """The arguments by parameter name. Changes are collected, and made by `apply`."""

    def __init__(self, call: ast.Call, parameters: Iterable[str] = ()) -> None:
        self.call = call
        # False if `*args` or `**kwargs` may hold more.
        self.complete = all(k.arg for k in call.keywords) and not any(isinstance(a, ast.Starred) for a in call.args)
        self.given: dict[str, Argument] = {}
        for parameter, argument in zip(parameters, call.args, strict=False):
            if parameter.startswith("*") or isinstance(argument, ast.Starred):
                break
            self.given[parameter] = argument
        self.given.update({keyword.arg: keyword for keyword in call.keywords if keyword.arg})
        self._keywords: dict[Argument, str | None] = {}
        self._dropped: set[Argument] = set()
        self._added: dict[str, str] = {}

    def __contains__(self, parameter: str) -> bool:
        return parameter in self.given

    def get(self, *parameters: str) -> ast.expr | None:
        """The value given for the first of these that has one."""
        return next((value_of(self.given[name]) for name in parameters if name in self.given), None)

    def is_positional(self, parameter: str) -> bool:
        return not isinstance(self.given[parameter], ast.keyword)

    def rename(self, old: str, new: str) -> None:
        """Records the parameter's new name. A positional argument stays positional."""
        if old in self.given:
            self.given = {new if name == old else name: argument for name, argument in self.given.items()}
            if not self.is_positional(new) or self._keywords.get(self.given[new]):
                self._keywords[self.given[new]] = new

    def pass_by_keyword(self, parameter: str) -> None:
        """Gives the argument its keyword, and so too the positional ones that follow it."""
        if self.is_positional(parameter):
            later = self.call.args[self.call.args.index(value_of(self.given[parameter])) :]
            self._keywords.update({argument: name for name, argument in self.given.items() if argument in later})

    def pass_all_by_keyword(self) -> None:
        if self.given:
            self.pass_by_keyword(next(iter(self.given)))

    def drop(self, *parameters: str) -> None:
        for parameter in parameters:
            if parameter in self.given:
                self.pass_by_keyword(parameter)
                self._dropped.add(self.given.pop(parameter))

    def add(self, keyword: str, code: str) -> None:
        self._added[keyword] = code

    def supplies(self, parameter: str) -> bool:
        return parameter in self.given or parameter in self._added

    @property
    def changed(self) -> bool:
        return bool(self._keywords or self._dropped or self._added)

    def apply(self, call: cst.Call) -> cst.Call:
        originals = in_written_order(self.call, call.args)
        kept = []
        for original, argument in zip(originals, call.args, strict=True):
            if keyword := self._keywords.get(original):
                equals = argument.equal if argument.keyword else _EQUALS
                argument = argument.with_changes(keyword=cst.Name(keyword), equal=equals)
            kept.append(None if original in self._dropped else argument)
        added = [cst.Arg(cst.parse_expression(code), cst.Name(name), _EQUALS) for name, code in self._added.items()]
        return with_arguments(call, kept, added)


def in_written_order(call: ast.Call, written: Sequence[cst.Arg]) -> list[Argument]:
    positional, keywords = iter(call.args), iter(call.keywords)
    return [next(keywords) if argument.keyword or argument.star == "**" else next(positional) for argument in written]


def with_arguments(call: cst.Call, kept: list[cst.Arg | None], added: list[cst.Arg]) -> cst.Call:
    """`kept` has None for each argument to drop."""
    arguments: list[cst.Arg] = []
    opening = call.whitespace_before_args
    for old, new in zip(call.args, kept, strict=True):
        if new:
            arguments.append(new)
        elif arguments:
            arguments[-1] = _closed_up(arguments[-1], old, is_last=old is call.args[-1])
        elif comments := comments_in(old):
            opening = _with_comments(opening, comments)
    if added and arguments:
        last = arguments[-1]
        if isinstance(last.value, cst.GeneratorExp) and not last.value.lpar:
            last = last.with_changes(value=last.value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()]))
        added[-1] = added[-1].with_changes(comma=last.comma, whitespace_after_arg=last.whitespace_after_arg)
        arguments[-1] = last.with_changes(comma=_separator(call), whitespace_after_arg=cst.SimpleWhitespace(""))
    return call.with_changes(args=[*arguments, *added], whitespace_before_args=opening)


def _separator(call: cst.Call) -> cst.Comma | cst.MaybeSentinel:
    """Where every argument has a line of its own, so does a new one."""
    commas = [argument.comma for argument in call.args[:-1] if isinstance(argument.comma, cst.Comma)]
    gaps = [comma.whitespace_after for comma in commas]
    if gaps and all(isinstance(gap, cst.ParenthesizedWhitespace) for gap in gaps):
        return cst.Comma(whitespace_after=gaps[-1].with_changes(first_line=cst.TrailingWhitespace(), empty_lines=()))
    return cst.MaybeSentinel.DEFAULT


def _closed_up(previous: cst.Arg, dropped: cst.Arg, is_last: bool) -> cst.Arg:
    """The argument before a dropped one. It takes over the dropped one's ending, unless a comment would be lost."""
    ending = previous.with_changes(comma=dropped.comma, whitespace_after_arg=dropped.whitespace_after_arg)
    own = comments_in(previous.with_changes(value=cst.Name("_")))
    starts_line = isinstance(previous.comma, cst.Comma) and isinstance(
        previous.comma.whitespace_after, cst.ParenthesizedWhitespace
    )
    if not own and not comments_in(dropped.value) and (is_last or not starts_line or comments_in(dropped)):
        return ending
    assert isinstance(previous.comma, cst.Comma)
    gap = _with_comments(previous.comma.whitespace_after, comments_in(dropped))
    return previous.with_changes(comma=previous.comma.with_changes(whitespace_after=gap))


def _with_comments(
    gap: cst.BaseParenthesizableWhitespace, comments: list[cst.Comment]
) -> cst.BaseParenthesizableWhitespace:
    if not comments:
        return gap
    lines = gap if isinstance(gap, cst.ParenthesizedWhitespace) else cst.ParenthesizedWhitespace(indent=True)
    extra = [cst.EmptyLine(whitespace=lines.last_line, comment=comment) for comment in comments]
    return lines.with_changes(empty_lines=[*lines.empty_lines, *extra])
