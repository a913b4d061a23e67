"""Hides a project's own `tf_support` from the rules, which would take what is imported from it for theirs."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.sources import Source, Sources, read
from tfmigrate.project import stamps, syntax
from tfmigrate.transforms.editing.imports import SUPPORT

# As long as the real name, so that no column moves.
_STAND_IN = "tf_suppqrt"
_NAME = re.compile(rf"\b{SUPPORT}\b")
_MODULE_OR_PACKAGE = re.compile(rf"((?:.*/)?{SUPPORT})(?:\.py$|/)")


def exists(sources: Sources) -> bool:
    """A file that the user has put into our copy does not count."""
    folders = {found[1] for path in sources.loaded if (found := _MODULE_OR_PACKAGE.match(path))}
    return not all(_is_our_copy(sources, folder) for folder in folders)


def _is_our_copy(sources: Sources, folder: str) -> bool:
    path = f"{folder}/__init__.py"
    is_readable = sources.modules.is_file(path) and path not in sources.skipped
    return is_readable and stamps.is_stamped(read(sources.tree.root, path))


def masked(source: Source) -> Source:
    text = _NAME.sub(_STAND_IN, source.text)
    tree = source.tree if text == source.text else syntax.parse(text)
    return replace(source, path=_NAME.sub(_STAND_IN, source.path), text=text, tree=tree)


def unmasked(text: str) -> str:
    return text.replace(_STAND_IN, SUPPORT)


def with_real_paths(program: Program) -> Program:
    """Unmasks all but the new texts, which have to wait until our own imports in them have their final name."""
    restored: Program = _restored(program)
    return replace(restored, texts={unmasked(path): text for path, text in program.texts.items()})


def _restored(value: Any) -> Any:
    if type(value) is str:
        return unmasked(value)
    if isinstance(value, list | tuple):
        return type(value)(map(_restored, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: _restored(getattr(value, field.name)) for field in fields(value)})
    return value
