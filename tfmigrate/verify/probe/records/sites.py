"""Reads the rewrite's record: which old run each call of a step function stands for."""

from __future__ import annotations

from typing import Any, Sequence

from .places import holds


def steps_of(run: dict[str, Any], record: Sequence[Any]) -> list[Any] | None:
    """The steps that replaced this run's site. None if the record does not know the site."""
    for place in run["stack"]:
        sites = [site for site in record if holds([place], site["place"]["path"], site["place"]["line"])]
        if sites:
            return [step for site in sites for step in site["steps"]]
    return None


def _serves(step: dict[str, Any], run: dict[str, Any]) -> bool:
    origins = [result["origin"] for result in step["results"]]
    wanted = (value for value in run["values"] if not value["effect"])
    covered = all(any(holds(value["stack"], origin["path"], origin["line"]) for origin in origins) for value in wanted)
    return covered and bool(step["updates_state"] or not run["writes"])


def _key(step: dict[str, Any]) -> tuple[Any, str]:
    return step["path"], step["qualname"]


class Sites:
    def __init__(self, runs: Sequence[Any], record: Sequence[Any]) -> None:
        self.steps = {_key(step): step for site in record for step in site["steps"]}
        self.last = -1
        listed = [[] if run["restarts"] else steps_of(run, record) or [] for run in runs]
        # A site also lists the helpers that compute its defaults, and the steps for its other fetch lists.
        fitting = [{_key(step) for step in steps if _serves(step, run)} for run, steps in zip(runs, listed)]
        self._listed = [set(map(_key, steps)) for steps in listed]
        # Of two runs in one statement, the one that became eager code must not take the other's step.
        taken: dict[Any, set[Any]] = {}
        for run, keys in zip(runs, fitting):
            taken.setdefault(str(run["stack"]), set()).update(keys)
        self._serving = [
            keys or every - taken[str(run["stack"])] for run, keys, every in zip(runs, fitting, self._listed)
        ]

    def pair(self, key: tuple[Any, str]) -> int | None:
        """The next old run that this step serves. None for a helper, or when there is none."""
        later = [number for number in range(self.last + 1, len(self._serving)) if self._serving[number]]
        if later and key in self._listed[later[0]] - self._serving[later[0]]:
            return None
        found = next((number for number in later if key in self._serving[number]), None)
        self.last = self.last if found is None else found
        return found

    def upcoming(self) -> int | None:
        return next((number for number in range(self.last + 1, len(self._serving)) if self._serving[number]), None)
