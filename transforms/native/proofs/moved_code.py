"""Moved code runs later than it did, once for each step that holds it, and away from its callers. That must not show.

A statement may move only if it is known to do nothing but compute: it calls pure functions, changes only what moved
code made, reads nothing unknown, and stands in no context that its step would lack.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Frame,
    Instance,
    Kind,
    Library,
    Node,
    Unknown,
    Visit,
    Write,
    flatten,
    options,
)
from tfmigrate.analysis.tensorflow.models.python_calls import MESSAGE
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.single_calls import SingleCalls, is_generator
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.choices import KeepWhole
from tfmigrate.transforms.native.slicing.units import Unit, Units, slot_of

# A warning is shown once for its line, and a template keeps its variables in the store.
_REPEATABLE = ("warnings.warn", "make_template")
_KEEP_APART = "Move this out of the code that computes tensors."
_PLAIN = "Turn it into a plain number, list or array before the graph is built, as with `int` or `np.array`."
_INPUTS_APART = "Make the iterator, reader or queue in a statement of its own, outside the functions that use it."


def refuse(steps: Steps, lifted: set[ast.AST], single: SingleCalls) -> None:
    """What is `lifted` runs only once, in a constructor."""
    bindings, units = steps.bindings, steps.units
    holders = Counter(unit for step in steps.all for unit in step.units)
    for own in (visit for unit in units.moved for visit in unit.visits):
        _check_contexts(own)
        for visit in (visit for visit in own.subtree if visit not in single.inside):
            _check_calls(visit, lifted, single)
            _check_changes(visit, bindings)
            _check_known(visit)
            _check_state(visit, is_shared=holders[units.by_statement[own.statement]] > 1)
        for guard in (outer for outer in own.ancestors() if outer.frame is own.frame):
            _check_known(guard)
    _check_sharing(units)


def check_fetches(step: Step, steps: Steps) -> None:
    """What a run builds as it names its fetches was built anew each time, and is now built once for the step."""
    for run, leaf in ((run, leaf) for run in step.runs for leaf in step.leaves):
        holders = steps.bindings.files[leaf.path].ancestors(run.call)
        if step.above and not any(hasattr(outer, "generators") or isinstance(outer, ast.Lambda) for outer in holders):
            continue
        changes = (any(_outside_changes(visit, steps.bindings)) for visit in steps.fetches.called(leaf, run))
        if steps.facts.has_side_effect(leaf.expr, run.visit) or any(changes):
            cause = "this fetch does something each time that it is built, and a step is built once"
            raise run.visit.blocked("TFM307", cause, leaf.expr, "Feed that value through a placeholder.")


def check_headers(guards: Iterable[Unit], bindings: Bindings) -> None:
    """The test of an `if` and the arguments of a scope run again in each step that holds a part of the block."""
    for guard in guards:
        statement = guard.statement
        items = [item.context_expr for item in getattr(statement, "items", ())]
        scopes = [item for item in items if any(node.kind is Kind.SCOPE for node in bindings.facts.nodes_at(item))]
        header = {node for root in (scopes if items else bindings.roots(guard)) for node in ast.walk(root)}
        for visit in guard.visits:
            called = [inner for f in visit.callees if f.call in header for top in f.body for inner in top.subtree]
            acts = any(expr in header for expr, _ in visit.impure) or any(inner.impure for inner in called)
            changes = any(any(_outside_changes(inner, bindings)) for inner in called)
            if acts or changes or any(event.action in (actions.MUTATE, actions.CONSUME) for event in visit.events):
                if statement in bindings.units.pinned:
                    raise guard.blocked("TFM307", "this line would run again in a step, and may give another result")
                raise KeepWhole(statement)


def _check_calls(visit: Visit, lifted: set[ast.AST], single: SingleCalls) -> None:
    if not visit.impure or lifted.intersection(outer.frame.call for outer in visit.ancestors()):
        return
    for expr, reason in (pair for pair in visit.impure if pair[0] not in single.calls):
        if reason == MESSAGE:
            raise visit.blocked("TFM311", "this message would not appear once, and at its old moment", expr)
        if expr not in lifted and reason not in _REPEATABLE:
            what = reason if " " in reason else f"`{reason}`"
            raise visit.blocked("TFM307", f"{what} is not known to do the same when a step repeats it", expr)


def _check_changes(visit: Visit, bindings: Bindings) -> None:
    for event in (event for event in visit.events if event.action is actions.CONSUME):
        if _outlives(event.detail, bindings):
            cause = "this uses up an iterator, which a step would find empty"
            raise visit.blocked("TFM307", cause, event.expr, "Make it a list.")
    for what in _outside_changes(visit, bindings):
        raise visit.blocked("TFM307", f"this changes {what}, and would do so again for each step", advice=_KEEP_APART)


def _outside_changes(visit: Visit, bindings: Bindings) -> Iterator[str]:
    changed = (event.detail for event in visit.events if event.action is actions.MUTATE)
    if any(_outlives(root, bindings) and not is_generator(root) for root in changed):
        yield "an object in place"
    for write in (write for write in visit.writes if write.target and _is_shared(write, bindings)):
        yield f"`{write.cell.name}`" if write.cell.name else "a list or dictionary"


def _outlives(root: object, bindings: Bindings) -> bool:
    return root != "shape" and not (isinstance(root, tuple) and bindings.units.is_moved(root[0]))


def _is_shared(write: Write, bindings: Bindings) -> bool:
    owner = write.cell.owner
    if isinstance(owner, Frame):
        lasting = owner.scope in bindings.units.homes or not (owner.caller and bindings.units.is_moved(owner.caller))
        return owner is not write.visit.frame and lasting and not hasattr(owner.scope, "generators")
    return not bindings.units.is_moved(owner.made_by) and not _is_overwritten(write, bindings)


def _is_overwritten(write: Write, bindings: Bindings) -> bool:
    """An attribute that moved code sets before it reads it carries nothing over."""
    cell, facts = write.cell, bindings.facts
    if not isinstance(cell.owner, Instance) or cell in facts.passed_over:
        return False
    reads = facts.reads_from[cell]
    return slot_of(cell) in bindings.locals or all(all(map(bindings.units.is_moved, read.writers)) for read in reads)


def _check_known(visit: Visit) -> None:
    for expr, value in visit.values.items():
        for part in (part for part in flatten(value) if isinstance(part, Unknown)):
            raise visit.blocked("TFM301", f"a step would use {part.origin}, of which nothing is known", expr, _PLAIN)
    for read in visit.reads:
        if isinstance(owner := read.cell.owner, Instance) and owner.cls and (hook := owner.cls.unfollowed_hook()):
            raise visit.blocked(
                "TFM301", f"a step would read an object whose `{hook}` is not followed", read.expr, _PLAIN
            )


def _check_state(visit: Visit, is_shared: bool) -> None:
    if isinstance(visit.statement, ast.Try) and visit.statement.handlers and any(below(visit, "made")):
        cause = "what this builds depends on an error, which a later trace may not raise"
        raise visit.blocked("TFM307", cause, advice="Decide with an `if`, or use `reuse=tf.AUTO_REUSE`.")
    for node in visit.made:
        is_input = node.facts.position and node.kind is Kind.VARIABLE
        # A batching function makes its queue as it takes from it, so it can only be called in a step.
        if node.op == "table" or (is_input and (is_shared or not node.op.startswith("train."))):
            raise visit.blocked(
                "TFM307", "each step would get an input or a table of its own here", node.expr, _INPUTS_APART
            )


def _check_contexts(visit: Visit) -> None:
    """A step repeats the TensorFlow scopes of its own function, and no other `with`."""
    for outer in list(visit.ancestors())[1:]:
        for item in outer.statement.items if isinstance(outer.statement, ast.With) else ():
            if not any(inner in outer.inner for inner in visit.ancestors()):
                continue  # it is the manager that is being made
            for manager in options(outer.values[item.context_expr]):
                if not isinstance(manager, Node) and not _opens_a_file(outer, item.context_expr):
                    cause = "tensors are computed under this context manager, which a step would not enter"
                    raise outer.blocked("TFM307", cause, advice="Build the graph outside it.")
                if outer.frame is not visit.frame and isinstance(manager, Node) and _changes_what_is_built(manager):
                    cause = "this scope changes what a builder makes, and its steps would be traced outside it"
                    raise outer.blocked("TFM304", cause, advice="Open the scope inside the builder.")


def _opens_a_file(visit: Visit, manager: ast.expr) -> bool:
    return isinstance(manager, ast.Call) and visit.values.get(manager.func) == Library("builtins.open")


def _changes_what_is_built(scope: Node) -> bool:
    if scope.op == "variable_scope":
        return bool(scope.facts.reuse or scope.facts.has_defaults)
    return scope.kind is Kind.SCOPE and scope.op not in ("name_scope", "device", "as_default")


def _check_sharing(units: Units) -> None:
    """Each object owns its variables, so two that one builder made cannot share any."""
    for event in units.facts.events(actions.REUSE):
        user, maker = units.owner(event.visit), units.owner(event.nodes[0].visit)
        if user and maker and user.frame is not maker.frame and user.frame.scope is maker.frame.scope:
            cause = "two calls of one builder share this variable"
            raise event.visit.blocked("TFM304", cause, event.expr, "Build one model, and feed it both kinds of data.")
