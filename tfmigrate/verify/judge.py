"""Turns what the two sides recorded into a verdict."""

from typing import Any

from tfmigrate.verify import printed, rehearsed, structure, values
from tfmigrate.verify.probe.closeness import Tolerance
from tfmigrate.verify.probe.places import holds, shown
from tfmigrate.verify.probe.recording import Recording
from tfmigrate.verify.result import Check, Coverage, Difference, Verdict, counted

_LIMITS = {
    "time": "stopped early to stay quick; pass --steps to go further",
    "size": "stopped early, since the recording had reached its size limit",
}
_NOT_THE_ENVIRONMENT = ("tensorflow", "tf_support", "keras", "absl")


def unusable(old: Recording) -> str | None:
    """Why the old side cannot serve as a reference."""
    if old["end"] == "timeout":
        return "the old side ran out of time; raise --timeout or lower --steps"
    if old["end"] == "fault":
        return _error("verify itself failed", old["error"])
    if old["end"] == "crash":
        said = _error("the old side crashed", old["error"])
        advise = old["emulated"] and "--tf1-python" not in said
        return said + " (TensorFlow 1 was emulated; if it runs on the real one, pass --tf1-python)" * advise
    if not old["runs"]:
        cause = next((_error(", after a statement failed", error) for error in old["samples"].get("skipped", ())), "")
        return f"the old side ran no step{cause}"
    if unpinned := next((run for run in old["runs"] if run["unpinned"]), None):
        return f"verify cannot give both sides the same {unpinned['unpinned'][0]}, used at {shown(unpinned['stack'])}"
    return None


def _error(event: str, error: dict[str, Any]) -> str:
    return f"{event}{' at ' + str(shown(error['stack'])) if error['stack'] else ''}: {error['text']}"


def judge(check: Check, old: Recording, new: Recording, record: dict[str, Any], tolerance: Tolerance) -> None:
    """Fills in `check`."""
    ended = new["end"] in ("finished", "cut")
    failure = new["failure"] if ended or (new["failure"] and new["failure"]["conclusive"]) else None
    steps = len(old["runs"]) if ended else new["reached"]
    if failure:
        steps = min(steps, new["cursor"] if failure["run"] is None else failure["run"]) + 1
    shapes = structure.compare(old, new, record)
    fetched = values.compare(old, new, record, tolerance, steps)
    lines = printed.compare(old["printed"], new["printed"], old["end"] == "finished", tolerance, fetched.raced)
    _cover(check, old, new, record, shapes, fetched, lines)

    later = [fetched.difference, failure and _state_difference(old, new, failure), lines.difference if ended else None]
    numbers = min(filter(None, later), key=lambda found: found.step or len(old["runs"]) + 1, default=None)
    if numbers:
        numbers.cause = _cause(new, numbers)
    crash = new["end"] == "crash" and not _lacks_package(old, new)
    found = (shapes.difference if ended else None) or numbers
    if astray := rehearsed.astray(new, found, crash):
        check.summary = astray
    elif crash and (numbers is None or (numbers.step or 0) > new["reached"]):
        what = f"the new side crashed: {new['error']['text']}"
        _differs(check, Difference(new["reached"] + 1, what, new=shown(new["error"]["stack"])))
    elif shapes.obstacle and ended:
        check.summary = shapes.obstacle
    elif difference := found or (ended and _shuffling(old, new)):
        _differs(check, difference)
    elif not ended:
        check.summary = _unfinished(new)
    elif lacking := _lacking_evidence(new, fetched, lines):
        check.summary = lacking
    else:
        check.verdict = Verdict.EQUAL
        check.summary = f"no difference in {counted(check.coverage.steps, 'step')}"


def _differs(check: Check, difference: Difference) -> None:
    check.verdict, check.difference = Verdict.DIFFERS, difference
    check.summary = f"step {difference.step}: {difference.what}" if difference.step else difference.what
    # What comes after a difference was not compared for that reason alone.
    check.coverage.not_compared, check.evidence = [], []


def _lacks_package(old: Recording, new: Recording) -> bool:
    """The old side imported it from its environment, so the fault is in the new environment."""
    package = (new["error"]["missing"] or "").partition(".")[0]
    return package in old["packages"] and package not in (*_NOT_THE_ENVIRONMENT, *new["packages"])


def _unfinished(new: Recording) -> str:
    if new["end"] == "timeout":
        return "the new side ran out of time; raise --timeout or lower --steps"
    if new["end"] == "fault":
        return _error("verify itself failed", new["error"])
    return f"the new side's Python lacks {new['error']['missing']}: install it, or pass --tf2-python"


