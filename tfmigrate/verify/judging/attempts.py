"""Runs the new side again until its variables and draws are matched as well as they can be."""

from collections.abc import Callable, Iterator
from typing import Any

from tfmigrate.verify.judging import planning
from tfmigrate.verify.probe.records import starts
from tfmigrate.verify.probe.records.recording import Recording
from tfmigrate.verify.probe.records.sites import steps_of
from tfmigrate.verify.result import Check, Verdict

Plan = dict[str, Any]
Record = dict[str, Any]
Attempt = Callable[[Plan, Record], tuple[Check, Recording | None]]
_RERUNS = 3
_MOST_PRUNED_LINES = 2


def best(attempt: Attempt, old: Recording, record: Record) -> Check:
    check, new, plan = _settled(attempt, old, record, {})
    if new is None or new["end"] == "timeout" or check.verdict is not Verdict.DIFFERS:
        return check
    # TensorFlow 1 skipped a loop's unused draws. One that is used changes the results, whatever it is given.
    for place in new["surplus_draws"][:_MOST_PRUNED_LINES]:
        second = _settled(attempt, old, record, {"pruned": [place]})[0]
        if second.verdict is Verdict.EQUAL:
            return second
    for other_plan, other_record in _other_readings(old, new, plan, record):
        second = attempt(other_plan, other_record)[0]
        lost_values = other_record is not record and second.coverage.not_compared
        if second.verdict is Verdict.EQUAL and not lost_values:
            return second
    return check


def _settled(attempt: Attempt, old: Recording, record: Record, given: Plan) -> tuple[Check, Recording | None, Plan]:
    """The first run has to guess each variable's partner before it has seen the rest. Later ones need not guess."""
    used = plan = given
    check, new = attempt(used, record)
    for _ in range(_RERUNS):
        if new is None or new["end"] == "timeout":
            break
        plan = {**given, **planning.plan(old, new, record, by_use=False)}
        plan["ranks"] = {**used.get("ranks", {}), **plan["ranks"]}
        if _is_settled(check, new, used, plan):
            break
        used = plan
        check, new = attempt(used, record)
    return check, new, plan


def _is_settled(check: Check, new: Recording, used: Plan, plan: Plan) -> bool:
    if not planning.pairs_were_followed(plan, new):
        return False
    if check.verdict is Verdict.EQUAL:
        exact = all(variable.get("start") != starts.ALIKE for variable in new["variables"])
        return exact or planning.starts_were_followed(plan, new)
    return planning.starts_were_followed(plan, new) and bool(plan["ranks"] == used.get("ranks", {}))


def _other_readings(old: Recording, new: Recording, plan: Plan, record: Record) -> Iterator[tuple[Plan, Record]]:
    """Where names and the record leave two ways to match, or to share out the noise, either may be the right one."""
    unlisted = [run for run in old["runs"] if not steps_of(run, record["runs"])]
    if any(run["idle_noise"] and run["draws"] and not run["writes"] for run in unlisted):
        yield {**plan, "skip_idle": True}, record
    by_use = {**planning.plan(old, new, record, by_use=True), "ranks": plan["ranks"]}
    if by_use["pairs"] != plan["pairs"]:
        yield by_use, record
    # A run that the record says nothing about may call a listed step, which is then taken for a later run.
    if unlisted and len(unlisted) < len(old["runs"]):
        yield plan, {**record, "runs": []}
