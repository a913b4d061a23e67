"""Turns the text of a project's Python files into migrated programs. Only `files` reads from the disk."""

import ast
import sys
from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.neighbourhood import neighbours
from tfmigrate.core.outcome import Program
from tfmigrate.core.parallel import parallel_map
from tfmigrate.pipeline import ladder, lessons, whole_project
from tfmigrate.pipeline.job import Job, Options, Project
from tfmigrate.pipeline.programs import Members, find_programs, lone_files
from tfmigrate.pipeline.rungs import compat
from tfmigrate.pipeline.rungs.set_aside import is_stopped

__all__ = ["Options", "migrate"]

# Below this many characters, starting other processes costs more than it saves.
_WORTH_PARALLEL = 60_000


def migrate(
    sources: Mapping[str, str], options: Options, trees: Mapping[str, ast.Module] | None = None
) -> list[Program]:
    """`sources` maps relative POSIX paths to Python 3 text with "\\n" line ends that `ast.parse` accepts."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))

    # Parse each file once, and work out which of the others its imports mean.
    project = _parsed(sources, options, trees or {})

    # Group the files into programs. A file that is in none may still use what numpy or SciPy dropped.
    groups = find_programs(project.modules, sources)
    groups += lone_files(project.modules, sources, project.neighbourhoods, groups)

    # Take each program to the highest rung that it can reach.
    programs = [part for program in _migrated(project, groups) for part in compat.apart(program)]
    programs = compat.with_broken_helpers(programs, project)
    programs = whole_project.with_doubtful_numbers(programs, groups, project)

    # Mend the lines that failed when an earlier attempt was run.
    programs = lessons.with_repairs(programs, sources, options.repairs)

    return sorted(programs, key=lambda program: program.files)


def _parsed(sources: Mapping[str, str], options: Options, known: Mapping[str, ast.Module]) -> Project:
    trees = {path: known.get(path) or ast.parse(text) for path, text in sorted(sources.items())}
    trees = {path: tree for path, tree in trees.items() if not is_stopped(tree)}
    modules = Modules(trees)
    return Project(sources, modules, neighbours(trees, modules.own_names), options)


def _migrated(project: Project, groups: list[Members]) -> list[Program]:
    """Leaves out a file that has nothing to do with TensorFlow and needs nothing."""

    def size(members: Members) -> int:
        return sum(len(project.sources[path]) for path in members.files)

    groups = sorted(groups, key=size, reverse=True)
    total, processes = sum(map(size, groups)), project.options.jobs

    def run(members: Members) -> Program:
        # The other processes would soon wait for a program that is most of the project.
        return ladder.climb(Job(project, members, processes if 2 * size(members) > total else 1))

    programs = parallel_map(run, groups, processes if sum(map(size, groups[1:])) > _WORTH_PARALLEL else 1)
    return [program for program in programs if program.entry_points or program.texts or program.findings]
