"""Cuts the support modules down to what a migrated project uses: their definitions, methods and options."""

from collections.abc import Iterable, Mapping

from tfmigrate.transforms.bundling.selection import Selection
from tfmigrate.transforms.bundling.usage import Usage, usage_in
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import FOLDER, Member


def support_files(
    texts: Iterable[str],
    project: Usage | None = None,
    kept: Mapping[Member, frozenset[str]] | None = None,
    has_tf_keras: bool = False,
) -> dict[str, str]:
    """The files of the support package, by name, that these sources need. Empty if they need none.

    `project` is the usage of all files that its objects may get to. `kept` has the members of an earlier copy, a
    method as "Class.method", each with its parameters.
    """
    selection = Selection(Usage(outer=project))
    for usage in (usage_in(text) for text in texts if SUPPORT in text or not project):
        selection.usage.add(usage)
        for path in usage.paths:
            selection.add_path(*path)
    selection.complete()
    selection.add_graph_store()
    # What stands in for tf-keras comes after that, so that only a run without tf-keras loads its weight store.
    selection.has_tf_keras, selection.kept = has_tf_keras, dict(kept or {})
    for module, name in selection.kept:
        selection.add(module, name.partition(".")[0])
    selection.complete()
    if not selection.names:
        return {}
    files = {f"{module}.py": selection.text_of(module) for module in sorted(selection.names)}
    return {"__init__.py": (FOLDER / "__init__.py").read_text(encoding="utf-8"), **files}
