"""What the commands do, each returning its exit code."""

import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tfmigrate import pipeline
from tfmigrate.cli import terminal
from tfmigrate.cli import verify as verifying
from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Program
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import Outcome, Parsed, RewritePlan, root_of
from tfmigrate.pipeline.files.sources import SUFFIXES
from tfmigrate.pipeline.lessons import Setback
from tfmigrate.project import settings, writing
from tfmigrate.project.errors import ProjectError
from tfmigrate.report import codes, machine, markdown, patch, plain, webpage
from tfmigrate.report.escaping import printable
from tfmigrate.report.survey import Survey, name_of, plural
from tfmigrate.transforms.libraries.repairs import Repair

if TYPE_CHECKING:
    from tfmigrate.verify import comparison

_INTERNAL_ERROR = "TFM300"


@dataclass(frozen=True)
class Request:
    path: Path
    exclude: list[str] | None = None
    select: list[str] | None = None
    ignore: list[str] | None = None
    jobs: int | None = None
    stock_keras: bool | None = None
    jit: bool | None = None
    target: Target | None = None


class _Run:
    """A project's plan, made under the options and the project's own settings."""

    def __init__(self, request: Request, planned_later: bool = False) -> None:
        configured = settings.load(root_of(request.path))
        self._path = request.path
        switches = {"stock-keras": request.stock_keras, "jit": request.jit}
        self._flags = [f"--{name}" if on else f"--no-{name}" for name, on in switches.items() if on is not None]
        self._flags += [f"--target={request.target}"] if request.target else []
        self._target = request.target or configured.target
        self._select = _known_codes(request.select or configured.select)
        self._ignore = _known_codes(request.ignore or configured.ignore)
        stock_keras = configured.stock_keras if request.stock_keras is None else request.stock_keras
        jit = configured.jit if request.jit is None else request.jit
        self._configured, self._exclude = configured, request.exclude or ()
        self._options = pipeline.Options(
            stock_keras, request.jobs or configured.jobs or os.cpu_count() or 1, jit, self._target
        )
        if not planned_later:
            self.replan()

    def replan(self, setbacks: Sequence[Setback] = (), repairs: Sequence[Repair] = ()) -> tuple[RewritePlan, Outcome]:
        options = replace(self._options, setbacks=setbacks, repairs=repairs)

        def migrate(sources: Parsed) -> list[Program]:
            if len(sources) > 1:
                show_progress()
            return pipeline.migrate(sources, options, sources.trees)

        with terminal.progress("Migrating") as show_progress:
            if self._path.is_dir():  # A lone script is done too soon to be worth loading a spinner for.
                show_progress()
            self.plan = RewritePlan(self._path, self._configured, self._exclude, migrate)
            self.outcome = self.plan.outcome()
        return self.plan, self.outcome

    def survey(self, history: History, outcome: Outcome, path: Path | None = None) -> Survey:
        return Survey(path or self._path, history, outcome, self._select, self._ignore, self._flags)

    def exit_code(self, survey: Survey) -> int:
        if any(finding.code == _INTERNAL_ERROR for program in self.outcome.programs for finding in program.findings):
            return 2
        enough = {Status.NATIVE, Status.TRACED, *([Status.COMPAT] if self._target is Target.COMPAT else [])}
        return int(any(program.status not in enough for program in survey.programs))


def _known_codes(given: Sequence[str]) -> list[str]:
    prefixes = [prefix.strip().upper() for item in given for prefix in item.split(",") if prefix.strip()]
    for prefix in prefixes:
        if not any(code.startswith(prefix) for code in codes.all_codes()):
            raise ProjectError(f"no finding code starts with {prefix}; `tfmigrate explain` lists them")
    return prefixes


def _chosen(run: _Run) -> tuple[list[Program], int]:
    """The programs that the user accepts or that need no change, and how many were declined."""
    survey = run.survey(History(run.plan.root), run.outcome)
    shown = {program.files[0]: program for program in survey.programs}
    changes = {change.path: change for change in run.outcome.changes}
    changing = [program for program in run.plan.programs if program.texts and changes.keys() & program.texts.keys()]
    declined, answer = set(), ""
    for number, program in enumerate(changing, 1):
        if answer not in ("a", "q"):
            terminal.show(line for path in program.files if path in changes for line in patch.readable(changes[path]))
            terminal.show(plain.program_lines(survey, shown[program.files[0]]))
            question = f"({number}/{len(changing)}) Migrate {printable(name_of(program))}?"
            answer = terminal.ask(f"{question} [y]es, [n]o, [a]ll the rest, [q]uit and keep the accepted:", "ynaq")
        if answer in ("n", "q"):
            declined.add(id(program))
    return [program for program in run.plan.programs if id(program) not in declined], len(declined)


