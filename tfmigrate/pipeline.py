"""Turns the text of a project's Python files into migrated programs. Reads and writes no file."""

import ast
import gc
import multiprocessing
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from tfmigrate.analysis.modules import Modules
from tfmigrate.migration import Migration, Project
from tfmigrate.outcome import Program
from tfmigrate.programs import Members, find_programs
from tfmigrate.set_aside import is_stopped
from tfmigrate.transforms import api

# Below this many characters, starting other processes costs more than it saves.
_WORTH_SPREADING = 60_000
_project: Project | None = None


@dataclass(frozen=True)
class Options:
    stock_keras: bool = False
    jobs: int = 1
    jit: bool = False


def migrate(
    sources: Mapping[str, str], options: Options, trees: Mapping[str, ast.Module] | None = None
) -> list[Program]:
    """`sources` maps relative POSIX paths to Python 3 text with "\\n" line ends that `ast.parse` accepts."""
    global _project
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
    trees = {path: (trees or {}).get(path) or ast.parse(text) for path, text in sorted(sources.items())}
    trees = {path: tree for path, tree in trees.items() if not is_stopped(tree)}
    modules = Modules(trees)
    _project = Project(sources, modules, api.neighbours(trees), options.stock_keras, options.jit)
    work = find_programs(modules, sources)
    taken = {path for members in work for path in members.files}
    work += [Members([path], [], []) for path in trees if path not in taken and api.may_matter(sources[path], None)]
    work.sort(key=lambda members: -sum(len(sources[path]) for path in members.files))
    size = sum(len(sources[path]) for members in work[1:] for path in members.files)
    if options.jobs > 1 and size > _WORTH_SPREADING and "fork" in multiprocessing.get_all_start_methods():
        # A collection in a worker would copy every page of the trees that it shares.
        with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork"), gc.freeze) as pool:
            programs = list(pool.map(_migrate, work))
    else:
        programs = list(map(_migrate, work))
    return sorted(filter(None, programs), key=lambda program: program.files)


def _migrate(members: Members) -> Program | None:
    assert _project
    return Migration(_project, members).run()
