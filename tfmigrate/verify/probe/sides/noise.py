"""Hands the new side the old side's random draws, in order, and notices noise that is frozen or has a fixed seed."""

from __future__ import annotations

import collections
from typing import Any, Iterable

from ..records.places import shown
from ..records.recording import Recording
from ..steadying.draws import Draw, key_for


class Noise:
    def __init__(self, old: Recording, plan: dict[str, Any]) -> None:
        self.old, self.plan = old, plan
        # Eager draws that may become a variable's initial value, and the latest draw of each op in a graph.
        self.recent: list[dict[str, Any]] = []
        self.latest: dict[int, dict[str, Any]] = {}
        # For each call whose ops ran out of order: the rank that each draw should have had.
        self.ranks: dict[int, dict[str, int]] = {}
        self.faults: list[dict[str, Any]] = []
        # Lines whose draws the old side may have pruned: without them, a call has as many as it was offered.
        self.surplus: dict[str | None, None] = {}
        self._places: dict[int, str | None] = {}
        # Counts the times that the program has started over with a new seed or session.
        self.era = 0
        self._totals: collections.Counter[int] = collections.Counter()
        self._keys: dict[Any, int] = {}
        self._given: set[int] = set()
        self._taken: set[int] = set()
        self._pipeline_ops: dict[int, int] = {}
        self._call: int | None = None
        self._turns: collections.Counter[int] = collections.Counter()
        self._answers: dict[tuple[int, int], int] = {}
        self._arrivals: dict[Any, list[tuple[int, int]]] = {}
        self._offered: dict[Any, list[Any]] = {}

    def begin(self, call: int) -> None:
        self._call, self._answers, self._arrivals, self._offered = call, {}, {}, {}
        self.repeat()

    def repeat(self) -> None:
        self._turns.clear()

    def end(self) -> None:
        if self._call is not None and any(arrivals != sorted(arrivals) for arrivals in self._arrivals.values()):
            self.ranks[self._call] = {
                f"{turn}.{op}": rank
                for group in self._arrivals.values()
                for rank, (turn, op) in enumerate(sorted(group))
            }
        for group, arrivals in self._arrivals.items():
            counts = collections.Counter(self._places[op] for _, op in arrivals)
            spare = len(arrivals) - len(self._offered[group])
            self.surplus.update({place: None for place, count in counts.items() if count == spare < len(arrivals)})
        self._call = None

    def choose(self, draw: Draw, runs: Iterable[int], step: int, starting: bool) -> int:
        """`runs` are the old runs whose draws this one may take. `starting` marks an initializer in a session."""
        self._totals[draw.op] += 1
        if draw.context == "pipeline":
            return key_for(
                "pipeline", self._pipeline_ops.setdefault(draw.op, len(self._pipeline_ops)), self._totals[draw.op]
            )
        turn = (self._turns[draw.op], draw.op)
        if draw.context == "graph" and self._call is not None:
            self._turns[draw.op] += 1
            if turn in self._answers:
                return self._answers[turn]
        name = f"{draw.op}.{self._totals[draw.op]}"
        wanted = self.plan.get("draws", {}).get(name)
        if wanted is None and "draws" not in self.plan and (starting or draw.context != "graph"):
            wanted = self._initial(draw, None if starting or draw.context == "initializer" else max(runs, default=step))
        initial = wanted is not None
        place = self._places[draw.op] = shown(draw.stack)
        if wanted is None and not starting and place not in self.plan.get("pruned", ()):
            wanted = self._of_step(draw, turn, runs)
        key, fault = self._allowed(draw, wanted, self.era if initial else None, key_for("new", name))
        noted = {"name": name, "kind": draw.kind, "size": draw.size, "key": key, "fault": fault}
        self.latest[draw.op] = noted
        if draw.context != "graph":
            self.recent = [*self.recent[-15:], noted]
        if fault and not initial and len(self.faults) < 100:
            self.faults.append({"step": step, "cause": fault})
        self._answers[turn] = key
        return key

    def _allowed(self, draw: Draw, wanted: int | None, era: int | None, fresh: int) -> tuple[int, str | None]:
        """The new side repeats values exactly when it really would, whatever the old side did."""
        identity, place = (draw.kind, draw.size, draw.identity, era), shown(draw.stack) or "the new side"
        if identity in self._keys:
            repeats = (
                f"the random op at {place} repeats values drawn before: a seed is fixed, or an initializer is shared"
            )
            return self._keys[identity], None if wanted == self._keys[identity] else repeats
        fault = f"the old side repeated values drawn before, and {place} does not" if wanted in self._given else None
        key = self._keys[identity] = fresh if wanted is None or fault else wanted
        self._given.add(key)
        return key, fault

    def _initial(self, draw: Draw, horizon: int | None) -> int | None:
        for variable in self.old["variables"]:
            for entry in variable["draws"] if horizon is None or variable["born"] <= horizon else ():
                if self._fits(entry, draw):
                    return self._take(entry)
        return None

    def _of_step(self, draw: Draw, turn: tuple[int, int], numbers: Iterable[int]) -> int | None:
        runs = (self.old["runs"][number] for number in numbers)
        if draw.context == "initializer":
            runs = (run for run in runs if run["restarts"])
        elif self.plan.get("skip_idle"):
            runs = (run for run in runs if run["writes"] or not run["idle_noise"])
        fitting = (entry for run in runs for entry in run["draws"] if self._fits(entry, draw))
        if draw.context != "graph" or self._call is None:
            return self._take(next(fitting, None))
        group = draw.kind, draw.size
        if group not in self._offered:
            self._offered[group], self._arrivals[group] = list(fitting), []
        rank = (
            self.plan.get("ranks", {}).get(str(self._call), {}).get(f"{turn[0]}.{turn[1]}", len(self._arrivals[group]))
        )
        self._arrivals[group].append(turn)
        return self._take(self._offered[group][rank] if rank < len(self._offered[group]) else None)

    def _fits(self, entry: dict[str, Any], draw: Draw) -> bool:
        return (entry["kind"], entry["size"]) == (draw.kind, draw.size) and id(entry) not in self._taken

    def _take(self, entry: dict[str, Any] | None) -> int | None:
        if entry is None:
            return None
        self._taken.add(id(entry))
        return int(entry["key"])

    def undrawn(self) -> dict[int, str | None]:
        """For each old run with a draw that the new side never asked for: where it was drawn."""
        return {
            number: shown(entry["stack"])
            for number, run in enumerate(self.old["runs"])
            for entry in run["draws"]
            if id(entry) not in self._taken and not run["idle_noise"]
        }
