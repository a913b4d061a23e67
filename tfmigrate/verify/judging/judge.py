"""Turns what the two sides recorded into a verdict."""

from collections.abc import Container
from typing import Any

from tfmigrate.verify.judging import printed, rehearsed, structure, values
from tfmigrate.verify.judging.written import Written
from tfmigrate.verify.probe.records.closeness import Tolerance
from tfmigrate.verify.probe.records.places import shown
from tfmigrate.verify.probe.records.recording import Recording
from tfmigrate.verify.result import Check, Coverage, Difference, Verdict, counted

_LIMITS = {
    "steps": "stopped in a loop that verify cannot leave; raise --steps to go further",
    "time": "stopped early to stay quick; pass --steps to go further",
    "size": "stopped early, since the recording had reached its size limit",
}
_WANTS_INPUT = ("FileNotFoundError", "NoData", "Offline", "UnrecognizedFlag", "IndexError", "SystemExit: 2")
_ON_FLOOR = (
    "the original ran as `rewrite --target compat` leaves it, so a fault in that rewrite or in the support code "
    "cannot show; pass --tf1-python to check those too"
)
_NOT_THE_ENVIRONMENT = ("tensorflow", "tf_support", "keras", "absl")


def unusable(old: Recording, on_samples: bool) -> str | None:
    """Why the old side cannot serve as a reference."""
    if old["end"] == "timeout":
        return "the old side ran out of time; raise --timeout or lower --steps"
    if old["end"] == "fault":
        return _error("verify itself failed", old["error"])
    if old["end"] == "crash":
        said = _failing_test(old, "on the old side") or _error("the old side crashed", old["error"])
        advise = old["emulated"] and "--tf1-python" not in said and needs_more_than_compat(old)
        return said + " (TensorFlow 1 was emulated; if it runs on the real one, pass --tf1-python)" * advise
    if old["unwatched"]:
        return f"verify cannot watch the run at {shown(old['unwatched'][0])}, which is made while another is under way"
    if not old["runs"] and (on_samples or not (old["written"] or old["tests"] or printed.numbers(old["printed"]))):
        cause = next((_error(", after a statement failed", error) for error in old["samples"].get("skipped", ())), "")
        return f"the old side ran no step{cause}"
    if unpinned := next((run for run in old["runs"] if run["unpinned"]), None):
        return f"verify cannot give both sides the same {unpinned['unpinned'][0]}, used at {shown(unpinned['stack'])}"
    return None


def needs_more_than_compat(old: Recording) -> bool:
    """Whether the emulated old side failed in a way that TensorFlow 1 and the libraries of its time may not have."""
    return old["end"] == "crash" and not old["error"]["text"].startswith(_WANTS_INPUT)


def _failing_test(side: Recording, where: str, passed: Container[str] | None = None) -> str | None:
    failed = [name for name, message in side["tests"].items() if message and (passed is None or name in passed)]
    others = f", as do {len(failed) - 1} more" if len(failed) > 1 else ""
    return f"the test {failed[0]} fails {where}{others}: {side['tests'][failed[0]]}" if failed else None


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
    _cover(check, old, new, steps, shapes, fetched, lines)

    later = [fetched.difference, failure and _state_difference(old, new, failure), lines.difference if ended else None]
    later.append(rehearsed.other_length(new))
    numbers = min(filter(None, later), key=lambda found: found.step or len(old["runs"]) + 1, default=None)
    if numbers:
        numbers.cause = _cause(new, numbers)
    crash = new["end"] == "crash" and not _lacks_package(old, new)
    found = (shapes.difference if ended else None) or numbers
    passed = {name for name, message in old["tests"].items() if not message}
    test = _failing_test(new, "on the new side", None if crash else passed)
    if found and old["threads"] > 1 and (old["unordered"] or new["unordered"]):
        check.summary = f"{found.what}, but verify could not make the threads take their steps in one order"
    elif astray := rehearsed.astray(new, found, crash, check.command is None):
        check.summary = astray
    elif test:
        _differs(check, Difference(None, test, cause=found and found.what or None))
    elif crash and (numbers is None or (numbers.step or 0) > new["reached"]):
        what = f"the new side crashed: {new['error']['text']}"
        _differs(check, Difference(new["reached"] + 1, what, new=shown(new["error"]["stack"])))
    elif shapes.obstacle and ended:
        check.summary = shapes.obstacle
    elif difference := found or (ended and (_shuffling(old, new) or _words(old, new, record))):
        _differs(check, difference)
    elif not ended:
        check.summary = _unfinished(new)
    elif blank := _blank(new, fetched):
        check.summary = blank
    elif check.command is None and not (check.coverage.updates or fetched.floats or _fetches_itself(old)):
        # Without its data, a program may only print its settings and save its first weights.
        check.summary = "no step that computes was reached on sample inputs; use --run"
    else:
        check.verdict = Verdict.EQUAL
        check.coverage.tests = len(passed & set(new["tests"]))
        check.coverage.not_compared += [
            f"the test {name}, which did not run" for name in sorted(passed - set(new["tests"]))
        ]


