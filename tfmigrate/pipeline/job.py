"""One program to migrate, with the facts about it that all rungs share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from tfmigrate.analysis.tensorflow import saved_graphs
from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.neighbourhood import Neighbourhood
from tfmigrate.analysis.tensorflow.names.source import Source, package_of, source_of
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter, builds_graph
from tfmigrate.core.findings import Finding
from tfmigrate.core.parallel import parallel_map
from tfmigrate.core.target import Target
from tfmigrate.pipeline.lessons import Setback
from tfmigrate.pipeline.programs import Members
from tfmigrate.transforms import api
from tfmigrate.transforms.libraries.repairs import Repair

T = TypeVar("T")

# Below this many characters, starting other processes for one pass over the files costs more than it saves.
_WORTH_PARALLEL = 500_000


@dataclass(frozen=True)
class Options:
    stock_keras: bool = False
    jobs: int = 1
    jit: bool = False
    target: Target = Target.NATIVE
    setbacks: Sequence[Setback] = ()
    repairs: Sequence[Repair] = ()


@dataclass(frozen=True)
class Project:
    sources: Mapping[str, str]
    modules: Modules
    neighbourhoods: Mapping[str, Neighbourhood]
    options: Options

    @cached_property
    def graph_readers(self) -> list[saved_graphs.Access]:
        """Every line of the project that may read a graph from a file."""
        trees = {path: tree for path, tree in self.modules.trees.items() if saved_graphs.may_read(self.sources[path])}
        files = {path: source_of(tree, self.neighbourhoods[path].inherited) for path, tree in trees.items()}
        return [reader for path, source in files.items() for reader in saved_graphs.readers(path, source)]


class Job:
    def __init__(self, project: Project, members: Members, processes: int = 1) -> None:
        self.project, self.members, self.processes = project, members, processes
        self.sources = {path: project.sources[path] for path in members.files}
        self.trees = {path: project.modules.trees[path] for path in members.files}
        # It does nothing until a rung asks it to follow the program, and keeps its traces for the next rung.
        self.interpreter = ProgramInterpreter()
        # By path, whether it is TensorFlow 1 code, and whether its program has a graph.
        self._api_findings: dict[tuple[str, bool, bool], list[Finding]] = {}

    def narrowed(self, members: Members) -> "Job":
        """The job for a part of this program, which reuses the work done so far."""
        part = Job(self.project, members, self.processes)
        part.interpreter, part._api_findings = self.interpreter, self._api_findings
        return part

    def inherited(self, path: str) -> Mapping[str, str]:
        return self.project.neighbourhoods[path].inherited

    def source(self, path: str) -> Source:
        return source_of(self.trees[path], self.inherited(path))

    @cached_property
    def is_tf1(self) -> dict[str, bool]:
        """For each file, whether the names that both TensorFlows have are meant as in the first."""
        tf1 = set(self.trees) if self.members.helps_tf1 else api.tf1_files(self.trees, self.project.neighbourhoods)
        return {path: path in tf1 or (bool(tf1) and not api.shows_tf2(tree)) for path, tree in self.trees.items()}

    @cached_property
    def uses_tf1(self) -> bool:
        """False for TensorFlow 2 code, and for code without TensorFlow."""
        return any(
            use.through_compat or (self.is_tf1[path] and package_of(use.name) in ("tensorflow", "keras"))
            for path in self.trees
            for use in self.source(path).references.values()
        )

    @cached_property
    def has_graph(self) -> bool:
        if not any(builds_graph(tree, self.inherited(path), self.is_tf1[path]) for path, tree in self.trees.items()):
            return False
        entry_points = [self.source(path) for path in self.members.entry_points]
        return not api.runs_eagerly(entry_points, map(self.source, self.trees))

    def api_findings(self) -> list[Finding]:
        """The names that have no native form, and notes on those that have."""
        had_graph = not all(self.is_tf1.values()) and self.has_graph
        keys = {path: (path, self.is_tf1[path], had_graph) for path in self.members.files}

        def check(path: str) -> list[Finding]:
            tree, inherited = self.trees[path], self.inherited(path)
            return api.check_api(path, tree, assume_tf1=self.is_tf1[path], had_graph=had_graph, inherited=inherited)

        new = [path for path, key in keys.items() if key not in self._api_findings]
        self._api_findings.update((keys[path], found) for path, found in self.for_each(new, check).items())
        return [finding for key in keys.values() for finding in self._api_findings[key]]

    def for_each(self, paths: list[str], work: Callable[[str], T]) -> dict[str, T]:
        """The result for each file. The work may be done in other processes."""
        processes = self.processes if sum(len(self.sources[path]) for path in paths) > _WORTH_PARALLEL else 1
        return dict(zip(paths, parallel_map(work, paths, processes), strict=True))
