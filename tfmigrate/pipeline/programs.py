"""Splits a project into programs: graphs, each with all the code that builds and runs it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.neighbourhood import Neighbourhood
from tfmigrate.transforms import api

# A file may feed or run a graph without importing TensorFlow.
_HANDLES_GRAPH = re.compile(r"placeholders?\[|\bfeed(_dict)?\b|\bsess(ion)?\b|\.eval\(\)")
_OTHER_FRAMEWORK = re.compile(r"(?m)^(?:import|from) (?:torch|jax)\b")


@dataclass(frozen=True)
class Members:
    files: list[str]
    entry_points: list[str]
    # Files without TensorFlow that the program imports. Several programs may share one.
    helpers: list[str]
    # It is itself such a file, and ran beside TensorFlow 1 on the libraries of that time.
    helps_tf1: bool = False


def find_programs(modules: Modules, sources: Mapping[str, str]) -> list[Members]:
    """Files that use TensorFlow belong together if one imports the other."""
    imported = modules.closure(*modules.with_tensorflow) - modules.with_tensorflow
    tainted = modules.with_tensorflow | {path for path in imported if _HANDLES_GRAPH.search(sources[path])}
    neighbours: dict[str, set[str]] = {path: set() for path in tainted}
    for path in tainted:
        for other in modules.imports[path] & tainted:
            neighbours[path].add(other)
            neighbours[other].add(path)
    found, seen = [], set[str]()
    for start in sorted(tainted):
        if start in seen:
            continue
        group, pending = {start}, [start]
        while pending:
            more = neighbours[pending.pop()] - group
            group |= more
            pending += more
        seen |= group
        helpers = modules.closure(*group) - group
        found.append(Members(sorted(group), _entry_points(modules, group), sorted(helpers)))
    return found


def lone_files(
    modules: Modules, sources: Mapping[str, str], near: Mapping[str, Neighbourhood], programs: list[Members]
) -> list[Members]:
    """The files of no program that a rule for another library may change."""
    trees, taken = modules.trees, {path for members in programs for path in members.files}
    with_tf1 = [one for one in programs if api.tf1_files({path: trees[path] for path in one.files}, near)]
    helpers = {path for one in with_tf1 for path in one.helpers}
    folders = {folder for path in taken for folder in PurePosixPath(path).parents}
    of_tf1 = {folder for one in with_tf1 for path in one.files for folder in PurePosixPath(path).parents}

    def is_old(path: str) -> bool:
        """A script that prepares data or draws plots is as old as the TensorFlow code nearest to it."""
        nearest = next((folder for folder in PurePosixPath(path).parents if folder in folders), None)
        return path in helpers or (nearest in of_tf1 and not _OTHER_FRAMEWORK.search(sources[path]))

    others = (path for path in trees if path not in taken and api.may_matter(sources[path], None))
    return [Members([path], [], [], is_old(path)) for path in others]


def _entry_points(modules: Modules, group: set[str]) -> list[str]:
    imported = {other for path in group for other in modules.imports[path]}
    entries = [path for path in sorted(group) if path not in imported or modules.is_script(path)]
    reached = modules.closure(*entries)
    for path in sorted(group):  # a ring of imports has no first member
        if path not in reached:
            entries.append(path)
            reached |= modules.closure(path)
    return entries
