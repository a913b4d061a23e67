"""One use of the verify command: which trees, which launches, and where the results go."""

import functools
import shlex
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import root_of
from tfmigrate.project.stored import originals
from tfmigrate.project.stored import record as rewrites
from tfmigrate.verify import archive, cells, entries, launch
from tfmigrate.verify.launch import Launch
from tfmigrate.verify.probe.records.recording import Recording
from tfmigrate.verify.result import Check, Results, Verdict, VerifyError, counted
from tfmigrate.verify.running import workspace
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Options, Verifier


@dataclass(frozen=True)
class Request:
    path: Path
    new: Path | None = None
    commands: Sequence[str] = ()
    cwd: str | None = None
    builds: Sequence[str] = ()
    options: Options = field(default_factory=Options)
    tf1_python: str | None = None
    tf2_python: str | None = None
    against: Path | None = None
    protected: bool = True


def compare(request: Request, show: Callable[[Check], None]) -> Results:
    """`show` gets each check as soon as it is done."""
    root = root_of(request.new or request.path)
    originals.require_complete(root)
    programs, results = rewrites.load(root), Results()
    if request.against and (request.new or request.commands or request.builds or request.options.inputs):
        raise VerifyError("--against takes only the migrated tree: the recording holds the commands and inputs")
    old = None if request.against else _old_tree(request)
    if (
        old
        and old.root == root
        and not old.overlay
        and request.path.resolve() == (request.new or request.path).resolve()
    ):
        raise VerifyError(f"{request.path} has no saved originals to compare with: give both OLD and NEW")
    with Verifier(request.tf1_python, request.tf2_python, request.protected) as verifier:
        verifier.interpreter("new")
        survey = _survey(verifier, old) if old else None
        olds = (
            _recordings(verifier, request, old, survey, programs, results)
            if old and survey
            else _saved(verifier, request)
        )
        for started, recording in olds:
            tree = _renamed(Tree(root), request)
            check = verifier.compare(recording, tree, started, request.options, programs or ())
            if difference := check.difference:
                difference.old, difference.new = cells.by_cell(difference.old, old), cells.by_cell(difference.new, tree)
            if survey and check.verdict is Verdict.UNVERIFIED and started.samples and not started.build:
                check.suggestion = _command(request, survey().suggestions.commands(started.entry))
            results.checks.append(check)
            show(check)
    store(root, results)
    return results


def store(root: Path, results: Results) -> None:
    """Keeps the verdicts for the reports, and marks in the record the programs that they bear out."""
    stored, history = rewrites.load_whole(root), History(root)
    if stored is None:
        return
    rewrites.save_verdicts(root, results.as_json())
    for program in stored.programs:
        checks = [check for check in results.checks if {check.entry, *check.files} & set(program.files)]
        if any(check.verdict is Verdict.DIFFERS for check in checks):
            program.verified = []
        elif all(map(history.is_intact, program.files)):
            titles = (check.title for check in checks if _bears_out(check, program))
            program.verified = list(dict.fromkeys([*program.verified, *titles]))
    rewrites.save(root, stored)


def _bears_out(check: Check, program: Program) -> bool:
    # The floor's output is equal to itself, whatever it computes.
    is_own_reference = program.status is Status.COMPAT and bool(check.reference and check.reference.get("support"))
    return check.verdict is Verdict.EQUAL and bool(set(check.files) & set(program.files)) and not is_own_reference


def commands_of(request: Request, old: Tree) -> list[Launch]:
    """Those that were given or, if nothing else was asked for, those in the settings."""
    configured = _configured(request, old)
    is_open = not (request.commands or request.builds or request.options.inputs or request.path.is_file())
    cwd = request.cwd or (configured.cwd if is_open else ".")
    texts = configured.run if is_open else request.commands
    commands = [launch.from_command(text, cwd).found_in(old.has) for text in texts]
    return [replace(started, follows=number > 0) for number, started in enumerate(commands)]


def _configured(request: Request, old: Tree) -> entries.Configured:
    in_new = entries.configured(root_of(request.new)) if request.new else entries.Configured()
    return in_new if in_new != entries.Configured() else entries.configured(old.root)


