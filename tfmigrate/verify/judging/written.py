"""Compares the files that the two sides wrote."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tfmigrate.verify.judging import printed
from tfmigrate.verify.probe.records.closeness import Gap, Tolerance, value_gap
from tfmigrate.verify.probe.records.names import OPTIONAL, PIXELS, partners
from tfmigrate.verify.probe.records.recording import Recording, size_of, squeezed
from tfmigrate.verify.result import Difference

# Only their being there is compared. A log's own lines are compared as they are logged.
_UNREAD = ("plot", "log", "graph", "list of checkpoints")
# These describe TensorFlow 1's graph or its way of saving, and say nothing of the numbers.
_DISPENSABLE = ("graph", "list of checkpoints")
# Another way of saving gives the same weights other names, and adds to them.
_BY_VALUE = ("checkpoint", "weights")


@dataclass
class Written:
    difference: Difference | None = None
    count: int = 0
    not_compared: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare(old: Recording | None, new: Recording | None, variables: list[Any], tolerance: Tolerance) -> Written:
    """None stands for a side that wrote nothing. `variables` are the old side's."""
    olds: dict[str, Any] = old["files"] if old else {}
    news: dict[str, Any] = new["files"] if new else {}
    found, partner_of = Written(), {old_name: name for name, old_name in partners(olds, news).items()}
    counters = {variable["name"] for variable in variables if variable["role"] == "counter"}
    differences, plots = [], []
    for name, file in olds.items():
        other = news[partner_of[name]] if name in partner_of else None
        if other is None and (file["kind"] in _DISPENSABLE):
            found.notes += [f"only the old side describes its graph, in {name}"] * (file["kind"] == "graph")
        elif other is None:
            differences += [Difference(None, f"the new side did not write {name}")] * _has_content(file)
        elif file["kind"] in _UNREAD:
            plots += [name] * (file["kind"] == "plot")
        elif file["digest"] and file["digest"] == other["digest"]:
            found.count += 1
        elif "problem" in file or (file["digest"] and not file["parts"]):
            found.not_compared.append(f"{name} ({file.get('problem', 'its bytes differ, and its format is unknown')})")
        else:
            assert old and new
            found.count += 1
            differences += filter(None, [_Pair(name, old, new, tolerance).difference(file, other, counters)])
    for name in sorted(set(news) - set(partner_of.values())):
        if news[name]["kind"] not in _DISPENSABLE and _has_content(news[name]):
            differences.append(Difference(None, f"only the new side wrote {name}"))
    if plots:
        found.notes.append(
            f"both sides drew {', '.join(plots[:3])}{', ...' * (len(plots) > 3)}; plots are not compared"
        )
    found.difference = next(iter(differences), None)
    return found


def _lines(content: Any) -> list[Any]:
    lines = content.tobytes().decode(errors="replace").splitlines()
    return [{"text": line, "stack": [], "step": None} for line in lines if line.strip()]


def _has_content(file: dict[str, Any]) -> bool:
    """An event file may hold nothing but a graph."""
    return bool(file["kind"] != "summaries" or file["parts"] or "problem" in file)


@dataclass
class _Pair:
    name: str
    old: Recording
    new: Recording
    tolerance: Tolerance

    def difference(self, old: dict[str, Any], new: dict[str, Any], counters: set[str]) -> Difference | None:
        if "problem" in new:
            return Difference(None, f"the new side's {self.name} cannot be used: {new['problem']}")
        if old["kind"] != new["kind"]:
            return Difference(None, f"{self.name} held {old['kind']} and now holds {new['kind']}")
        if old["kind"] == "text":
            return self._text(self.old.array(old["parts"]["text"]), self.new.array(new["parts"]["text"]))
        spare = {key: part for key, part in new["parts"].items() if key not in old["parts"]}
        # An optimizer of Keras keeps its count of steps, and not the powers of its rates.
        is_of_objects = any("/.ATTRIBUTES/" in key for key in spare)
        dispensable = {key for key in old["parts"] if key.endswith(OPTIONAL) or (is_of_objects and key in counters)}
        for key, part in old["parts"].items():
            if key in new["parts"]:
                gap = self._gap(key, part, new["parts"][key])
                if not gap.close:
                    what = f"in {self.name}, {key} {self._change(part, new['parts'][key])}"
                    return Difference(None, what, max_abs=gap.max_abs, max_rel=gap.max_rel)
            elif key not in dispensable and not (old["kind"] in _BY_VALUE and self._takes(part, spare)):
                return Difference(None, f"the new side's {self.name} lacks {key}")
        added = [key for key in spare if not key.endswith(OPTIONAL) and old["kind"] not in _BY_VALUE]
        return Difference(None, f"only the new side's {self.name} has {added[0]}") if added else None

    def _takes(self, part: dict[str, Any], spare: dict[str, Any]) -> bool:
        taken = next((key for key, other in spare.items() if self._gap("", part, other).close), None)
        return spare.pop(taken, None) is not None if taken else False

    def _gap(self, key: str, old: dict[str, Any], new: dict[str, Any]) -> Gap:
        if squeezed(old) != squeezed(new):
            return Gap(False)
        if (old["digest"], old["dtype"]) == (new["digest"], new["dtype"]):
            return Gap(True)
        arrays = self.old.array(old), self.new.array(new)
        if key.endswith(PIXELS):
            # Rounding tips a few pixels to the next level, and JPEG spreads that about.
            error = np.abs(arrays[0].astype(np.float32) - arrays[1].reshape(arrays[0].shape))
            return Gap(bool(error.mean() <= 0.25 and error.max() <= 8), float(error.max()))
        # What a program keeps in double precision has mostly come from single.
        narrow = arrays[0].astype(np.float32) if arrays[0].dtype == np.float64 else arrays[0]
        return value_gap(narrow, arrays[1], self.tolerance)

    def _change(self, old: dict[str, Any], new: dict[str, Any]) -> str:
        if squeezed(old) != squeezed(new):
            return f"had shape {old['shape']} and has {new['shape']}"
        if size_of(old) == 1:
            values = (str(side.array(part).reshape(-1)[0])[:60] for side, part in ((self.old, old), (self.new, new)))
            return "was {} and is {}".format(*values)
        return "differs"

    def _text(self, *contents: Any) -> Difference | None:
        old, new = map(_lines, contents)
        is_table = bool(re.search(r"\.[ct]sv$", self.name))
        same = printed.compare(old, new, True, self.tolerance).difference is None
        if same and printed.have_same_words(old, new, is_table):
            return None
        for number, pair in enumerate(zip(old, new, strict=False)):
            lines = [pair[0]], [pair[1]]
            if printed.compare(*lines, True, self.tolerance).difference or not printed.have_same_words(
                *lines, is_table
            ):
                was, now = map(printed.quoted, pair)
                return Difference(None, f"line {number + 1} of {self.name} was {was} and is {now}")
        return Difference(None, f"{self.name} had {len(old)} lines and has {len(new)}")
