"""Refuses a TF1 name that is reached through a variable, as in `backend.log(x)`. Only imported names are rewritten."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.domain.values import Library
from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Source, is_tensorflow_module, package_of, source_of
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.api.tf1_names import Way, fate_of


def refuse(facts: ProgramIndex, paths: Iterable[str]) -> None:
    for path in paths:
        source = source_of(facts.modules.trees[path])
        for member in source.nodes(ast.Attribute):
            if package_of(source.name_of(source.whole_chain(member))) == "tensorflow":
                continue
            for module in _modules_at(facts, member.value):
                name = relative(public_name(f"{module}.{member.attr}"))
                if _needs_a_rewrite(name) and not _is_imported(facts, source, member):
                    cause = f"`tf.{name}` is reached through `{ast.unparse(member.value)}`, which is no import"
                    raise Blocked(path, member.lineno, "TFM308", cause)


def _modules_at(facts: ProgramIndex, expr: ast.expr) -> list[str]:
    return [v.name for v in facts.values(expr) if isinstance(v, Library) and is_tensorflow_module(v.name)]


def _needs_a_rewrite(name: str) -> bool:
    """`keras_uses` sees to Keras."""
    if name.startswith(("keras", "__")) or is_tensorflow_module(f"tensorflow.{name}"):
        return False
    fate = fate_of(name)
    if fate.way is not Way.TF2 or fate.target != name:
        return True
    return name in catalog.TF1 and catalog.tf1_parameters(name) != catalog.tf2_parameters(name)


def _is_imported(facts: ProgramIndex, source: Source, member: ast.Attribute) -> bool:
    """Whether the chain starts at an import or a plain alias of one, which may lie in another file."""
    start: ast.expr = member
    while isinstance(start, ast.Attribute) and _modules_at(facts, start.value):
        start = start.value
    if not isinstance(start, ast.Name):
        return False
    aliases = (dotted(value) or "" for value in source.values_of(start) if not isinstance(value, ast.alias))
    return all("." in alias and not alias.startswith("self.") for alias in aliases)
