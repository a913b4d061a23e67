"""Follows the new side's variables through the old side's updates.

Whenever the new side has changed something, its state is compared with the old side's next few states. On a match
it is set to exactly that state, so each update is judged from the same start and rounding cannot grow.
"""

from __future__ import annotations

from typing import Any, Callable, NamedTuple, Sequence

import numpy as np

from ..records import starts
from ..records.closeness import Gap, Tolerance, largest_move, same_start, update_gap, value_gap
from ..records.recording import Recording, digest

# How many of the old side's updates one new step may merge.
LOOKAHEAD = 8


class Tracked:
    """A variable of the new side."""

    def __init__(self, info: dict[str, Any], read: Callable[[], Any], write: Callable[[Any], None]) -> None:
        self.info, self.read, self.write = info, read, write
        self.old: int | None = None
        # The old side's value that it was last given, and the digest of what it held then.
        self.base: dict[str, Any] | None = None
        self.digest = ""


class Mismatch(NamedTuple):
    tracked: Tracked
    old: int
    gap: Gap
    cause: str | None


class State:
    def __init__(self, old: Recording, tolerance: Tolerance) -> None:
        self.old, self.tolerance = old, tolerance
        self.tracked: list[Tracked] = []
        # The first of the old side's runs that has not been passed.
        self.cursor = 0
        self.matched: list[dict[str, Any]] = []
        self.failure: dict[str, Any] | None = None
        self.compared: set[int] = set()
        self.bookkeeping: list[Callable[[], Any]] = []
        # The old variables without a partner whose latest value some variable of the new side has held.
        self.held: set[int] = set()
        self._unheld: set[int] = set()
        self._current = {index: variable["start"] for index, variable in enumerate(old["variables"])}
        self._moves: dict[Any, float] = {}
        self._largest: dict[int, float] = {}
        self._slots_of: dict[int, list[int]] = {}
        for index, variable in enumerate(old["variables"]):
            if variable["role"] == "slot":
                self._slots_of.setdefault(variable["primary"], []).append(index)

    def adopt(self, tracked: Tracked, partner: int | None) -> None:
        self.tracked.append(tracked)
        value = tracked.read()
        tracked.old, tracked.digest = partner, digest(value)
        start = None if partner is None else self.old["variables"][partner]["start"]
        if partner is not None and start is not None:
            draws = self.old["variables"][partner]["draws"]
            tracked.info["start"] = starts.judge(self.old.array(start), value, draws, tracked.info["draws"])
            tracked.base = start
            if tracked.info["start"] in (starts.EXACT, starts.ALIKE):
                self._give(tracked, start, value)

    def upcoming(self) -> list[int]:
        runs = self.old["runs"]
        return [number for number in range(self.cursor, len(runs)) if runs[number]["writes"]][:LOOKAHEAD]

    def settle(self, wrote: bool, place: str | None, conclusive: bool, paired: int | None = None) -> bool:
        """Tries to advance. False if the variables are in no state that the old side had.

        `wrote` says that an update ran, even if it changed nothing. `conclusive` says that it ran to its end.
        `paired` is the old run that it stands for, where that is known.
        """
        changed = self._changed()
        if not changed and not wrote:
            return True
        targets: list[int | None] = list(self.upcoming())
        targets.insert(1, None)
        if paired is not None:
            targets = [number for number in targets[::-1] if number is not None and number <= paired]
            targets = targets or [None]
        first = None
        for target in targets if changed else targets[:1]:
            mismatch = self._try(target, changed)
            if mismatch is None:
                return True
            first = first or (target, mismatch)
        if first and self.failure is None:
            self.failure = {**self._described(*first), "new": place, "conclusive": False}
        if self.failure and conclusive:
            self.failure["conclusive"] = True
        return False

    def drain(self) -> None:
        """At the end: passes the updates that needed nothing of the new side, and fails on the first that did."""
        while self.failure is None and self.upcoming():
            self.settle(True, None, True)

    def look_for_holders(self) -> None:
        """Counters and the totals of metrics live on inside Keras's objects, where only their values can be found."""
        self._unheld -= self.compared
        readers = [*self.bookkeeping, *(tracked.read for tracked in self.tracked if tracked.old is None)]
        values = [value for value in (read() for read in readers) if value is not None] if self._unheld else []
        for index in list(self._unheld):
            old = self.old.array(self._current[index])
            if any(value_gap(old, value, self.tolerance).close for value in values):
                self._unheld.remove(index)
                self.held.add(index)

    def _changed(self) -> set[Tracked]:
        changed = set()
        for tracked in self.tracked:
            value = tracked.read()
            if digest(value) == tracked.digest or self._is_abandoned(tracked):
                continue
            if tracked.info.get("start") not in (None, starts.EXACT) and self._is_late_start(tracked, value):
                continue
            changed.add(tracked)
        return changed

    def _is_abandoned(self, tracked: Tracked) -> bool:
        if tracked.old is None or not self.old["variables"][tracked.old]["abandoned"]:
            return False
        index = str(tracked.old)
        return not any(index in run["changes"] for run in self.old["runs"][self.cursor :])

    def _is_late_start(self, tracked: Tracked, value: Any) -> bool:
        """The program may create a variable with any value, and assign the real one afterwards."""
        if tracked.base is None or tracked.old in self.compared or not same_start(self.old.array(tracked.base), value):
            return False
        # One that was put on the old start is still near it after a small first update.
        was_given = tracked.info["start"] == starts.ALIKE
        if was_given and not value_gap(self.old.array(tracked.base), value, Tolerance(rtol=1e-6, atol=0.0)).close:
            return False
        tracked.info["start"] = starts.EXACT
        self._give(tracked, tracked.base, value)
        return True

    def _try(self, target: int | None, changed: set[Tracked]) -> Mismatch | None:
        runs = self.old["runs"][self.cursor : self.cursor if target is None else target + 1]
        expected = dict(self._current)
        for run in runs:
            expected.update({int(index): value for index, value in run["changes"].items()})
        near_kink = any(run["near_kink"] for run in runs)
        first = None
        orders: list[dict[str, Any]] = [{}, *(runs[-1]["others"] if runs else ())]
        for other in orders:
            accepted = {**expected, **{int(index): value for index, value in other.items()}}
            outcome = self._compare(accepted, changed, near_kink)
            if not isinstance(outcome, Mismatch):
                self._advance(target, expected, changed, outcome, raced=bool(other))
                return None
            first = first or outcome
        return first

    def _compare(self, expected: dict[int, Any], changed: set[Tracked], near_kink: bool) -> Mismatch | list[Any]:
        """For each variable that either side moved: (it, its old partner, the gap, the scale that it is kept at)."""
        results = []
        nearby = self._nearby(expected)
        # An update that is missing says more than the later ones that it puts out of step.
        for number, tracked in sorted(enumerate(self.tracked), key=lambda item: item[1] in changed):
            if tracked.old is None or tracked.info["role"] != "weight" or expected[tracked.old] is None:
                continue
            if tracked not in changed and tracked.base == expected[tracked.old]:
                continue
            slots = self._compare_slots(number, expected, changed, nearby, near_kink)
            if isinstance(slots, Mismatch):
                return slots
            old, new = self.old.array(expected[tracked.old]), tracked.read()
            if tracked.base is None or old.size != new.size or tracked.base["shape"] != list(old.shape):
                gap = value_gap(old, new, self.tolerance)
            else:
                pairs = [
                    (self.old.array(expected[index]), slot.read()) for slot, index, _, scale in slots if scale == 1
                ]
                base = self.old.array(tracked.base)
                gap = update_gap(base, old, new, self.tolerance, nearby(tracked.old), near_kink, pairs)
            if not gap.close:
                moved = tracked.base != expected[tracked.old]
                return Mismatch(tracked, tracked.old, gap, _cause(tracked, gap, moved, tracked in changed, bool(slots)))
            results += [*slots, (tracked, tracked.old, gap, 1.0)]
        return results

    def _compare_slots(
        self, number: int, expected: dict[int, Any], changed: set[Tracked], nearby: Any, near_kink: bool
    ) -> Mismatch | list[Any]:
        """Optimizers order and name their slots as they like, so each new slot may match any of the old ones."""
        free = [index for index in self._slots_of.get(self.tracked[number].old, []) if expected[index]]  # type: ignore[arg-type]
        results = []
        for slot in self.tracked:
            if slot not in changed or slot.info["primary"] != number or not free:
                continue
            new = slot.read()
            free.sort(key=lambda index, slot=slot: (index != slot.old, expected[index] == self._current[index], index))  # type: ignore[misc]
            gaps = []
            for index in free:
                old, base = self.old.array(expected[index]), self.old.array(self._current[index] or expected[index])
                if old.size != new.size:
                    continue
                scale = _velocity_scale(old, new) if "Momentum" in _slot_name(self.old["variables"][index]) else 1.0
                gap = update_gap(base, old, new, self.tolerance, nearby(index), near_kink) if scale == 1 else Gap(True)
                gaps.append((index, gap))
                if gap.close:
                    free.remove(index)
                    results.append((slot, index, gap, scale))
                    break
            if gaps and not gaps[-1][1].close:
                index, gap = gaps[0]
                scaled = f"the new one is {gap.factor:.4g} times the old: " if gap.factor and new.size > 1 else ""
                return Mismatch(slot, index, gap, scaled + "the gradient or the optimizer's settings differ")
        return results

    def _nearby(self, expected: dict[int, Any]) -> Callable[[int], float]:
        """For an old variable: the largest move of its kind in this update, or of its own before."""
        variables = self.old["variables"]
        trained = {variable["name"] for variable in variables if variable["trainable"]}

        def kind_of(index: int, variable: dict[str, Any]) -> Any:
            # A project's own optimizer names its slots as TensorFlow's do, but does not declare them.
            is_slot = variable["role"] == "slot" or variable["name"].rpartition("/")[0] in trained
            return "trained" if variable["trainable"] else _slot_name(variable) if is_slot else index

        kinds = [kind_of(*pair) for pair in enumerate(variables)]
        largest: dict[Any, float] = {}
        for index, kind in enumerate(kinds):
            largest[kind] = max(largest.get(kind, 0.0), self._move(self._current[index], expected[index]))
        return lambda index: max(largest[kinds[index]], self._largest.get(index, 0.0))

    def _move(self, before: Any, after: Any) -> float:
        if not before or not after or before == after or before["shape"] != after["shape"] or "f" not in after["dtype"]:
            return 0.0
        key = before["digest"], after["digest"]
        if key not in self._moves:
            self._moves[key] = largest_move(self.old.array(after), self.old.array(before))
        return self._moves[key]

    def _advance(
        self, target: int | None, expected: Any, changed: set[Tracked], results: list[Any], raced: bool
    ) -> None:
        for tracked, index, _, scale in results:
            tracked.old = index
            self._largest[index] = max(self._largest.get(index, 0.0), self._move(self._current[index], expected[index]))
            self._give(tracked, expected[index], tracked.read(), scale)
            self.compared.add(index)
        for tracked in changed - {result[0] for result in results}:
            tracked.digest = digest(tracked.read())
            tracked.info["changed_alone"] = True
        moved = {index for index, value in expected.items() if value != self._current[index]} - self.compared
        self.held -= moved
        self._unheld |= {index for index in moved if self.old["variables"][index]["role"] != "counter"}
        self._current, self.failure = expected, None
        self.look_for_holders()
        if target is not None:
            gaps: Sequence[Gap] = [gap for tracked, _, gap, _ in results if "float" in tracked.info["dtype"]]
            self.matched.append(
                {
                    "run": target,
                    "finite": sum(gap.evidence for gap in gaps),
                    "blank": sum(not gap.evidence for gap in gaps),
                    "widened": any(gap.widened for gap in gaps),
                    "raced": raced,
                }
            )
            self.cursor = target + 1

    def _give(self, tracked: Tracked, reference: dict[str, Any], like: Any, scale: float = 1.0) -> None:
        value = self.old.array(reference).reshape(like.shape)
        if like.dtype.kind != "S":
            value = np.asarray(value if scale == 1 else value * scale, like.dtype)
        tracked.base, tracked.digest = reference, digest(value)
        tracked.write(value)

    def _described(self, target: int | None, mismatch: Mismatch) -> dict[str, Any]:
        # Of several merged runs, blame the first that changed this variable.
        runs = self.old["runs"]
        passed = range(self.cursor, self.cursor if target is None else target + 1)
        run = next((number for number in passed if str(mismatch.old) in runs[number]["changes"]), target)
        gap = mismatch.gap
        return {
            "run": run,
            "variable": mismatch.old,
            "max_abs": gap.max_abs,
            "max_rel": gap.max_rel,
            "cause": mismatch.cause,
        }


def _slot_name(variable: dict[str, Any]) -> str:
    return str(variable["name"].rpartition("/")[2])


def _velocity_scale(old: Any, new: Any) -> float:
    """Keras's SGD keeps the momentum times minus the learning rate. The weights show whether it is right."""
    old, new = (array.reshape(-1)[: 1 << 22].astype(np.float64) for array in (old, new))
    along = float(np.dot(old, new))
    return along / float(np.dot(old, old)) if along < 0 else 1.0


def _cause(tracked: Tracked, gap: Gap, old_moved: bool, new_moved: bool, slots_agree: bool) -> str | None:
    if not new_moved:
        return "the new side left it unchanged: an update is skipped, or a gradient is cut"
    if not old_moved:
        return "only the new side changed it"
    if gap.max_abs is None:
        return "only one side has NaN or infinity"
    if gap.factor and np.prod(tracked.info["shape"]) > 1 and abs(gap.factor - 1) > 1e-3:
        return f"the new update is {gap.factor:.4g} times the old one: check the learning rate and the loss's reduction"
    return "the gradients agree, so check the optimizer's learning rate and epsilon" if slots_agree else None
