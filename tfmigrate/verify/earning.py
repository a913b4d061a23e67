"""Finds the highest rung on which each program verifies, before anything is written."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import Outcome, RewritePlan, root_of
from tfmigrate.pipeline.lessons import Setback
from tfmigrate.project.stored import originals
from tfmigrate.report.escaping import printable
from tfmigrate.transforms.libraries import repairs
from tfmigrate.transforms.libraries.repairs import Repair
from tfmigrate.verify import comparison
from tfmigrate.verify.launch import Launch
from tfmigrate.verify.probe.records.recording import Recording
from tfmigrate.verify.result import Check, Results, Verdict, VerifyError
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Verifier

Replan = Callable[[Sequence[Setback], Sequence[Repair]], tuple[RewritePlan, Outcome]]
_RUNGS = {Status.NATIVE: Target.NATIVE, Status.PARTIAL: Target.NATIVE, Status.TRACED: Target.TRACED}
_ADVICE = "Nothing needs to be done. To look into it, undo, rewrite with `--target {}` and run verify."


@dataclass
class _Search:
    setbacks: list[Setback] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)
    # The setbacks for which no difference was found, only no proof, by the command that they are for.
    doubts: dict[int, list[Setback]] = field(default_factory=dict)
    # The commands that no rung satisfies.
    given_up: set[int] = field(default_factory=set)


def earn(request: comparison.Request, replan: Replan, tell: Callable[[str], None]) -> Results:
    """The results are those of the last call of `replan`. `tell` hears of each attempt that failed."""
    root, search = root_of(request.path), _Search()
    with Verifier(request.tf1_python, request.tf2_python, request.protected) as verifier:
        olds = _recordings(verifier, request, Tree(root, originals.saved(root)))
        while True:
            plan, outcome = replan(search.setbacks, search.repairs)
            tree = Tree(root, {change.path: change.new for change in outcome.changes})
            programs, results = History(root).next_programs(outcome), Results()
            for number, (started, old) in enumerate(olds):
                check = verifier.compare(old, tree, started, request.options, programs)
                results.checks.append(check)
                is_open = check.verdict is not Verdict.EQUAL and number not in search.given_up
                if is_open and (remedy := _remedy(search, number, check, old["loaded"], plan, outcome)):
                    tell(f"{check.title}: {check.summary}; {remedy}")
                    break
            else:
                return results


def _recordings(verifier: Verifier, request: comparison.Request, old: Tree) -> list[tuple[Launch, Recording]]:
    verifier.interpreter("new")
    found = []
    for started in comparison.commands_of(request, old):
        recording = verifier.record(old, started, request.options)
        if isinstance(recording, str):
            raise VerifyError(f"nothing was written, since `{started.title}` cannot be verified: {recording}")
        found.append((started, Recording(shutil.move(recording.folder, tempfile.mkdtemp(dir=verifier.folder)))))
    return found


def _remedy(search: _Search, number: int, check: Check, loaded: list[str], plan: RewritePlan, outcome: Outcome) -> str:
    """Changes the search for another attempt, and says how. Empty if there is nothing left to try."""
    if repair := _repair(check, plan, outcome):
        search.repairs.append(repair)
        return "repairing that line"
    higher = [
        program
        for program in outcome.programs
        if program.entry_points and program.texts and program.status in _RUNGS and set(program.files) & set(loaded)
    ]
    setbacks = [each for each in (_setback(program, check) for program in higher) if _is_new(each, search.setbacks)]
    if setbacks:
        search.setbacks += setbacks
        if check.verdict is Verdict.DIFFERS:
            # A rung above it that was only in doubt may still be the one to go back to.
            search.doubts.get(number, []).extend(setbacks)
        else:
            search.doubts.setdefault(number, []).extend(setbacks)
        return f"trying the rung below {setbacks[0].rung}"
    search.given_up.add(number)
    # A lower rung that proves no more is not worth having.
    doubts = search.doubts.pop(number, [])
    search.setbacks = [setback for setback in search.setbacks if setback not in doubts]
    return "no lower rung does better" if doubts else ""


def _is_new(setback: Setback, known: Sequence[Setback]) -> bool:
    return all((each.rung, each.program) != (setback.rung, setback.program) for each in known)


def _repair(check: Check, plan: RewritePlan, outcome: Outcome) -> Repair | None:
    path, _, line = ((check.difference and check.difference.new) or "").rpartition(":")
    if path not in plan.sources.loaded:
        return None
    texts = (program.texts[path] for program in outcome.programs if path in program.texts)
    return repairs.for_crash(path, next(texts, plan.sources.loaded[path].text), int(line), check.summary)


def _setback(program: Program, check: Check) -> Setback:
    path, _, line = ((check.difference and check.difference.old) or "").rpartition(":")
    place = (path, int(line)) if path in program.files else (program.entry_points[0], 1)
    rung, what = _RUNGS[program.status], "differed" if check.verdict is Verdict.DIFFERS else "could not be verified"
    # It may become a comment, and holds text of the program's.
    cause = printable(f"The {rung} form {what} under `{check.title}`: {check.summary.rstrip('.')}.")
    return Setback(program.files[0], rung, Finding(*place, "TFM701", cause, _ADVICE.format(rung), Status.COMPAT))
