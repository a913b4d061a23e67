"""Works out every byte that a rewrite would change, and writes nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files import boundary, own_support, pins
from tfmigrate.pipeline.files.sources import SUFFIXES, Source, Sources, skipped_finding
from tfmigrate.pipeline.files.support_placement import Support
from tfmigrate.project import text
from tfmigrate.project.errors import ProjectError, Unusable
from tfmigrate.project.settings import Settings
from tfmigrate.project.stored import originals
from tfmigrate.project.tree import Tree
from tfmigrate.project.writing import Change
from tfmigrate.transforms.api import version_checks


class Parsed(dict[str, str]):
    """Each file's text by its path, with the trees that loading has already made."""

    def __init__(self, sources: Collection[Source]) -> None:
        super().__init__((source.path, source.text) for source in sources)
        self.trees = {source.path: source.tree for source in sources}


Migrate = Callable[[Parsed], list[Program]]


@dataclass
class Outcome:
    """Findings point into the files as they are before `changes`."""

    programs: list[Program]
    changes: list[Change]


def root_of(path: Path) -> Path:
    """The folder that paths are relative to, and that holds `.tfmigrate`."""
    if not path.exists():
        raise ProjectError(f"{path} does not exist")
    if path.is_dir():
        return path.resolve()
    if path.is_symlink():
        raise ProjectError(f"{path} is a link; name the file that it points to")
    if path.suffix not in SUFFIXES or not path.is_file():
        raise ProjectError(f"{path} is neither a folder, a .py file nor a notebook")
    return path.parent.resolve()


class RewritePlan:
    def __init__(self, path: Path, settings: Settings, exclude: Sequence[str], migrate: Migrate) -> None:
        self.root = root_of(path)
        self.single_file = None if path.is_dir() else path.name
        originals.require_complete(self.root)
        tree = Tree(self.root, settings, exclude)
        self._found = [self.single_file] if self.single_file else list(tree.walk())
        self.sources = Sources(tree, [file for file in self._found if file.endswith(SUFFIXES)])
        self._is_masked = own_support.exists(self.sources)
        programs = self._migrated(migrate)
        programs += self._converted_alone(programs)
        edge = boundary.Boundary(self.sources, self._found, self.single_file)
        programs = [part for program in programs for part in self._apart(program, edge)]
        self.programs = [self._completed(program, edge) for program in programs] + list(self._skipped())
        self.programs.sort(key=lambda program: program.entry_points or program.files)

    def _migrated(self, migrate: Migrate) -> list[Program]:
        loaded = self.sources.loaded.values()
        if not self._is_masked:
            return migrate(Parsed(loaded))
        programs = migrate(Parsed([own_support.masked(source) for source in loaded]))
        return [own_support.with_real_paths(program) for program in programs]

    def _converted_alone(self, programs: list[Program]) -> list[Program]:
        """Files that have nothing to migrate but Python 2."""
        covered = {path for program in programs for path in program.files}
        return [
            Program([path], [], Status.NATIVE)
            for path, source in self.sources.loaded.items()
            if path not in covered and (source.text != source.original or source.unsure_divisions)
        ]

    def _skipped(self) -> Iterator[Program]:
        for path, finding in self.sources.skipped.items():
            yield Program([path], [], Status.SKIPPED, findings=[finding])
        for path, reason in self.sources.tree.unlisted:
            unusable = Unusable("TFM101", f"The folder cannot be read: {reason}.", "Check its permissions.")
            yield Program([path], [], Status.SKIPPED, findings=[skipped_finding(path, unusable)])

    def _apart(self, program: Program, edge: boundary.Boundary) -> list[Program]:
        """A script that imports a file which is left out does not cost the other scripts their status."""
        stopped = {finding.path for finding in edge.findings(program.files, set())}
        imported = {file for path in program.files for file in self.sources.imported[path]} if stopped else set()
        is_confined = stopped < set(program.entry_points) and stopped.isdisjoint(imported)
        return program.without(stopped) if stopped and is_confined and program.status != Status.SKIPPED else [program]

    def _completed(self, program: Program, edge: boundary.Boundary) -> Program:
        """Adds the edits and findings that the pipeline knows nothing of."""
        # A line that would be fenced off in native code is left to a person in a program that fell back.
        manual = {replace(f, status=Status.PARTIAL) for f in program.findings if f.status is Status.MANUAL}
        texts, findings = dict(program.texts), [finding for finding in program.findings if finding not in manual]
        for path in program.files if program.status != Status.SKIPPED else ():
            source = self.sources.loaded[path]
            new, notes = version_checks.updated(path, source.text, texts.get(path, source.text))
            new, pin_notes = pins.in_source(path, source.text, new)
            new, division_notes = source.with_divisions(new)
            findings += [*notes, *pin_notes, *division_notes, *source.notes()]
            if new != source.original:
                texts[path] = new
        findings += edge.findings(program.files, set(texts))
        status = worst(program.status, *(finding.status for finding in findings))
        return replace(program, texts=texts, findings=self._in_original_lines(findings), status=status)

    def _in_original_lines(self, findings: list[Finding]) -> list[Finding]:
        sources = [self.sources.loaded[path] for path in {f.path for f in findings} if path in self.sources.loaded]
        mappings = {source.path: text.line_mapping(source.text, source.original) for source in sources}
        return sorted({replace(f, line=mappings[f.path](f.line)) if f.path in mappings else f for f in findings})

    def needed_files(self) -> list[str]:
        """The file that was named, and the project's modules that it loads."""
        imported = (file for files in self.sources.imported.values() for file in files)
        return sorted({*self._found, *imported})

    def outcome(self, chosen: Sequence[Program] | None = None) -> Outcome:
        """The result of migrating the `chosen` programs, or all of them."""
        support = Support(self.sources, updates_copies=chosen is None)
        programs: list[Program] = []
        changes: dict[str, Change] = {}
        for program in self.programs if chosen is None else chosen:
            path = program.files[0]
            try:
                placement = support.place(program)
                texts = support.adjusted(program, placement) if placement else program.texts
                if self._is_masked:
                    texts = {file: own_support.unmasked(new) for file, new in texts.items()}
                encoded = {}
                for path, new in texts.items():
                    encoded[path] = Change(path, self.sources.loaded[path].data, self.sources.loaded[path].encode(new))
            except Unusable as reason:
                programs.append(Program(program.files, program.entry_points, Status.SKIPPED))
                programs[-1].findings.append(skipped_finding(path, reason))
                continue
            if placement:
                support.serve(placement, texts.values())
            programs.append(replace(program, texts=texts))
            changes |= encoded
        copied, notes = support.changes(programs, has_tf_keras=True)
        files = [] if self.single_file else [path for path in self._found if not self.sources.tree.excludes(path)]
        listed = pins.update(self.sources, files, programs, changes, copied, support.subpackages) if files else set()
        if "tf-keras" not in listed and any(change.path.endswith("/stand_ins.py") for change in copied):
            copied, notes = support.changes(programs, has_tf_keras=False)
        changes |= {change.path: change for change in copied}
        programs += [Program([note.path], [], Status.NATIVE, findings=[note]) for note in notes]
        return Outcome(programs, [change for _, change in sorted(changes.items()) if change.old != change.new])
