"""Cuts the support modules down to what a migrated project uses: their definitions, methods and options."""

from collections.abc import Collection, Iterable, Mapping

from tfmigrate.transforms.bundling.features import FEATURES, SUBSTITUTES, Feature
from tfmigrate.transforms.bundling.selection import Selection
from tfmigrate.transforms.bundling.usage import Usage, usage_in
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import FOLDER, Member


def support_files(
    texts: Iterable[str],
    project: Usage | None = None,
    kept: Mapping[Member, frozenset[str]] | None = None,
    has_tf_keras: bool = False,
    kept_features: Collection[Feature] = (),
) -> dict[str, str]:
    """The files of the support package, by name, that these sources need. Empty if they need none.

    `project` is the usage of all files that its objects may get to. `kept` has the members of an earlier copy, a
    method as "Class.method", each with its parameters.
    """
    own = Usage(outer=project)
    for usage in (usage_in(text) for text in texts if SUPPORT in text or not project):
        own.add(usage)
        own.paths |= usage.paths
    if own.has_name("<runner>"):  # TensorFlow's own code is handed the weights
        own.names |= {".graph_def", ".list_devices"}
    absent = frozenset([SUBSTITUTES] if has_tf_keras else [])
    # Leaving a feature out only takes names away, so the selection with all of them shows which are within reach.
    if not (names := _selected(own, kept or {}, absent).names):
        return {}
    absent |= {
        each for each in FEATURES if each not in (SUBSTITUTES, *kept_features) and not each.is_needed(own, names)
    }
    selection = _selected(own, kept or {}, absent)
    files = {f"{module}.py": selection.text_of(module) for module in sorted(selection.names)}
    return {"__init__.py": (FOLDER / "__init__.py").read_text(encoding="utf-8"), **files}


def _selected(own: Usage, kept: Mapping[Member, frozenset[str]], absent: frozenset[Feature]) -> Selection:
    selection = Selection(Usage(outer=own), absent)
    for path in own.paths:
        selection.add_path(*path)
    selection.complete()
    selection.add_graph_store()
    # What stands in for tf-keras comes after that, so that only a run without tf-keras loads its weight store.
    selection.absent, selection.kept = absent, dict(kept)
    for module, name in kept:
        selection.add(module, name.partition(".")[0])
    selection.complete()
    return selection
