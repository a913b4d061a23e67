"""Summary tags follow the name scopes and are numbered, so a scope or a summary that runs twice would change them."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN, tag_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.choices import KeepWhole
from tfmigrate.transforms.native.slicing.units import Unit

_CLEAN_TAG = re.compile(r"[\w./-]+")


def _is_summary(node: Node) -> bool:
    return node.op.startswith("summary.") and bool(node.facts.scope)


def _fixed_tag(facts: ProgramIndex, node: Node) -> str | None:
    tags = {other.facts.scope for other in facts.made_at[node.expr] if _is_summary(other)}
    plain = isinstance(node.expr, ast.Call) and facts.callee(node.expr) and len(node.expr.args) < 4
    if not plain or len(tags) > 1 or any(k.arg in ("family", None) for k in getattr(node.expr, "keywords", ())):
        return None
    tag: str = tags.pop()
    return tag if _CLEAN_TAG.fullmatch(tag) else None


def has_counted_tag(facts: ProgramIndex, unit: Unit) -> bool:
    return any(_is_summary(node) and not _fixed_tag(facts, node) for node in unit.made)


def needs_counting(facts: ProgramIndex, unit: Unit) -> bool:
    """Whether a tag that is only known at run time may need a scope or a number. A variable's name needs neither."""
    named = {event.expr for event in facts.events(actions.NAME, actions.OP)}
    counted = (node for node in unit.made if _is_summary(node) and not _fixed_tag(facts, node))
    return any(node.facts.scope.strip(UNKNOWN) or named.isdisjoint(ast.walk(node.expr)) for node in counted)


def _scope_guards(steps: Steps, unit: Unit) -> list[Unit]:
    guards = steps.bindings.guards(unit)
    return [g for g in guards if any(n.kind is Kind.SCOPE and n.facts.name_prefix for n in g.visits[0].made)]


def keep_counted_tags(steps: Steps) -> None:
    """Where the tag is only known at run time, its scopes are opened once."""
    counted = (unit for unit in steps.units.moved if has_counted_tag(steps.facts, unit))
    for guard in {guard: None for unit in counted for guard in _scope_guards(steps, unit)}:
        if guard.statement not in steps.units.pinned:
            raise KeepWhole(guard.statement)
        cause = "this scope would be opened more than once, which changes the tags of its summaries"
        raise guard.blocked("TFM304", cause, "Give these summaries constant names, or make them outside the scope.")


def write_fixed_tags(steps: Steps, has_store: bool) -> None:
    """The store would number a summary that several steps make."""
    written: set[ast.AST] = set()
    for unit in steps.units.moved:
        repeated = has_store and sum(unit in step.units for step in steps.all) > 1
        for node in filter(_is_summary, unit.made):
            tag = _fixed_tag(steps.facts, node)
            if tag and isinstance(node.expr, ast.Call) and node.expr not in written:
                named = tag_of(str(getattr(argument(node.expr, 0, "name"), "value", ""))) == tag
                if repeated or not named:
                    written.add(node.expr)
                    steps.bindings.files[node.visit.frame.path].change_arguments(node.expr, add=[f'tag="{tag}"'])