def conclude(check: Check, files: Written) -> None:
    """Takes a check in whose steps nothing differed, and lets it stand only if nothing else is left open."""
    coverage = check.coverage
    coverage.files = files.count
    coverage.not_compared += files.not_compared
    check.notes += files.notes
    check.evidence += [
        counted(count, noun) for count, noun in ((files.count, "file"), (coverage.tests, "test")) if count
    ]
    if files.difference:
        _differs(check, files.difference)
    elif not (coverage.updates or coverage.values or coverage.fractions or files.count or coverage.tests):
        check.verdict = Verdict.UNVERIFIED
        check.summary = "nothing was compared: no variable was updated, and no result was returned, printed or written"
    elif coverage.not_compared:
        check.verdict = Verdict.UNVERIFIED
        check.summary = "no difference was found, but some of what the old side computed has no counterpart to compare"
    else:
        check.summary = f"no difference in {counted(coverage.steps, 'step')}"


def _fetches_itself(old: Recording) -> bool:
    return any(run["values"] and not run.get("library") for run in old["runs"])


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


def _blank(new: Recording, fetched: values.Values) -> str | None:
    finite, blank = (sum(match[kind] for match in new["matched"]) for kind in ("finite", "blank"))
    if (blank and not finite) or (fetched.blank and not (fetched.floats or finite)):
        return "the results are NaN or infinite on both sides, which shows nothing"
    return None


def _state_difference(old: Recording, new: Recording, failure: dict[str, Any]) -> Difference:
    variable = old["variables"][failure["variable"]]
    number = new["cursor"] if failure["run"] is None else failure["run"]
    run = old["runs"][min(number, len(old["runs"]) - 1)] if old["runs"] else {"stack": []}
    kind = "optimizer slot" if variable["role"] == "slot" else "variable"
    what = f"the update of {kind} {variable['name']} differs"
    errors = failure["max_abs"], failure["max_rel"]
    return Difference(number + 1, what, shown(run["stack"]), failure["new"], *errors, failure["cause"])


def _words(old: Recording, new: Recording, record: dict[str, Any]) -> Difference | None:
    return printed.other_words(old["printed"], new["printed"], record["rewritten"])


def _shuffling(old: Recording, new: Recording) -> Difference | None:
    old_place, new_place = (shown(side["shuffles"][0]["stack"]) if side["shuffles"] else None for side in (old, new))
    if bool(old["shuffles"]) != bool(new["shuffles"]):
        what = f"only the {'old' if old['shuffles'] else 'new'} side shuffles its data set"
        return Difference(None, what, old_place, new_place)
    # Reading ahead may start a pass that is never used.
    passes = min(len(old["orders"]), len(new["orders"]))
    old_orders, new_orders = (len(set(side["orders"][:passes])) for side in (old, new))
    repeats = [len(set(side["orders"])) < len(side["orders"]) for side in (old, new)]
    if old_orders == new_orders or (len(old["orders"]) != len(new["orders"]) and repeats[0] == repeats[1]):
        return None
    what = f"{passes} passes over shuffled data saw {counted(old_orders, 'order')}, and now see {new_orders}"
    cause = "with a seed, TensorFlow 1 repeated the order for each new iterator, so `take` and `skip` did not overlap"
    return Difference(None, what, old_place, new_place, cause=cause if old_orders < new_orders else None)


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
    steps: int,
    shapes: structure.Structure,
    fetched: values.Values,
    lines: printed.Printed,
) -> None:
    updates = sum(bool(match["finite"]) for match in new["matched"])
    reached = [place for run in old["runs"] for place in run["stack"][:1]]
    sites = list(dict.fromkeys(shown([place]) for place in [*(old["sites"] or ()), *reached]))
    missed = [site for site in sites if site not in {shown([place]) for place in reached}]
    check.coverage = Coverage(
        len(old["runs"]),
        updates,
        fetched.count,
        shapes.paired.total(),
        lines.count,
        fractions=lines.fractions,
        sites=None if old["sites"] is None else len(sites),
        sites_compared=len({shown(run["stack"]) for run in old["runs"][:steps] if run["stack"]}),
        loops_left=len({shown(loop["stack"]) for loop in old["samples"].get("left", {}).values()}),
        cut=old["end"] == "cut",
        never_reached=[*(f"the run at {site}" for site in missed), *shapes.never_reached],
        not_compared=[*fetched.not_compared, *shapes.not_compared],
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
    check.notes += [*rehearsed.notes(old, check.command is None), *_notes(old, new, shapes, fetched)]


def _notes(old: Recording, new: Recording, shapes: structure.Structure, fetched: values.Values) -> list[str]:
    notes = [_LIMITS[old["limit"]]] if old["limit"] in _LIMITS else []
    if old.events.get("support"):
        notes.append(_ON_FLOOR)
    raced = [
        *fetched.raced_at,
        *(shown(old["runs"][match["run"]]["stack"]) for match in new["matched"] if match["raced"]),
    ]
    racing = (run for run in old["runs"] if run["others"] or any(value["others"] for value in run["values"]))
    for place in dict.fromkeys([*raced, *(shown(run["stack"]) for run in racing)]):
        notes.append(f"TensorFlow 1 races in the run at {place}, so either order was accepted")
    if widened := sum(match["widened"] for match in new["matched"]):
        notes.append(f"{counted(widened, 'update')} agreed only within 5%, where rounding can switch a ReLU or a pool")
    if shapes.constants:
        notes.append(f"the new side has no variable for {', '.join(shapes.constants[:5])}, which no step changed")
    if shapes.alike:
        notes.append(f"initial values were compared only by their distribution for {', '.join(shapes.alike[:5])}")
    if fetched.blank or any(match["blank"] for match in new["matched"]):
        notes.append("some results are NaN or infinite on both sides, and count for nothing")
    return notes
