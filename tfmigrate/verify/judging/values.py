"""Finds each value that the old side fetched among those that the new side returned or read."""

import bisect
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tfmigrate.verify.probe.records.closeness import Gap, Tolerance, value_gap
from tfmigrate.verify.probe.records.places import holds, shown
from tfmigrate.verify.probe.records.recording import Recording, size_of, squeezed
from tfmigrate.verify.probe.records.sites import steps_of
from tfmigrate.verify.result import Difference, Series


@dataclass
class Values:
    difference: Difference | None = None
    count: int = 0
    floats: int = 0
    # Values for which neither the record nor a session said which result stands for them.
    searched: int = 0
    # Values that were NaN or infinite on both sides.
    blank: int = 0
    not_compared: dict[str, None] = field(default_factory=dict)
    raced_at: dict[str, None] = field(default_factory=dict)
    raced: list[tuple[float, float]] = field(default_factory=list)
    series: dict[str, Series] = field(default_factory=dict)


@dataclass
class _Output:
    event: dict[str, Any]
    described: dict[str, Any]
    claimed: bool = False


def compare(old: Recording, new: Recording, record: dict[str, Any], tolerance: Tolerance, steps: int) -> Values:
    """Compares the values of the first `steps` runs."""
    return _Search(old, new, record, tolerance).through(steps)


