"""Looks up what to do about a TF1 name that is not rewritten."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _patterns() -> dict[str, str]:
    entries = tomllib.loads(Path(__file__).with_name("advice.toml").read_text())["advice"]
    return {pattern: entry["text"] for entry in entries for pattern in entry["names"].split()}


def advice_for(name: str) -> str | None:
    def matches(pattern: str) -> bool:
        return name.startswith(pattern[:-1]) if pattern.endswith("*") else f"{name}.".startswith(f"{pattern}.")

    best = max(filter(matches, _patterns()), key=len, default=None)
    return _patterns()[best] if best else None