def rewrite(
    request: Request, out: Path | None = None, interactive: bool = False, verify: "comparison.Request | None" = None
) -> int:
    """With commands to run, `verify` comes before the writing, and decides the rungs. Without, it comes after."""
    if out:
        writing.check_destination(out)
    is_earned = bool(verify and verifying.has_commands(verify))
    if is_earned and interactive:
        raise ProjectError("--interactive cannot be used with commands to run, which verify the programs together")
    run = _Run(request, planned_later=is_earned)
    results = verifying.before_rewrite(verify, run.replan) if verify and is_earned else None
    root, outcome, declined = run.plan.root, run.outcome, 0
    if interactive:
        chosen, declined = _chosen(run)
        outcome = run.plan.outcome(chosen)
    record = History(root).next_record(outcome)
    if out:
        only = run.plan.needed_files() if run.plan.single_file else None
        writing.write_copy(root, only, out, lambda copy: writing.apply(copy, outcome.changes, record))
    elif outcome.changes or outcome.programs:
        writing.apply(root, outcome.changes, record)
    verdict = verifying.keep(out.resolve() if out else root, results) if results else 0

    written = out and (out / run.plan.single_file if run.plan.single_file else out)
    survey = run.survey(History(out.resolve() if out else root), Outcome(outcome.programs, []), written)
    advice, command = survey.next_step()
    if written and command and command.startswith("tfmigrate verify"):
        command = shlex.join(["tfmigrate", "verify", str(request.path), str(written)])
    if declined:
        terminal.show([(f"{plural(declined, 'program')} left as before.", "")])
    verify = verify if survey.applied and not is_earned else None
    terminal.show(plain.summary(survey, outcome.changes, None if verify else (advice, command)))
    if verify:
        verdict = verifying.after_rewrite(replace(verify, new=written))
    return max(run.exit_code(survey), int(declined > 0), verdict)


def diff(request: Request, stat: bool = False) -> int:
    run = _Run(request)
    changes = run.outcome.changes
    if stat:
        terminal.show((line, "") for line in patch.stat(changes))
    elif sys.stdout.isatty():
        terminal.show(patch.all_readable(changes))
    else:
        sys.stdout.buffer.write(patch.patch(changes))
        sys.stdout.buffer.flush()
    survey = run.survey(History(run.plan.root), run.outcome)
    terminal.show(plain.warnings(survey), err=True)
    return run.exit_code(survey)


def _rendered(survey: Survey, output_format: str) -> str:
    if output_format == "text":
        return "".join(f"{line}\n" for line, _ in plain.report(survey))
    formats = {
        "json": machine.as_json,
        "sarif": machine.as_sarif,
        "github": machine.as_github,
        "html": webpage.as_html,
        "md": markdown.as_markdown,
    }
    return formats[output_format](survey)


def report(request: Request, output_format: str = "text", output: Path | None = None, check: bool = False) -> int:
    if output and output.suffix in SUFFIXES:
        raise ProjectError(f"{output} is a source file's name, and a report is not written over one")
    run = _Run(request)
    survey = run.survey(History(run.plan.root), run.outcome)
    if output:
        output.write_bytes(_rendered(survey, output_format).encode())
        terminal.show([(printable(f"{survey.headline()} Wrote {output}."), "")], err=True)
    elif output_format == "text":
        terminal.show(plain.report(survey))
    else:
        sys.stdout.buffer.write(_rendered(survey, output_format).encode())
        sys.stdout.buffer.flush()
    return max(run.exit_code(survey), int(check and bool(survey.pending)))


def undo(path: Path, force: bool) -> None:
    restored = writing.undo(root_of(path), force)
    terminal.show([(f"Restored {plural(len(restored), 'file')}.", "")])
