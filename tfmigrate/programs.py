"""Splits a project into programs: graphs, each with all the code that builds and runs it."""

from dataclasses import dataclass

from tfmigrate.analysis.modules import Modules


@dataclass(frozen=True)
class Members:
    files: list[str]
    entry_points: list[str]
    # Files without TensorFlow that the program imports. Several programs may share one.
    helpers: list[str]


def find_programs(modules: Modules) -> list[Members]:
    """Files that use TensorFlow belong together if one imports the other."""
    tainted = modules.with_tensorflow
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
        helpers = {other for path in group for other in modules.closure(path)} - group
        found.append(Members(sorted(group), _entry_points(modules, group), sorted(helpers)))
    return found


def _entry_points(modules: Modules, group: set[str]) -> list[str]:
    imported = {other for path in group for other in modules.imports[path]}
    entries = [path for path in sorted(group) if path not in imported or modules.is_script(path)]
    reached = {other for path in entries for other in modules.closure(path)}
    for path in sorted(group):  # a ring of imports has no first member
        if path not in reached:
            entries.append(path)
            reached |= modules.closure(path)
    return entries
