"""Decides which new variable stands for which old one, from names and order. Values play no part, so a swap shows."""

from __future__ import annotations

import collections
import re
from typing import Any, Sequence

from .places import holds
from .recording import squeezed

# Names that a library numbers by itself, differently in each version.
_AUTOMATIC = re.compile(r"(variable|dense|conv\w*?|batch_?norm\w*?|fully_connected|model|sequential)(_\d+)?")


def _words(variable: dict[str, Any]) -> set[str]:
    words = (word.lower().strip("_") for word in [*re.split(r"[/.]", variable["name"]), *variable["labels"]])
    return {word for word in words if not _AUTOMATIC.fullmatch(word)}


def _is_recorded(entry: dict[str, Any], old: dict[str, Any]) -> bool:
    return holds(old["stack"][:1], entry["origin"]["path"], entry["origin"]["line"])


def _is_owned(owner: str, new: dict[str, Any]) -> bool:
    holder, _, attribute = owner.rpartition(".")
    return attribute in new["labels"] and (not holder or holder in new["classes"])


def guess(new: dict[str, Any], olds: Sequence[dict[str, Any]], taken: set[int], record: Sequence[Any]) -> int | None:
    """The likeliest partner for a variable, when the ones that come after it are not known yet."""
    owners = [entry for entry in record if _is_owned(entry["owner"], new)]

    def likeness(index: int) -> Any:
        old = olds[index]
        recorded = any(_is_recorded(entry, old) for entry in owners)
        exact = new["exact"] and old["name"] == new["name"]
        return exact, recorded, len(_words(old) & _words(new)), old["trainable"] == new["trainable"], -index

    free = (index for index, old in enumerate(olds) if index not in taken and _group(old) == _group(new))
    return max(free, key=likeness, default=None)


def grounds(old: dict[str, Any], new: dict[str, Any], record: Sequence[Any]) -> str:
    """The strongest reason to think that two partners belong together."""
    if new["exact"] and old["name"] == new["name"]:
        return "TF1 name"
    if any(_is_recorded(entry, old) and _is_owned(entry["owner"], new) for entry in record):
        return "the rewrite's record"
    return "shape, order and likeness of name"


def _group(variable: dict[str, Any]) -> Any:
    return variable["role"], squeezed(variable), "float" in variable["dtype"]


def pairs(
    olds: Sequence[dict[str, Any]], news: Sequence[dict[str, Any]], record: Sequence[Any], by_use: bool = False
) -> dict[int, int]:
    """Maps new indices to old ones. Variables that nothing tells apart go in the order of their layers' creation.

    With `by_use`, they go in the order of their own, which for a Keras layer is that of first use.
    """
    groups: dict[Any, tuple[set[int], set[int]]] = collections.defaultdict(lambda: (set(), set()))
    for side, variables in enumerate((olds, news)):
        for index, variable in enumerate(variables):
            if variable["role"] == "weight":
                groups[_group(variable)][side].add(index)
    parts = list(groups.values())
    for old_set, new_set, certain in _evidence(olds, news, record):
        parts = [piece for part in parts for piece in _split(part, old_set, new_set, certain)]
    found: dict[int, int] = {}
    for old_part, new_part in parts:
        # Keras builds only what is used, so variables that no run used are the first to go without a partner.
        kept = sorted(sorted(old_part, key=lambda index: (olds[index]["last_use"] is None, index))[: len(new_part)])
        found.update(zip(sorted(new_part, key=lambda index: (0 if by_use else news[index]["order"], index)), kept))
    return found


def _evidence(olds: Sequence[Any], news: Sequence[Any], record: Sequence[Any]) -> list[tuple[set[int], set[int], bool]]:
    """Sets of old and new variables that belong together, strongest first, and whether their sizes may differ."""
    found = []
    old_names, new_names = _by(olds, lambda old: [old["name"]]), _by(news, lambda new: [new["name"]] * new["exact"])
    for name, holders in new_names.items():
        if len(holders) == len(old_names[name]):
            found.append((old_names[name], holders, True))
    for owner in dict.fromkeys(entry["owner"] for entry in record):
        entries = [entry for entry in record if entry["owner"] == owner]
        old_set = {index for index, old in enumerate(olds) if any(_is_recorded(entry, old) for entry in entries)}
        found.append((old_set, {index for index, new in enumerate(news) if _is_owned(owner, new)}, True))
    old_words, new_words = _by(olds, _words), _by(news, _words)
    found += [(old_words[word], new_words[word], False) for word in sorted(set(old_words) & set(new_words))]
    old_flags, new_flags = (_by(side, lambda variable: [variable["trainable"]]) for side in (olds, news))
    return [*found, (old_flags[True], new_flags[True], False), (old_flags[False], new_flags[False], False)]


def _by(variables: Sequence[Any], keys_of: Any) -> dict[Any, set[int]]:
    holders = collections.defaultdict(set)
    for index, variable in enumerate(variables):
        for key in keys_of(variable):
            holders[key].add(index)
    return holders


def _split(part: tuple[set[int], set[int]], old_set: set[int], new_set: set[int], certain: bool) -> list[Any]:
    old_inside, new_inside = part[0] & old_set, part[1] & new_set
    if not old_inside or not new_inside or not (certain or len(old_inside) == len(new_inside)):
        return [part]
    return [(old_inside, new_inside), (part[0] - old_inside, part[1] - new_inside)]
