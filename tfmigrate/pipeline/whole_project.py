"""The rule for another library that follows values from file to file."""

from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.job import Project
from tfmigrate.pipeline.programs import Members
from tfmigrate.transforms import api
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.libraries import doubtful_numbers


def with_doubtful_numbers(programs: list[Program], groups: list[Members], project: Project) -> list[Program]:
    owners = {path: program for program in programs for path in program.files}
    for files in _old_files(groups, project):
        trees = {project.modules.trees[path]: path for path in files}
        sources = (source_of(tree, project.neighbourhoods[path].inherited) for tree, path in trees.items())
        for source, doubts in doubtful_numbers.find(sources):
            path = trees[source.tree]
            program = owners.get(path) or Program([path], [], Status.NATIVE)
            text = program.texts.get(path, project.sources[path])
            if program.status != Status.SKIPPED and (new := doubtful_numbers.settled(path, text, doubts)) != text:
                program.texts[path] = new
                if path not in owners:
                    programs = [*programs, owners.setdefault(path, program)]
    return programs


def _old_files(groups: list[Members], project: Project) -> Iterator[list[str]]:
    """Each program of TensorFlow 1 that is not migrated yet, with its helpers, and each script that ran beside one."""
    trees, helpers = project.modules.trees, {path for members in groups for path in members.helpers}
    for members in groups:
        files = sorted(project.modules.closure(*members.files))
        if any(SUPPORT in project.sources[path] for path in files) or members.files[0] in helpers:
            continue
        if members.helps_tf1 or api.tf1_files({path: trees[path] for path in members.files}, project.neighbourhoods):
            yield files
