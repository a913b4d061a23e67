"""Compares the numbers and words that the two sides printed or logged."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfmigrate.verify.probe.records.closeness import Tolerance
from tfmigrate.verify.probe.records.places import shown
from tfmigrate.verify.result import Difference

# Text whose digits are no result: descriptions of tensors, addresses, dates, times of day and lines of code.
_INCIDENTAL = re.compile(
    r"""
    (?<![\w.])(Sparse)?Tensor\("[^\n]*?dtype=\w+[^)]*\)
    | <(tf\.)?(Keras)?(Variable|Tensor|Operation)\ (?:'[^']*'|path=[^,]*,)?
    | \bshape=\([^)]*\) | \bdtype=\S+ | \b0x[0-9a-f]+
    | (?<=\.py)(:|"?,?\ line\ |\[line:)\d+
    | \d{4}-\d\d-\d\d(T|\b) | \d+:\d\d:\d\d(\.\d+)?
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?<![A-Za-z_\d.])[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|(?:nan|inf)\b)")
_SYMBOLIC = re.compile(r"""(?<![\w.])Tensor\("|<tf\.(Variable|Tensor|Operation) '""")
_WORD = re.compile(r"[^\W\d]\w*")
# Each version describes its tensors, shapes, types and errors in its own words.
_ABOUT_TENSORFLOW = re.compile(r"Tensor|<[\w.]+[ :]|Dimension\(|[(, ]\?[,)]|^\?$|\w:\d\b|\[\[(node|{)|tensorflow|absl")
_TRUTH = re.compile(r"\b(True|False)\b")
# What numpy 2 and eager tensors put around a value.
_WRAPPING = re.compile(r"\bnp\.\w+\(|\btf\.Tensor\(|\bnumpy=|\barray\(|\btmp\w{8}\b")
_VERSION = re.compile(r"\d+\.\d+\.\d+")


@dataclass(frozen=True)
class Number:
    text: str
    line: dict[str, Any]

    @property
    def value(self) -> float:
        return float(self.text)

    @property
    def is_whole(self) -> bool:
        return self.text.lstrip("+-").isdigit()

    @property
    def rounding(self) -> float:
        """One unit in the last decimal place. numpy drops trailing zeros, so "0.5" and "2." are not that rough."""
        digits, _, exponent = self.text.lower().partition("e")
        decimals = len(digits.partition(".")[2])
        return 1.01 * 10.0 ** min(int(exponent or 0) - decimals, 300) if decimals > 1 else 0.0


@dataclass
class Printed:
    difference: Difference | None = None
    count: int = 0
    fractions: int = 0


def numbers(lines: Iterable[dict[str, Any]]) -> list[Number]:
    found = []
    for line in lines:
        found += [Number(number, line) for number in _NUMBER.findall(_essence(line["text"]))]
    return found


def _essence(text: str) -> str:
    return _VERSION.sub(" ", _INCIDENTAL.sub(" ", text))


def have_same_words(old_lines: Sequence[Any], new_lines: Sequence[Any], is_table: bool) -> bool:
    """In a table, `np.float32(1)` in the place of `1` is another word."""
    if any(_SYMBOLIC.search(line["text"]) for line in old_lines):
        return True
    texts = (_NUMBER.sub(" ", _essence("\n".join(line["text"] for line in side))) for side in (old_lines, new_lines))
    old, new = (_WORD.findall(text if is_table else _WRAPPING.sub(" ", text)) for text in texts)
    return old == new


def other_words(old_lines: Sequence[Any], new_lines: Sequence[Any], rewritten: bool) -> Difference | None:
    """The first line that is no longer printed. A person may reword one, so of theirs only truth values count."""

    def words(line: Any) -> list[str]:
        text = _NUMBER.sub(" ", _WRAPPING.sub(" ", _essence(line["text"])))
        return sorted(_WORD.findall(text)) if rewritten else _TRUTH.findall(text)

    later = map(words, new_lines)
    for line in old_lines:
        wanted = words(line)
        if wanted and not _ABOUT_TENSORFLOW.search(line["text"]) and wanted not in later:
            return Difference(line["step"], f"the new side did not print {quoted(line)}", shown(line["stack"]))
    return None


def compare(
    old_lines: Sequence[Any], new_lines: Sequence[Any], complete: bool, tolerance: Tolerance, raced: Sequence[Any] = ()
) -> Printed:
    """`complete` is False if the old side was stopped early. `raced` holds (old, new) values that are both right."""
    olds, news = numbers(old_lines), numbers(_without_shown_tensors(old_lines, new_lines))
    rtol, atol = tolerance.of_value(np.dtype("float32"))
    result = Printed()
    largest: dict[int, float] = {}
    for number in olds:
        if "[" in number.line["text"] and math.isfinite(number.value) and not number.is_whole:
            largest[id(number.line)] = max(largest.get(id(number.line), 0.0), abs(number.value))

    def agree(old: Number, value: float, rounding: float) -> bool:
        # The entries of an array share its rounding.
        size = max(abs(old.value), min(largest.get(id(old.line), 0.0), 100 * abs(old.value)))
        return abs(old.value - value) <= rounding + atol + rtol * size

    for old, new in zip(olds, news, strict=False):
        if not (math.isfinite(old.value) and math.isfinite(new.value)):
            same = str(old.value) == str(new.value)
        elif old.is_whole and new.is_whole:
            same = old.value == new.value
        else:
            rounding = min(filter(None, (old.rounding, new.rounding)), default=0.0)
            same = agree(old, new.value, rounding) or any(
                agree(old, first, old.rounding) and agree(new, second, new.rounding) for first, second in raced
            )
        if not same:
            result.difference = _difference(old, new)
            return result
        result.count += math.isfinite(old.value)
        result.fractions += math.isfinite(old.value) and not old.is_whole
    if len(news) < len(olds):
        line = olds[len(news)].line
        what = f"the new side did not print {quoted(line)}"
        result.difference = Difference(line["step"], what, shown(line["stack"]))
    elif complete and len(news) > len(olds):
        line = news[len(olds)].line
        result.difference = Difference(None, f"only the new side printed {quoted(line)}", new=shown(line["stack"]))
    return result


def _without_shown_tensors(old_lines: Sequence[Any], new_lines: Sequence[Any]) -> list[Any]:
    """Where the old side printed the name of a tensor, the new side prints its value. That is nothing to compare."""
    if not any(_SYMBOLIC.search(line["text"]) for line in old_lines):
        return list(new_lines)
    shown_value = re.compile(r"tf\.Tensor\(.*?dtype=\w+\)|<(tf\.)?(Variable|Tensor).*?>", re.DOTALL)
    return [{**line, "text": shown_value.sub(" ", line["text"])} for line in new_lines]


def quoted(line: dict[str, Any]) -> str:
    text = " ".join(line["text"].split())
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def _difference(old: Number, new: Number) -> Difference:
    error = abs(old.value - new.value)
    known = math.isfinite(error)
    return Difference(
        old.line["step"],
        f"a printed number was {old.text} and is {new.text}, in {quoted(old.line)}",
        shown(old.line["stack"]),
        shown(new.line["stack"]),
        error if known else None,
        error / abs(old.value) if known and old.value else None,
    )