def record(request: Request, file: Path) -> tuple[list[str], bool]:
    """Saves the old side. Returns lines for the user, and whether every launch could be saved."""
    if request.new or request.against:
        raise VerifyError("--record takes only the original tree; compare later with `verify NEW --against FILE`")
    if file.exists() and not archive.is_recording(file):
        raise VerifyError(f"{file} exists and is not a recording, so it is not written over")
    old, results, lines, whole = _old_tree(request), Results(), [], True
    with Verifier(request.tf1_python, None, request.protected) as verifier, archive.writing(file) as saved:
        for started, recording in _recordings(
            verifier, request, old, _survey(verifier, old), rewrites.load(old.root), results
        ):
            if isinstance(recording, str):
                lines.append(f"could not record {started.title}: {recording}")
                whole = False
            else:
                saved.add(asdict(started), recording)
                lines.append(f"recorded {counted(len(recording['runs']), 'step')} of {started.title}")
    return [*lines, *results.not_built_lines()], whole and bool(lines)


def _command(request: Request, commands: Sequence[str]) -> str:
    words = ["tfmigrate", "verify", *(str(path) for path in (request.path, request.new) if path)]
    words += ["--tf1-python", request.tf1_python] if request.tf1_python else []
    words += ["--tf2-python", request.tf2_python] if request.tf2_python else []
    return shlex.join([*words, *(word for command in commands for word in ("--run", command))])


def _survey(verifier: Verifier, old: Tree) -> Callable[[], entries.Entries]:
    @functools.cache
    def survey() -> entries.Entries:
        workspace.copy(old, verifier.folder / "survey", budget=0)
        return entries.Entries(verifier.folder / "survey")

    return survey


def _old_tree(request: Request) -> Tree:
    root = root_of(request.path)
    originals.require_complete(root)
    return Tree(root) if request.new else Tree(root, originals.saved(root))


def _renamed(tree: Tree, request: Request) -> Tree:
    """Two files that are given by name stand for each other."""
    if request.new and request.new.is_file() and request.path.is_file():
        return replace(tree, overlay={request.path.name: request.new.read_bytes()})
    return tree


def _saved(verifier: Verifier, request: Request) -> Iterator[tuple[Launch, Recording | str]]:
    assert request.against
    for number, started in enumerate(archive.launches(request.against)):
        yield started, archive.extract(request.against, number, verifier.folder / "old")


def _recordings(
    verifier: Verifier,
    request: Request,
    old: Tree,
    survey: Callable[[], entries.Entries],
    programs: Sequence[Program] | None,
    results: Results,
) -> Iterator[tuple[Launch, Recording | str]]:
    commands, configured = commands_of(request, old), _configured(request, old)
    builds = [launch.from_build(text) for text in [*request.builds, *(() if request.commands else configured.build)]]
    if request.options.inputs and (commands or not zipfile.is_zipfile(request.options.inputs)):
        raise VerifyError("--inputs needs an .npz file, and takes the place of --run")
    verifier.interpreter("old")
    if commands:
        failed = None
        for started in [*commands, *builds]:
            is_cut_off = failed and started.follows
            recording = (
                f"it follows {failed}, which failed" if is_cut_off else verifier.record(old, started, request.options)
            )
            failed = failed or (started.title if isinstance(recording, str) else None)
            yield started, recording
        return
    found = survey()
    excluded = entries.exclusion(old.root)
    manual = {path for program in programs or () if program.status is Status.MANUAL for path in program.files}
    migrated = {path for program in programs or () for path in program.files}

    def wanted(path: str) -> bool:
        asked = path == request.path.name if request.path.is_file() else not excluded(path)
        return asked and (programs is None or bool(found.loaded_by(path) & migrated))

    reached: set[tuple[str, int]] = set()
    for started in [*map(launch.on_samples, filter(wanted, found.scripts())), *builds]:
        if started.entry in manual:
            yield started, "the rewrite left this program for a person to finish; then check it with --run"
            continue
        recording = verifier.record(old, started, request.options)
        if isinstance(recording, Recording):
            reached.update((path, line) for path, line in recording["built"])
        yield started, recording
    for model in found.models():
        if wanted(model.path) and not any(path == model.path and line in model.lines for path, line in reached):
            needs = f"it needs {', '.join(model.required)}: pass --build '{model.path}:{model.name}(...)'"
            recording = needs if model.required else verifier.record(old, model.launch(), request.options)
            if isinstance(recording, str):
                results.not_built[f"{model.path}:{model.name}"] = recording
            else:
                yield model.launch(), recording
