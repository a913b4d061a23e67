"""Compares the two sides' variables as they were made: number, shape, dtype, trainability and initial value."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tfmigrate.verify.probe.records import pairing, starts
from tfmigrate.verify.probe.records.places import shown
from tfmigrate.verify.probe.records.recording import Recording, size_of
from tfmigrate.verify.result import Difference


@dataclass
class Structure:
    difference: Difference | None = None
    # Why the variables cannot be matched at all.
    obstacle: str | None = None
    # How many variables were matched, by each kind of evidence.
    paired: Counter[str] = field(default_factory=Counter)
    alike: list[str] = field(default_factory=list)
    # Variables without a counterpart that no step changed. Their values show in those that were computed from them.
    constants: list[str] = field(default_factory=list)
    never_reached: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def compare(old: Recording, new: Recording, record: dict[str, Any]) -> Structure:
    found, recorded = Structure(), record["rewritten"]
    partners = {variable["old"]: variable for variable in new["variables"] if variable["role"] == "weight"}
    changed = {int(index) for run in old["runs"] for index in run["changes"]}
    lost = []
    for index, variable in enumerate(old["variables"]):
        name, used = f"variable {variable['name']}", variable["last_use"] is not None
        if variable["role"] == "slot" and index in changed and index not in (*new["compared"], *new["held"]):
            found.not_compared.append(f"optimizer slot {variable['name']}")
        if variable["role"] == "tally" and index in changed and index not in new["held"]:
            found.not_compared.append(f"{name}, which has no counterpart")
        if variable["role"] != "weight":
            continue
        if not used:
            found.never_reached.append(name)
        if index in partners:
            found.paired[pairing.grounds(variable, partners[index], record["variables"])] += 1
            found.difference = found.difference or _mismatch(variable, partners[index], recorded)
            found.alike += [variable["name"]] * (partners[index].get("start") == starts.ALIKE)
        elif index in changed and _is_weight(variable) and (variable["trainable"] or index not in new["held"]):
            lost.append(variable)
        elif index in new["held"]:
            found.paired["value"] += 1
        elif index in changed:
            found.not_compared.append(f"{name}, which has no counterpart")
        elif used:
            found.constants.append(variable["name"])
    extra = [variable for variable in new["variables"] if variable["role"] == "weight" and variable["old"] is None]
    trained = [variable for variable in extra if variable["trainable"] and variable.get("changed_alone")]
    if trained and not old["runs"]:
        found.obstacle = "the old side ran no step, and verify does not watch TensorFlow 1's eager mode"
    elif lost and not recorded and sum(map(size_of, lost)) == sum(size_of(each) for each in extra if each["trainable"]):
        shapes = (", ".join(str(variable["shape"]) for variable in side[:4]) for side in (lost, extra))
        found.obstacle = "the weights are laid out differently, so they cannot start equal: {} became {}".format(
            *shapes
        )
    elif lost:
        other = f" ({extra[0]['name']} has {extra[0]['shape']})" if extra else ""
        what = f"variable {lost[0]['name']} of shape {lost[0]['shape']} has no counterpart{other}"
        cause = "it is missing, has another shape, or is now shared"
        found.difference = Difference(
            None, what, shown(lost[0]["stack"]), shown(extra[0]["stack"]) if extra else None, cause=cause
        )
    elif trained:
        what = f"only the new side trains a variable {trained[0]['name']} of shape {trained[0]['shape']}"
        found.difference = Difference(None, what, new=shown(trained[0]["stack"]), cause="weights are no longer shared")
    return found


def _is_weight(variable: dict[str, Any]) -> bool:
    return "float" in variable["dtype"] and bool(variable["trainable"] or size_of(variable) > 1)


def unshared(new: Recording) -> str | None:
    """A hint for when the numbers differ."""
    for variable in new["variables"]:
        if variable["role"] == "weight" and variable["old"] is None and variable["trainable"]:
            place = shown(variable["stack"])
            return f"the new side has an extra variable {variable['name']} ({place}): weights may no longer be shared"
    return None


def _mismatch(old: dict[str, Any], new: dict[str, Any], recorded: bool) -> Difference | None:
    what = cause = None
    if old["dtype"] != new["dtype"] and (recorded or "float" in old["dtype"]):
        what = f"was {old['dtype']} and is {new['dtype']}"
    elif recorded and old["shape"] != new["shape"]:
        what = f"had shape {old['shape']} and has {new['shape']}"
    elif recorded and old["trainable"] != new["trainable"] and "float" in old["dtype"]:
        what = "is no longer trainable" if old["trainable"] else "has become trainable"
    elif new.get("start") not in (None, starts.EXACT, starts.ALIKE):
        what, cause = "starts differently", new["start"]
    if what is None:
        return None
    return Difference(None, f"variable {old['name']} {what}", shown(old["stack"]), shown(new["stack"]), cause=cause)
