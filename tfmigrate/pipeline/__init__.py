"""Turns the text of a project's Python files into migrated programs. Reads and writes no file."""

import ast
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.core.outcome import Program
from tfmigrate.core.parallel import spread
from tfmigrate.core.stack import with_room
from tfmigrate.pipeline.migration import Migration, Project
from tfmigrate.pipeline.programs import Members, find_programs
from tfmigrate.pipeline.set_aside import is_stopped
from tfmigrate.transforms import api

# Below this many characters, starting other processes costs more than it saves.
_WORTH_SPREADING = 60_000


@dataclass(frozen=True)
class Options:
    stock_keras: bool = False
    jobs: int = 1
    jit: bool = False


def migrate(
    sources: Mapping[str, str], options: Options, trees: Mapping[str, ast.Module] | None = None
) -> list[Program]:
    """`sources` maps relative POSIX paths to Python 3 text with "\\n" line ends that `ast.parse` accepts."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
    trees = {path: (trees or {}).get(path) or ast.parse(text) for path, text in sorted(sources.items())}
    trees = {path: tree for path, tree in trees.items() if not is_stopped(tree)}
    modules = Modules(trees)
    project = Project(sources, modules, api.neighbours(trees, modules.own_names), options.stock_keras, options.jit)
    work = find_programs(modules, sources)
    taken = {path for members in work for path in members.files}
    near = project.neighbourhoods
    with_tf1 = (one for one in work if one.helpers and api.tf1_files({path: trees[path] for path in one.files}, near))
    old = {path for one in with_tf1 for path in one.helpers}
    others = (path for path in trees if path not in taken and api.may_matter(sources[path], None))
    work += [Members([path], [], [], path in old) for path in others]

    def size(members: Members) -> int:
        return sum(len(sources[path]) for path in members.files)

    work.sort(key=size, reverse=True)
    total = sum(map(size, work))

    def run(members: Members) -> Program | None:
        # The other processes would soon wait for a program that is most of the project.
        jobs = options.jobs if 2 * size(members) > total else 1
        return with_room(Migration(project, members, jobs).run)

    programs = spread(run, work, options.jobs if sum(map(size, work[1:])) > _WORTH_SPREADING else 1)
    return sorted(filter(None, programs), key=lambda program: program.files)
