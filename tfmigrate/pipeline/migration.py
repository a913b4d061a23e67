"""Migrates one program: to native code if that can be proved right, and otherwise to `compat.v1`."""

import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.neighbourhood import Neighbourhood
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.core.parallel import spread
from tfmigrate.pipeline import checks, old_frameworks, set_aside
from tfmigrate.pipeline.programs import Members
from tfmigrate.transforms import api, compat, native
from tfmigrate.transforms.native.advice import ADVICE

T = TypeVar("T")

# Removed names of other libraries, which `compat.v1` would not bring back.
_NOT_HELPED_BY_COMPAT = "TFM4"
_MOST_ATTEMPTS = 5
_OWNED_FORMS = (1, 2, 3)
# Below this many characters, starting other processes for one pass over the files costs more than it saves.
_WORTH_SPREADING = 500_000


@dataclass(frozen=True)
class Project:
    sources: Mapping[str, str]
    modules: Modules
    neighbourhoods: Mapping[str, Neighbourhood]
    stock_keras: bool
    jit: bool = False


class Migration:
    def __init__(self, project: Project, members: Members, jobs: int = 1, earlier: "Migration | None" = None) -> None:
        """`earlier` is an attempt with more of the files, whose work this one may use."""
        self.follower: ProgramInterpreter = earlier.follower if earlier else ProgramInterpreter()
        # By path, whether it is TensorFlow 1 code, and whether its program has a graph.
        self.api_findings: dict[tuple[str, bool, bool], list[Finding]] = earlier.api_findings if earlier else {}
        self.project, self.members, self.jobs = project, members, jobs
        self.sources = {path: project.sources[path] for path in members.files}
        self.trees = {path: project.modules.trees[path] for path in members.files}
        tf1 = set(self.trees) if members.helps_tf1 else api.tf1_files(self.trees, project.neighbourhoods)
        self.is_tf1 = {
            path: path in tf1 or (bool(tf1) and not api.shows_tf2(tree)) for path, tree in self.trees.items()
        }

    def run(self) -> Program | None:
        """None for a file that has nothing to do with TensorFlow and needs nothing."""
        try:
            program = self._migrated()
        except Exception as error:
            if os.environ.get("TFMIGRATE_DEBUG"):
                raise
            cause = f"tfmigrate failed on this program ({type(error).__name__}: {error}), and left it as it was."
            finding = Finding(self.members.files[0], 1, "TFM300", cause, ADVICE["TFM300"], Status.SKIPPED)
            return Program(self.members.files, self.members.entry_points, Status.SKIPPED, findings=[finding])
        return program if self.members.entry_points or program.texts or program.findings else None

    def _migrated(self) -> Program:
        program, findings = self._attempt()
        if program:
            return program
        fallback = self._compat(findings)
        return self._in_part(fallback, [finding for finding in findings if _blocks(finding)]) or fallback

    def _in_part(self, fallback: Program, blockers: list[Finding]) -> Program | None:
        """The native form of the scripts that no blocker touches, if they could not run on `compat.v1` either."""
        broken = {finding.path for finding in fallback.findings if finding.status is Status.MANUAL}
        for _ in range(_MOST_ATTEMPTS if broken else 0):
            paths = (blocker.path for blocker in blockers)
            rest = set_aside.without(self.members, paths, self.project.modules, self.sources)
            if not rest or broken.isdisjoint(rest.files):
                return None
            program, findings = Migration(self.project, rest, self.jobs, self)._attempt()
            if program:
                return self._with_the_others_stopped(program, blockers)
            blockers = [*blockers, *filter(_blocks, findings)]
        return None

    def _with_the_others_stopped(self, program: Program, blockers: list[Finding]) -> Program:
        findings, texts = (
            [*program.findings, *(replace(f, status=Status.PARTIAL) for f in blockers)],
            dict(program.texts),
        )
        for path in (path for path in self.members.files if path not in program.files):
            texts[path], finding = set_aside.stopped(path, self.sources[path], self.trees[path])
            findings.append(finding)
        status, members = worst(*(finding.status for finding in findings)), self.members
        return replace(
            program,
            files=members.files,
            entry_points=members.entry_points,
            status=status,
            findings=sorted(findings),
            texts=texts,
        )

    def _attempt(self) -> tuple[Program | None, list[Finding]]:
        """The native program, or else the findings that say why there is none."""
        findings = self._check_api()
        findings += [found for path in self.trees for found in old_frameworks.findings_in(self.project.modules, path)]
        firm = [finding for finding in findings if not self._may_be_cured(finding)]
        if not any(map(_blocks, firm)):
            try:
                return self._checked_native(firm), []
            except Blocked as blocked:
                if firm == findings:
                    findings.append(_finding(blocked))
        return None, findings

    def _check_api(self) -> list[Finding]:
        had_graph = not all(self.is_tf1.values()) and self._has_graph()
        keys = {path: (path, self.is_tf1[path], had_graph) for path in self.members.files}

        def check(path: str) -> list[Finding]:
            tree, inherited = self.trees[path], self._inherited(path)
            return api.check_api(path, tree, assume_tf1=self.is_tf1[path], had_graph=had_graph, inherited=inherited)

        new = [path for path, key in keys.items() if key not in self.api_findings]
        self.api_findings.update((keys[path], found) for path, found in self._for_each(new, check).items())
        return [finding for key in keys.values() for finding in self.api_findings[key]]

    def _may_be_cured(self, finding: Finding) -> bool:
        path = finding.path
        return finding.code == "TFM202" and finding.line in native.lines_that_may_resume(
            self.trees[path], self._inherited(path)
        )

    def _for_each(self, paths: list[str], work: Callable[[str], T]) -> dict[str, T]:
        jobs = self.jobs if sum(len(self.sources[path]) for path in paths) > _WORTH_SPREADING else 1
        return dict(zip(paths, spread(work, paths, jobs), strict=True))

    def _inherited(self, path: str) -> Mapping[str, str]:
        return self.project.neighbourhoods[path].inherited

    def _checked_native(self, findings: list[Finding]) -> Program:
        program = self._native(findings, owned=True)
        try:
            return self._checked(program)
        except Blocked:
            if program.form not in _OWNED_FORMS:
                raise
            return self._checked(self._native(findings, owned=False))

    def _native(self, findings: list[Finding], owned: bool) -> Program:
        lowered = self._lowered(native.Tactics(owned=owned, jit=self.project.jit))
        if self.project.stock_keras:
            lowered = self._with_stock_keras(lowered)
        texts = {}
        for path, text in lowered.texts.items():
            near = self.project.neighbourhoods[path]
            rewritten = api.rewrite_native(
                path,
                text,
                assume_tf1=self.is_tf1[path],
                had_graph=bool(lowered.form),
                imported=near.imported,
                inherited=near.inherited,
                borrowed=near.borrowed,
                tree=self.trees[path] if text == self.sources[path] else None,
            )
            for left in filter(_blocks, rewritten.findings):
                raise Blocked(path, _original_line(self.sources[path], text, left.line), "TFM308", left.cause)
            texts[path] = rewritten.text
            if lowered.form and all(left.code != "TFM410" for left in rewritten.findings):  # the graph pass had a cure
                findings = [found for found in findings if (found.path, found.code) != (path, "TFM410")]
        findings = sorted([*findings, *lowered.notes])
        status = worst(*(finding.status for finding in findings))
        program = Program(self.members.files, self.members.entry_points, status, lowered.form, findings, texts=texts)
        return replace(
            program, runs=lowered.runs, variables=lowered.variables, signature_changes=lowered.signature_changes
        )

    def _has_graph(self) -> bool:
        if not any(native.builds_graph(t, self._inherited(path), self.is_tf1[path]) for path, t in self.trees.items()):
            return False
        files = {path: source_of(tree, self._inherited(path)) for path, tree in self.trees.items()}
        return not api.runs_eagerly([files[path] for path in self.members.entry_points], files.values())

    def _lowered(self, start: native.Tactics) -> native.Lowered:
        if not self._has_graph():
            return native.Lowered(self.sources)
        try:
            return native.lower(
                self.project.modules,
                self.project.sources,
                self.members.files,
                self.members.entry_points,
                start,
                self.follower,
            )
        except Blocked:
            raise
        except Exception as error:
            if os.environ.get("TFMIGRATE_DEBUG"):
                raise
            cause = f"the analysis of the graph failed ({type(error).__name__}: {error})"
            raise Blocked(self.members.entry_points[0], 1, "TFM300", cause) from error

    def _with_stock_keras(self, lowered: native.Lowered) -> native.Lowered:
        from tfmigrate.transforms.native import stock  # Most runs do not need it.

        files = {
            path: stock.File(path, self.trees[path], text, self._inherited(path))
            for path, text in lowered.texts.items()
        }
        facts = self.follower.follow(self.project.modules, self.members.entry_points) if self._has_graph() else None
        texts, notes = stock.use_stock(files, facts, lowered.form)
        return replace(lowered, texts=texts, notes=[*lowered.notes, *notes])

    def _compat(self, findings: list[Finding]) -> Program:
        def rewrite(path: str) -> api.Rewritten:
            old, tree, inherited = self.sources[path], self.trees[path], self._inherited(path)
            new = compat.rewrite_compat(
                path, old, findings, assume_tf1=self.is_tf1[path], inherited=inherited, tree=tree
            )
            for fault in checks.damage(self.sources, {path: new.text}) if new.text != old else ():
                raise ValueError(f"the new {fault.path} {fault.cause}")
            return new

        files = self._for_each(self.members.files, rewrite)
        texts = {path: new.text for path, new in files.items() if new.text != self.sources[path]}
        found = sorted({*findings, *(finding for new in files.values() for finding in new.findings)})
        status = worst(Status.COMPAT, *(finding.status for finding in found))
        return Program(self.members.files, self.members.entry_points, status, findings=found, texts=texts)

    def _checked(self, program: Program) -> Program:
        """Keeps the texts that changed, once they are known to compile and to have all their comments."""
        program.texts = {path: text for path, text in program.texts.items() if text != self.sources[path]}
        for fault in checks.damage(self.sources, program.texts):
            raise Blocked(fault.path, 1, "TFM300", f"the native form {fault.cause}")
        for fault in checks.dangling(self.trees, program.texts) if program.runs else ():
            line = _original_line(
                self.sources[fault.path], program.texts.get(fault.path, self.sources[fault.path]), fault.line
            )
            raise Blocked(fault.path, line, "TFM304", f"once the graph has moved, this {fault.cause}")
        return program


def _blocks(finding: Finding) -> bool:
    return finding.status not in (Status.NATIVE, Status.PARTIAL) and not finding.code.startswith(_NOT_HELPED_BY_COMPAT)


def _finding(blocked: Blocked) -> Finding:
    cause = blocked.cause[0].upper() + blocked.cause[1:].rstrip(".") + "."
    return Finding(blocked.path, blocked.line, blocked.code, cause, ADVICE[blocked.code], Status.COMPAT)


def _original_line(old: str, new: str, line: int) -> int:
    """The line that has the same text, or else the one most like it."""
    wanted, lines = new.split("\n")[line - 1].strip(), [text.strip() for text in old.split("\n")]
    return lines.index(difflib.get_close_matches(wanted, lines, 1, 0)[0]) + 1
