"""How written files, and the parts in them, are named on both sides."""

from __future__ import annotations

import collections
import re
from typing import Iterable

# Ends the name of a part that only one way of writing has.
OPTIONAL = " (moments)"
PIXELS = "pixels"
# Times and random identifiers, which no two runs share.
_VOLATILE = re.compile(r"\d{9,}(\.\d+)?|[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=\btmp)\w{8}")


def partners(olds: Iterable[str], news: Iterable[str]) -> dict[str, str]:
    """Maps the new side's names to the old side's."""
    free = collections.defaultdict(list)
    for name in sorted(olds):
        free[_VOLATILE.sub("*", name)].append(name)
    found = {}
    for name in sorted(news, key=lambda name: (name not in free[_VOLATILE.sub("*", name)], name)):
        alike = free[_VOLATILE.sub("*", name)]
        if alike:
            found[name] = alike.pop(alike.index(name) if name in alike else 0)
    return found