class _Search:
    def __init__(self, old: Recording, new: Recording, record: dict[str, Any], tolerance: Tolerance) -> None:
        self.old, self.new, self.record, self.tolerance = old, new, record, tolerance
        self.found = Values()
        self.paired: dict[int, list[_Output]] = {}
        self.nearby: dict[int, list[_Output]] = {}
        updates = [number for number, run in enumerate(old["runs"]) if run["writes"]] + [len(old["runs"])]
        for event in new["results"]:
            outputs = [_Output(event, described) for described in event["outputs"]]
            if event["run"] is not None:
                self.paired.setdefault(event["run"], []).extend(outputs)
                continue
            # With no run of its own, it may stand for any from the update before it to the update after.
            before, after = event["passed"]
            last = after - 1 if after > before else updates[bisect.bisect_left(updates, after)]
            for number in range(max(before - (after == before), 0), last + 1):
                self.nearby.setdefault(number, []).extend(outputs)

    def through(self, steps: int) -> Values:
        wanted = [(number, value) for number, run in enumerate(self.old["runs"][:steps]) for value in run["values"]]
        # Only once every value has taken its match can the outputs that are left over count against the rest.
        for number, value in [(number, value) for number, value in wanted if not self._claim(number, value)]:
            difference = self._explain(number, value)
            self.found.difference = self.found.difference or difference
        for series in self.found.series.values():
            points = sorted(zip(series.steps, series.old, series.new, strict=True))
            series.steps, series.old, series.new = (list(column) for column in zip(*points, strict=True))
        return self.found

    def _named(self, number: int, value: dict[str, Any]) -> list[_Output]:
        """The outputs that are known to stand for this value."""
        named = []
        for output in self.paired.get(number, []):
            origin = output.described.get("origin")
            at_origin = origin and holds(value["stack"], origin["path"], origin["line"])
            if at_origin or output.described.get("position") == value["position"]:
                named.append(output)
        return named

    def _candidates(self, number: int, value: dict[str, Any]) -> list[_Output]:
        return self._named(number, value) or [*self.paired.get(number, []), *self.nearby.get(number, [])]

    def _gap(self, reference: dict[str, Any], output: _Output) -> Gap:
        if output.described["array"] is None or squeezed(reference) != squeezed(output.described):
            return Gap(False)
        return value_gap(self.old.array(reference), self.new.array(output.described["array"]), self.tolerance)

    def _has_other_type(self, reference: dict[str, Any], output: _Output) -> bool:
        if output.event["run"] is not None:
            return _retyped(reference, output)
        # A person may count in floats on purpose. The rewrite does not.
        return self.record["rewritten"] and ("f" in reference["dtype"]) != ("f" in output.described["dtype"])

    def _claim(self, number: int, value: dict[str, Any], shared: bool = False) -> bool:
        for reference in [value["array"], *value["others"]]:
            for output in self._candidates(number, value):
                if (output.claimed and not shared) or self._has_other_type(reference, output):
                    continue
                gap = self._gap(reference, output)
                if gap.close:
                    output.claimed = True
                    self._count(number, value, output, gap, raced=reference is not value["array"])
                    return True
        return False

    def _count(self, number: int, value: dict[str, Any], output: _Output, gap: Gap, raced: bool) -> None:
        found = self.found
        found.count += gap.evidence
        found.searched += gap.evidence and not self._named(number, value)
        found.floats += gap.evidence and "f" in value["array"]["dtype"]
        found.blank += not gap.evidence and size_of(value["array"]) > 0
        self._plot(number, value, output)
        if raced:
            found.raced_at[shown(self.old["runs"][number]["stack"]) or "a run"] = None
            sides = self.old.array(value["array"]), self.new.array(output.described["array"])
            found.raced += zip(*(side.reshape(-1)[:100].astype(float).tolist() for side in sides), strict=True)

    def _plot(self, number: int, value: dict[str, Any], output: _Output) -> None:
        stored = output.described["array"]
        if stored and size_of(value["array"]) == size_of(stored) == 1 and "f" in stored["dtype"]:
            pair = float(self.old.array(value["array"]).item()), float(self.new.array(stored).item())
            if all(map(math.isfinite, pair)):
                series = self.found.series.setdefault(_label(value), Series(_label(value)))
                series.steps.append(number + 1)
                series.old.append(pair[0])
                series.new.append(pair[1])

    def _explain(self, number: int, value: dict[str, Any]) -> Difference | None:
        run, reference = self.old["runs"][number], value["array"]
        steps = steps_of(run, self.record["runs"])
        free = [output for output in self._candidates(number, value) if not output.claimed]
        if not self._named(number, value):
            # A step may return more than a site asked for, and a helper step's result was never fetched.
            free = [output for output in free if output.event["kind"] != "step" or output.event["run"] == number]
            if steps is None or value["effect"] or number in self.paired:
                free = [output for output in free if squeezed(output.described) == squeezed(reference)]
        rivals = sorted(free, key=lambda output: squeezed(output.described) != squeezed(reference))
        if (not rivals or value["effect"]) and self._claim(number, value, shared=True):
            return None
        if value["effect"] and not self._named(number, value):
            return None
        runs = (output for output in self.paired.get(number, ()) if output.event["kind"] == "run")
        is_float = "f" in reference["dtype"]
        if run.get("library") and not any(is_float or squeezed(one.described) == squeezed(reference) for one in runs):
            # Another loop need not fetch the same, and keeps its counts in Python.
            if self._claim(number, value, shared=True) or not is_float:
                return None
            rivals, steps = [], None
        if rivals:
            return self._difference(number, value, rivals[0])
        if steps and size_of(reference):
            what = f"the new side did not compute {value['name']}"
            return Difference(
                number + 1, what, shown(value["stack"]), cause=f"{steps[0]['qualname']} did not return it"
            )
        self.found.not_compared[f"{_label(value)}, which the new side does not return"] = None
        return None

    def _difference(self, number: int, value: dict[str, Any], output: _Output) -> Difference:
        reference, described = value["array"], output.described
        gap, cause = self._gap(reference, output), None
        what = f"the value of {value['name']} differs"
        if reference["shape"] != described["shape"]:
            what = f"{value['name']} had shape {reference['shape']} and has {described['shape']}"
            cause = "a reduction or an axis differs"
        elif _retyped(reference, output):
            what = f"{value['name']} was {np.dtype(reference['dtype'])} and is {np.dtype(described['dtype'])}"
        elif size_of(reference) == 1 and described["array"]:
            what = f"{value['name']} was {_one(self.old, reference)} and is {_one(self.new, described['array'])}"
        if gap.factor and gap.factor > 0 and not math.isclose(gap.factor, 1, rel_tol=0.3):
            ratio = max(gap.factor, 1 / gap.factor)
            if math.isclose(ratio, round(ratio), rel_tol=1e-4):
                cause = f"one is {round(ratio)} times the other: a sum stands for a mean, or the reverse"
        self._plot(number, value, output)
        places = shown(value["stack"]) or shown(self.old["runs"][number]["stack"]), output.event["place"]
        return Difference(number + 1, what, *places, gap.max_abs, gap.max_rel, cause)


def _retyped(reference: dict[str, Any], output: _Output) -> bool:
    if "S" in reference["dtype"]:
        return False
    return (reference["dtype"], reference["shape"]) != (output.described["dtype"], output.described["shape"])


def _label(value: dict[str, Any]) -> str:
    return f"{value['name']} ({shown(value['stack'])})" if value["stack"] else str(value["name"])


def _one(recording: Recording, reference: dict[str, Any]) -> str:
    return str(recording.array(reference).reshape(-1)[0])[:60]
