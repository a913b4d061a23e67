"""Judges a new variable's initial value before it is replaced by the old one's, so no wrong initializer is hidden."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np

from .closeness import same_distribution, same_start

_SAMPLE = 1 << 20
_FEWEST_FOR_STATISTICS = 8

EXACT, ALIKE = "exact", "alike"


def judge(old: Any, new: Any, old_draws: Sequence[Any], new_draws: Sequence[Any]) -> str:
    """EXACT, ALIKE (other draws, from what may be the same distribution), or else what is wrong."""
    if same_start(old, new):
        return EXACT
    if old.dtype.kind != "f" or new.dtype.kind != "f":
        return "the initial values differ"
    old, new = (array.reshape(-1)[:_SAMPLE].astype(np.float64) for array in (old, new))
    summary = f"the initializer differs: {_described(old)} became {_described(new)}"
    old_own = [draw for draw in old_draws if draw["size"] >= old.size]
    new_own = [draw for draw in new_draws if draw["size"] >= old.size][-1:]
    if old_own and new_own:
        if new_own[0].get("fault"):
            return str(new_own[0]["fault"])
        if old_own[-1]["kind"] != new_own[0]["kind"]:
            return f"the initializer differs: a {old_own[-1]['kind']} distribution became a {new_own[0]['kind']} one"
        if old_own[-1]["key"] == new_own[0]["key"]:
            return summary
    if not (old_draws or new_draws) or old.size < _FEWEST_FOR_STATISTICS and not (old_draws and new_draws):
        return summary
    if old.size > 1 and min(np.ptp(old), np.ptp(new)) == 0:
        return summary
    return ALIKE if same_distribution(old, new) else summary


def _described(values: Any) -> str:
    if np.ptp(values) == 0:
        return f"{values[0]:.4g}"
    return f"mean {values.mean():.3g} and spread {values.std():.3g}"