def _lacking_evidence(new: Recording, fetched: values.Values, lines: printed.Printed) -> str | None:
    finite, blank = (sum(match[kind] for match in new["matched"]) for kind in ("finite", "blank"))
    if (blank and not finite) or (fetched.blank and not (fetched.floats or finite)):
        return "the results are NaN or infinite on both sides, which shows nothing"
    if not (finite or fetched.count or lines.fractions):
        return "nothing was compared: no variable was updated, and no result was returned or printed"
    return None


def _state_difference(old: Recording, new: Recording, failure: dict[str, Any]) -> Difference:
    variable = old["variables"][failure["variable"]]
    number = new["cursor"] if failure["run"] is None else failure["run"]
    run = old["runs"][min(number, len(old["runs"]) - 1)]
    kind = "optimizer slot" if variable["role"] == "slot" else "variable"
    what = f"the update of {kind} {variable['name']} differs"
    errors = failure["max_abs"], failure["max_rel"]
    return Difference(number + 1, what, shown(run["stack"]), failure["new"], *errors, failure["cause"])


def _shuffling(old: Recording, new: Recording) -> Difference | None:
    if bool(old["shuffles"]) == bool(new["shuffles"]):
        return None
    old_place, new_place = (shown(side["shuffles"][0]["stack"]) if side["shuffles"] else None for side in (old, new))
    return Difference(
        None, f"only the {'old' if old['shuffles'] else 'new'} side shuffles its data set", old_place, new_place
    )


def _cause(new: Recording, difference: Difference) -> str | None:
    number = (difference.step or 0) - 1
    for fault in new["noise_faults"]:
        if fault["step"] <= number:
            return str(fault["cause"])
    if str(number) in new["undrawn"]:
        place = new["undrawn"][str(number)]
        return f"the noise at {place} is not drawn on the new side: it is frozen, missing or of another shape"
    for event in new["results"]:
        if event["run"] == number and event["other_input"]:
            return f"the step is given another value for {event['other_input']}"
    return structure.unshared(new) or difference.cause


def _cover(
    check: Check,
    old: Recording,
    new: Recording,
    record: dict[str, Any],
    shapes: structure.Structure,
    fetched: values.Values,
    lines: printed.Printed,
) -> None:
    stacks = [place for run in old["runs"] for place in run["stack"]]
    loaded = {place[0] for place in stacks}
    sites = (site for site in record["runs"] if site["steps"] and site["place"]["path"] in {*loaded, *record["files"]})
    missed = (site["place"] for site in sites if not holds(stacks, site["place"]["path"], site["place"]["line"]))
    updates = sum(bool(match["finite"]) for match in new["matched"])
    check.coverage = Coverage(
        len(old["runs"]),
        updates,
        fetched.count,
        shapes.paired.total(),
        lines.count,
        [*dict.fromkeys(f"the run at {place['path']}:{place['line']}" for place in missed), *shapes.never_reached],
        [*fetched.not_compared, *shapes.not_compared],
    )
    check.series = list(fetched.series.values())
    slots = sum(old["variables"][index]["role"] == "slot" for index in new["compared"])
    evidence = {
        **{f"{counted(count, 'variable')} matched by {grounds}": count for grounds, count in shapes.paired.items()},
        counted(slots, "optimizer slot"): slots,
        counted(updates, "update"): updates,
        counted(fetched.count - fetched.searched, "fetched value"): fetched.count - fetched.searched,
        f"{counted(fetched.searched, 'fetched value')} found among the new side's results": fetched.searched,
        counted(lines.count, "printed number"): lines.count,
    }
    check.evidence = [text for text, count in evidence.items() if count]
    check.notes += [*rehearsed.notes(old), *_notes(old, new, shapes, fetched)]


def _notes(old: Recording, new: Recording, shapes: structure.Structure, fetched: values.Values) -> list[str]:
    notes = [_LIMITS[old["limit"]]] if old["limit"] in _LIMITS else []
    raced = [
        *fetched.raced_at,
        *(shown(old["runs"][match["run"]]["stack"]) for match in new["matched"] if match["raced"]),
    ]
    racing = (run for run in old["runs"] if run["others"] or any(value["others"] for value in run["values"]))
    for place in dict.fromkeys([*raced, *(shown(run["stack"]) for run in racing)]):
        notes.append(f"TensorFlow 1 races in the run at {place}, so either order was accepted")
    if widened := sum(match["widened"] for match in new["matched"]):
        notes.append(f"{counted(widened, 'update')} agreed only within 5%, where rounding can switch a ReLU or a pool")
    if shapes.alike:
        notes.append(f"initial values were compared only by their distribution for {', '.join(shapes.alike[:5])}")
    if fetched.blank or any(match["blank"] for match in new["matched"]):
        notes.append("some results are NaN or infinite on both sides, and count for nothing")
    return notes
