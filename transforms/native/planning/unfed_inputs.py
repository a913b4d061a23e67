"""A statement may use an input that the run does not feed. It gets None, and skips what depends on that."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Container,
    Kind,
    Node,
    Read,
    Value,
    Visit,
    Write,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.blocks import Line, Statement
from tfmigrate.transforms.native.binding.hoisting import hoist
from tfmigrate.transforms.native.planning.conditions import guarded
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.required_inputs import always_needs, forks_around, has_rival
from tfmigrate.transforms.native.slicing.units import Unit

_FORWARDING = (ast.Assign, ast.Return, ast.Tuple, ast.List, ast.Dict)


@dataclass(eq=False)
class _Case:
    """One step, called without some of its inputs."""

    step: Step
    missing: list[Input]
    lacking: set[Node]
    needed: set[Node]
    skipped: dict[Visit, None] = field(default_factory=dict)
    entered: list[Visit] = field(default_factory=list)
    # What lacks an input only on some branches of the builder.
    unsure: set[Node] = field(default_factory=set)

    def lacks(self, value: Value) -> bool:
        return all(option in self.lacking for option in options(value))

    def surely_lacks(self, value: Value) -> bool:
        tensors = [option for option in options(value) if option != NONE]
        return bool(tensors) and all(option in self.lacking and option not in self.unsure for option in tensors)


class UnfedInputs:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.units, self.facts, self.bindings = steps, steps.units, steps.facts, steps.bindings
        self.files = steps.bindings.files
        # For each statement that may be skipped, what must not be None for it to run.
        self.tests: dict[ast.stmt, dict[str, None]] = defaultdict(dict)
        self.cases = [self._case(step, missing) for step in steps.all for missing in _combinations(step)]
        for case in self.cases:
            for visit in sorted(set(case.step.visits), key=lambda visit: visit.order):
                self._follow(visit, case)
            self._check_numbering(case)
            self._check_collections(case)
        for case in self.cases:
            for visit in case.skipped:
                tests = self._tests_by_name(visit, case) or self._tests_for(visit, case)
                self.tests[visit.statement].update(dict.fromkeys(tests))
            self._check_fetches(case)
        self._check_others()

    def _case(self, step: Step, missing: list[Input]) -> _Case:
        cuts = [node for one in step.samples if one not in step.optional and not one.is_crossed for node in one.nodes]
        lacking = {node for one in missing for node in one.nodes}
        made = [node for visit in step.visits for node in below(visit, "made") if node.kind is not Kind.VARIABLE]
        while more := {n for n in made if n not in cuts and n not in lacking and not lacking.isdisjoint(n.inputs)}:
            lacking |= more
        # A cell only keeps what it is given, until it is called.
        lacking = {node for node in lacking if node.kind is not Kind.LAYER}
        needed = upstream((node for leaf in step.leaves for node in leaf.nodes), cuts).keys() - lacking
        return _Case(step, missing, lacking, needed)

    def _follow(self, visit: Visit, case: _Case) -> None:
        """Skips the statement, or else those within it."""
        useful = any(node in case.needed for node in below(visit, "made"))
        results = [write.value for write in visit.writes if write.target and isinstance(write.value, Value)]
        spoiled = not useful and all(set(nodes_in(value)) & case.lacking for value in results)
        if self._fails(visit, case) or (spoiled and visit.callees and self._fails_within(visit, case)):
            self._name_static_facts(visit, case)
            useful |= any(option in case.needed for value in results for option in options(value))
            if isinstance(visit.statement, ast.Return) or (useful and not self._is_wasted(visit, case)):
                self._split(visit, case)
            case.skipped[visit] = None
            return
        case.entered.append(visit)
        for inner in sorted([*visit.inner, *(top for f in visit.callees for top in f.body)], key=lambda v: v.order):
            self._follow(inner, case)

    def _name_static_facts(self, visit: Visit, case: _Case) -> None:
        """The layout of a missing dataset can be kept from the first trace, once it has a name."""
        file, value = self.files[visit.frame.path], getattr(visit.statement, "value", None)
        looks = (event for event in visit.events if event.action == "dataset_layout" and event.nodes[0] in case.lacking)
        hoist({event.expr: file for event in looks if isinstance(event.expr, ast.expr) and event.expr is not value})

    def _fails_within(self, visit: Visit, case: _Case) -> bool:
        return not isinstance(visit.statement, ast.Return) and any(self._fails(inner, case) for inner in visit.subtree)

    def _is_wasted(self, visit: Visit, case: _Case) -> bool:
        """Whether all that the statement leaves behind depends on a missing input."""
        left = [write.value for write in visit.writes if write.target and isinstance(write.value, Value)]
        return not visit.inner and all(map(case.lacks, left))

    def _fails(self, visit: Visit, case: _Case) -> bool:
        """Whether the statement itself does more with a missing value than pass it on."""
        if any(node in case.lacking for node in visit.made):
            return True
        if any(self._is_spoiled(read, case) for read in visit.reads):
            return True
        touched = (expr for expr, value in visit.values.items() if case.lacking.intersection(options(value)))
        return not all(self._is_passed_on(visit, expr) for expr in touched)

    def _is_spoiled(self, read: Read, case: _Case) -> bool:
        skipped = any(outer in case.skipped for writer in read.writers for outer in writer.ancestors())
        plain = all(isinstance(option, Node) and not option.nested for option in options(read.value))
        return skipped and not (plain and case.lacking.intersection(read.nodes))

    def _is_passed_on(self, visit: Visit, expr: ast.AST) -> bool:
        file = self.files[visit.frame.path]
        parent = file.parents.get(expr)
        if isinstance(parent, ast.IfExp) and expr is not parent.test:
            return True
        parent = file.parents[parent] if isinstance(parent, ast.keyword) else parent
        if isinstance(parent, ast.Call):
            appended = isinstance(parent.func, ast.Attribute) and isinstance(
                visit.values.get(parent.func.value), Container
            )
            return (
                appended
                or self.facts.is_only(parent, Kind.LAYER)
                or any(frame.call is parent for frame in visit.callees)
            )
        return isinstance(parent, _FORWARDING)

    def _split(self, visit: Visit, case: _Case) -> None:
        value = getattr(visit.statement, "value", None)
        parts = (
            value.elts
            if isinstance(value, ast.Tuple | ast.List)
            else value.values
            if isinstance(value, ast.Dict)
            else []
        )
        parts = parts or ([value] if value and isinstance(visit.statement, ast.Return) else [])
        computed = [p for p in parts if isinstance(p, ast.Call | ast.BinOp) and case.lacks(visit.values[p])]
        hoist(dict.fromkeys(computed, self.files[visit.frame.path]))
        raise self._blocked(visit, case)

    def _blocked(self, visit: Visit, case: _Case) -> Blocked:
        runs = f"the run on line {case.step.runs[0].call.lineno}" if case.step.runs else "a run"
        cause = f"{runs} needs this statement, but does not feed `{case.missing[0].name}`"
        return self.units.opening(visit, visit.blocked("TFM305", cause))

    def _check_numbering(self, case: _Case) -> None:
        """A layer that is skipped must not leave its default name to a later one."""
        created = [(e, e.nodes[0]) for v in case.entered for e in v.events if e.action == "create"]
        for skipped in case.skipped:
            for event in (event for event in below(skipped, "events") if event.action == "create"):
                same = (v for e, v in created if e.time > event.time and _stem(v) == _stem(event.nodes[0]))
                owner = self.units.owner(skipped)
                if any(_is_numbered(v) and (owner is not skipped or self.units.owner(v.visit)) for v in same):
                    raise self._blocked(skipped, case)

    def _check_collections(self, case: _Case) -> None:
        """A member that is skipped must not leave its place in a collection to the next."""
        for visit in (*case.entered, *(run.visit for run in case.step.runs)):
            for event in (event for event in visit.events if event.action == "gather"):
                if event.detail not in ("summaries", "update_ops") and case.lacking.intersection(event.nodes):
                    raise self._blocked(visit, case)

    def _tests_by_name(self, visit: Visit, case: _Case) -> list[str]:
        """After `if a: y = f(x)` and `else: y = g()`, it is `y` that tells whether to go on, and not `x`."""
        inside = set(visit.subtree)
        given = [r for r in below(visit, "reads") if case.lacking.intersection(r.nodes) and not r.writers <= inside]
        forked = [r for r in given if not case.surely_lacks(r.value) and not isinstance(r.value, Container)]
        if not forked or any(case.surely_lacks(read.value) for read in given):
            return []
        case.unsure.update(below(visit, "made"))
        if not self._holder(visit):
            return []
        plain = (all(one == NONE or _is_single(one) for one in options(read.value)) for read in given)
        if all(plain) and all(read.visit is visit and self.bindings.is_local(read.cell) for read in given):
            return [self.bindings.local(read.cell) for read in given]
        if not _certain(case.step).keys().isdisjoint(below(visit, "made")):
            raise self._blocked(visit, case)
        return []

    def _tests_for(self, visit: Visit, case: _Case) -> list[str]:
        sources = upstream([*below(visit, "made"), *(n for read in below(visit, "reads") for n in read.nodes)])
        if unit := self._holder(visit):
            inputs = [one for one in case.missing if any(node in sources for node in one.nodes)] or case.missing
            self.bindings.usage(unit).inputs.update(dict.fromkeys(inputs))
            return [one.name for one in inputs]
        named = self._named(visit)
        found = [code for code, value in named.items() if case.lacks(value) and set(options(value)) & sources.keys()]
        if not found:
            raise self._blocked(visit, case)
        return found[:1]

    def _holder(self, visit: Visit) -> Unit | None:
        """The unit, if the statement stands in it and not in a helper that it calls."""
        owner = self.units.owner(visit)
        return self.units.unit_of(visit) if owner and owner.frame is visit.frame else None

    def _named(self, visit: Visit) -> dict[str, Value]:
        """The tensors that a statement of a helper can test: its parameters first."""
        frame, found = visit.frame, {}
        for name, cell in frame.cells.items():
            given = [other.cells[name].writes for other in self.facts.frames_of[frame.scope]]
            if all(len({writer for _, writer, _ in writes}) == 1 and _is_tensor(writes[0][2]) for writes in given):
                found.update({name: cell.writes[0][2]} if cell.writes[0][1] is frame.caller else {})
        inside = set(visit.subtree)
        earlier = (
            r for top in frame.body for v in top.subtree if v.frame is frame and v.order <= visit.order for r in v.reads
        )
        for read in earlier:
            own = read.visit in inside and not read.writers & inside
            fixed = read.cell in self.bindings.inputs.renamed and isinstance(read.expr, ast.Attribute)
            named = isinstance(read.expr, ast.Name | ast.Attribute) and (fixed or (own and not _is_inner(read)))
            if named and all(map(_is_tensor, self.facts.values(read.expr))):
                found.setdefault(ast.unparse(read.expr), read.value)
        return found

    def _check_fetches(self, case: _Case) -> None:
        """The run did work, so it cannot have needed the input. Skipping what it fetches would lose that."""
        fetched = {node for run in case.step.runs for node in run.certain} - case.unsure
        # Where an input that may be left out is always needed, no call leaves it out.
        optional = [node for one in case.missing if one in case.step.optional for node in one.nodes]
        if optional and any(always_needs(node, optional) for node in fetched & case.lacking):
            return
        for visit in case.skipped:
            if not fetched.isdisjoint(below(visit, "made")):
                raise self._blocked(visit, case)

    def _check_others(self) -> None:
        """A test that one step needs must not make another skip what it needs."""
        for case in self.cases:
            for visit in (visit for visit in case.skipped if self._holder(visit)):
                needed = case.unsure.intersection(below(visit, "made")) & _certain(case.step).keys()
                if needed and any(one.name in self.tests[visit.statement] for one in case.missing):
                    raise self._blocked(visit, case)
            for visit in (visit for visit in case.entered if visit.statement in self.tests):
                named = {one.name: one.node for one in case.missing} if self._holder(visit) else self._named(visit)
                if any(code in named and case.lacks(named[code]) for code in self.tests[visit.statement]):
                    raise self._blocked(visit, case)

    @property
    def changed_units(self) -> set[Unit | None]:
        """Those that some step runs with a None."""
        return {
            unit
            for case in self.cases
            for unit in case.step.units
            if set(case.missing) & self.bindings.usage(unit).inputs.keys()
        }

    def rewrite(self) -> None:
        for statement, tests in self.tests.items():
            visits = self.facts.visits_of[statement]
            file, condition = self.files[visits[0].frame.path], " and ".join(f"{code} is not None" for code in tests)
            file.conditions.add(condition)
            if unit := self.units.by_statement.get(statement):
                unit.condition = condition, list(self.bindings.usage(unit).defines)
            else:
                writes = [
                    write for v in visits for inner in v.subtree if inner.frame is v.frame for write in inner.writes
                ]
                names = dict.fromkeys(self._name_of(write) for write in writes if self._outlasts(write))
                file.edit_statement(statement, partial(_skippable, condition, list(names)))

    def _name_of(self, write: Write) -> str:
        assert write.target
        return self.bindings.local(write.cell) if self.bindings.is_local(write.cell) else ast.unparse(write.target)

    def _outlasts(self, write: Write) -> bool:
        """Whether a statement that is not skipped with it may read what this assigns."""
        if not isinstance(write.target, ast.Name | ast.Attribute):
            return False
        reads = self.facts.reads_after([write.visit])
        own = self.tests.get(write.visit.statement)
        return any(
            read.cell is write.cell
            and (not own or self.tests.get(read.visit.statement) != own or ast.unparse(read.expr) in own)
            for read in reads
        )


def _combinations(step: Step) -> Iterator[list[Input]]:
    if step.absent:
        yield step.absent
    # What a run certainly fetches can lack an input only on a branch that does not use it.
    sure = _certain(step)
    made = [node for visit in step.visits for node in below(visit, "made")]
    for one in (one for one in step.optional if not one.is_cut):
        users = [node for node in made if not node.inputs.keys().isdisjoint(one.nodes)]
        if any(node not in sure or not _is_on_a_branch(node, one) for node in users):
            yield [*step.absent, one]


def _is_on_a_branch(user: Node, one: Input) -> bool:
    taken = [source for source in one.nodes if source in user.inputs]
    picked = all(has_rival(user, source, set(one.nodes)) for source in taken)
    return picked or any(map(forks_around, (user, *taken)))


def _certain(step: Step) -> dict[Node, None]:
    return upstream(node for run in step.runs for node in (run.certain if step.returns_dict else run.fetched))


def _is_single(value: Value) -> bool:
    return isinstance(value, Node) and not value.nested


def _is_tensor(value: Value) -> bool:
    return all(isinstance(option, Node) and option.varies_per_run for option in options(value))


def _is_inner(read: Read) -> bool:
    return hasattr(getattr(read.cell.owner, "scope", None), "generators")


def _stem(variable: Node) -> str:
    return str(variable.facts["name"]).rstrip(f"0123456789_{UNKNOWN}")


def _is_numbered(variable: Node) -> bool:
    return bool(variable.facts.get("numbered") or variable.facts.get("by_name_scope"))


def _skippable(condition: str, names: list[str], statement: Statement) -> list[Line]:
    return guarded(condition, names, [statement])
