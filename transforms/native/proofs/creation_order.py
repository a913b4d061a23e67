"""With the weight store, variables come into being when their builder is first traced. This sees that it is in time."""

import ast
from collections.abc import Callable, Iterator, Set

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Event,
    Facts,
    Kind,
    Node,
    Trace,
    Visit,
)
from tfmigrate.analysis.tensorflow.models.tf_state import may_match
from tfmigrate.analysis.tensorflow.names.groups import RNN_DRIVERS
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.binding.bindings import Usage
from tfmigrate.transforms.native.planning.routines import Stage, Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.proofs.summary_tags import has_counted_tag
from tfmigrate.transforms.native.slicing.choices import KeepWhole
from tfmigrate.transforms.native.slicing.units import Unit

_SEES_VARIABLES = frozenset(
    {
        actions.CREATE,
        actions.SELECT,
        actions.SAVER,
        actions.RUN,
        actions.GRAPH,
        actions.RESTORE,
        actions.SAVE,
        actions.EXPORT,
    }
)


class Building:
    def __init__(
        self, steps: Steps, traced_optimizers: set[ast.AST], is_lazy: Callable[[Node], bool], acting: Set[Unit | None]
    ) -> None:
        """`is_lazy` says whether a variable of moved code is made only when that is traced.

        The `acting` units hold calls that only their first trace makes.
        """
        self.steps, self.units, self.facts = steps, steps.units, steps.facts
        self.traced_optimizers, self.is_lazy, self.acting = traced_optimizers, is_lazy, acting
        for unit in (*self._listing_too_early(), *self._regularizing_too_early()):
            cause = "this lists variables, and would find more of them when a step is traced"
            raise unit.blocked("TFM307", cause, "Make the list after all variables that it could match.")

    def _actions(self, unit: Unit) -> set[str]:
        return {event.action for visit in unit.visits for event in below(visit, "events")}

    def creates(self, unit: Unit) -> bool:
        made = (
            node
            for node in unit.made
            if (node.kind is Kind.VARIABLE and self.is_lazy(node)) or node.expr in self.traced_optimizers
        )
        if unit in self.acting or not self.facts.lists_optimizer_state.isdisjoint(unit.made):
            return True
        return any(True for _ in made)

    def touches_store(self, unit: Unit) -> bool:
        return self.creates(unit) or bool(
            self._actions(unit) & {actions.REUSE, actions.SELECT, actions.GATHER, actions.COLLECT, actions.NEEDS_STORE}
        )

    def counts_names(self, unit: Unit) -> bool:
        """Whether running it again would number its variables or summaries anew."""
        if unit in self.acting or has_counted_tag(self.facts, unit) or self._numbers_layers(unit):
            return True
        for node in unit.made:
            if node.expr in self.traced_optimizers:
                return True
            if (
                node.kind is Kind.VARIABLE
                and node.op != "get_variable"
                and not self._is_named(node.visit, node.facts, unit)
            ):
                return True
        return any(node.op == "variable_scope" and node.facts.numbered for node in self._scopes(unit))

    def _numbers_layers(self, unit: Unit) -> bool:
        """A layer object takes a number when it is made and applied. A cell in an RNN's own scope does not."""
        made = (
            one for trace in self.facts.traces for one in trace.instances if self.units.unit_of(one.made_by) is unit
        )
        if any("layers." in base or "keras." in base for one in made if one.cls for base in one.cls.library_bases()):
            return True
        for node in unit.made:
            layer = node.facts.layer or node
            if layer.kind is Kind.LAYER and self.units.is_moved(layer.visit):
                in_rnn = node is layer or RNN_DRIVERS.match(self.facts.callee(node.expr))
                if not (layer.op.endswith(("Cell", "Wrapper")) and in_rnn):
                    return True
        return False

    def _scopes(self, unit: Unit) -> Iterator[Node]:
        guards = (guard for visit in unit.visits for guard in self.steps.slicer.guards(visit))
        return (node for node in (*unit.made, *(n for guard in guards for n in guard.made)) if node.kind is Kind.SCOPE)

    def _is_named(self, visit: Visit, facts: Facts, unit: Unit) -> bool:
        """By its author, or by a count that starts anew each time that a variable scope inside the unit is entered."""
        if facts.by_name_scope:
            return False
        inside = [outer for outer in visit.ancestors() if self.units.unit_of(outer) is unit]
        return not facts.numbered or any(n.op == "variable_scope" for outer in inside for n in outer.made)

    def must_be_shared(self, group: list[Unit], repeated: bool) -> bool:
        return repeated and any(map(self.counts_names, group))

    def add_builders(self) -> None:
        """Traces each stretch of building once, in the order written, before anything looks at the variables."""
        for stretch in self._stretches():
            last = stretch[-1]
            complete = (step for step in self.steps.all if step.scope is last.scope and set(stretch) <= set(step.items))
            step = next((step for step in complete if self._ends_in_time(step, last)), None)
            if step is None:
                visits = [needed for unit in stretch for v in unit.visits for needed in self.steps.slicer.closure([v])]
                step = self.steps.new_step(
                    last.visits[0].frame, sorted(visits, key=lambda visit: visit.order), Usage(), True
                )
                step.wish, step.inputs = "create_weights", self.steps.inputs_of(step)
                step.anchors = self._spanned(stretch)
                self.steps.all.append(step)
            step.builds = step.traced_at_once = True

    def _spanned(self, stretch: list[Unit]) -> list[ast.stmt]:
        """The statements that the builder has to follow on every path, unless a branch looks at the weights sooner."""
        file, last = self.steps.bindings.files[stretch[-1].path], stretch[-1]
        statements = [unit.statement for unit in stretch]
        holder = file.outermost_holder(statements)
        later = (u for u in self.units.by_statement.values() if u.scope is last.scope and u.order > last.order)
        if any(self._looks(unit) for unit in later if holder in file.ancestors(unit.statement)):
            return []
        return statements

    def _stretches(self) -> Iterator[list[Unit]]:
        for scope in self.units.homes:
            stretch: list[Unit] = []
            for unit in sorted(
                (u for u in self.units.by_statement.values() if u.scope is scope), key=lambda u: u.order
            ):
                if stretch and self._looks(unit):
                    yield stretch
                    stretch = []
                if unit.moved and self.creates(unit):
                    stretch.append(unit)
            if stretch:
                yield stretch

    def _looks(self, unit: Unit) -> bool:
        if unit.moved or (self.units.is_open(unit.statement) and hasattr(unit.statement, "body")):
            return False
        if self.acting and any(True for visit in unit.visits for _ in below(visit, "impure")):
            return True
        return bool(self._actions(unit) & _SEES_VARIABLES) or isinstance(unit.statement, ast.Return)

    def _ends_in_time(self, step: Step, last: Unit) -> bool:
        """Whether the step is defined whenever the last builder ran, and before anything looks."""
        file, end = (
            self.steps.bindings.files[last.path],
            max((u for u in step.own_units if u.scope is last.scope), key=lambda u: u.order),
        )
        between = (
            u for u in self.units.by_statement.values() if u.scope is last.scope and last.order < u.order < end.order
        )
        branches = [{outer for outer in file.ancestors(s) if isinstance(outer, ast.If)} for s in step.anchors]
        conditional = any(
            found - set(file.ancestors(unit.statement))
            for found in branches
            for unit in step.own_units
            if self.creates(unit)
        )
        inline = any(
            node.expr not in set(ast.walk(end.statement))
            and not self.units.is_moved(node.visit)
            and node.kind is Kind.TENSOR
            for leaf in step.leaves
            for node in leaf.nodes
        )
        named = (node for leaf in step.leaves for node in leaf.nodes if node.expr not in set(ast.walk(leaf.expr)))
        late = any(_is_after(n.visit, visit) for n in named if not self.units.is_moved(n.visit) for visit in end.visits)
        acting = [unit.order for unit in step.units if unit in self.acting]
        in_order = acting == sorted(acting)
        return in_order and not conditional and not inline and not late and not any(map(self._looks, between))

    def finish(self, stages: list[Stage]) -> None:
        for stage in stages:
            foreign = any(stage in step.items and step.scope is not stage.scope for step in self.steps.all)
            stage.repeatable = any(self.counts_names(u) or (foreign and self.touches_store(u)) for u in stage.units)
        for step in self.steps.all:
            if step.runs and any(map(self.touches_store, step.units)) and self._is_scoped(step):
                step.traced_at_once = True
        self._keep_numbering_together([*stages, *self.steps.all])
        self._check_in_time()

    def _check_in_time(self) -> None:
        """The host must not look for weights  before the builder has been traced."""
        ready: dict[tuple[Unit | None, Trace], int] = {}
        for step in (step for step in self.steps.all if step.builds):
            for at in self.facts.visits_of[step.position] if step.position else ():
                ready.update({(u, at.trace): min(at.ends[0], ready.get((u, at.trace), at.ends[0])) for u in step.units})
        looks = [
            (e.time, e.visit, [self.units.unit_of(node.visit) for node in e.nodes])
            for e in self.facts.events(actions.SELECT)
        ]
        for time, visit, makers in looks:
            built = (ready.get((unit, visit.trace), 0) for unit in makers)
            if not self.units.is_moved(visit) and any(end > time for end in built):
                raise visit.blocked("TFM304", "this looks at the graph's state before a step can have made it")

    def _is_scoped(self, step: Step) -> bool:
        """Whether the store would look different by the time of the first call."""
        callers = step.frame.caller.ancestors() if step.frame.caller else ()
        opened = any(node.kind is Kind.SCOPE for outer in callers for node in outer.made)
        graphs = {(node.visit.trace, node.graph) for node in self.facts.of_kind(Kind.VARIABLE)}
        several = len(graphs) > len({trace for trace, _ in graphs})
        return opened or several or len(self.facts.frames_of[step.scope]) > 1

    def _keep_numbering_together(self, routines: list[Stage | Step]) -> None:
        """Default names count from the start of a variable scope, so entering it twice would repeat them."""
        counted: dict[Unit, list[Unit]] = {}
        for unit in self.units.by_statement.values():
            numbered = (n for n in unit.made if n.kind in (Kind.VARIABLE, Kind.SCOPE) and n.facts.numbered)
            exposed = (n for n in numbered if n.kind is Kind.SCOPE or not self._is_named(n.visit, n.facts, unit))
            if not self.units.is_open(unit.statement) and any(True for _ in exposed):
                for guard in self.steps.bindings.guards(unit):
                    if any(node.op == "variable_scope" for visit in guard.visits for node in visit.made):
                        counted.setdefault(guard, []).append(unit)
        for guard, units in counted.items():
            together = all(set(units) <= set(r.own_units) or not set(units) & set(r.own_units) for r in routines)
            if not together and guard.statement in self.units.pinned:
                raise guard.blocked(
                    "TFM304",
                    "this scope numbers its layers, and cannot move as a whole",
                    advice="Give each layer in it a `name`.",
                )
            if not together:
                raise KeepWhole(guard.statement)

    def _listing_too_early(self) -> Iterator[Unit]:
        """A list of variables that is read during a trace must not have grown since its line first ran."""
        for event in self.facts.events(actions.SELECT):
            unit = self.units.unit_of(event.visit)
            if unit is None or not unit.moved:
                continue
            key, prefix, known, _ = event.detail
            later = [
                v for v in self.facts.of_kind(Kind.VARIABLE) if v not in known and known and v.graph is known[0].graph
            ]
            trained = [v for v in later if key != "trainable_variables" or v.facts.trainable is not False]
            if any(may_match(v.facts.name, prefix) for v in trained) and not self._is_only_differentiated(event.visit):
                yield unit

    def refuse_listed_slots(self) -> None:
        """The store, unlike a Keras model, also lists what optimizers keep."""
        for event in (event for event in self.facts.events(actions.SELECT) if event.detail.key == "variables"):
            unit = self.units.unit_of(event.visit)
            if unit is None or not unit.moved or self._is_only_differentiated(event.visit):
                continue
            if self._gains_slots(event) and self._is_used(event):
                cause = "this lists variables, and would also find an optimizer's when a step is traced"
                raise unit.blocked("TFM307", cause, "List the trainable variables instead.")

    def _gains_slots(self, listing: Event[actions.Selection]) -> bool:
        """The state of an optimizer or an average is named after its variable, and so is found under the same scope."""
        for event in self.facts.events(actions.OPTIMIZE, actions.SHADOW):
            optimizer = event.nodes[0].facts.optimizer if event.action is actions.OPTIMIZE else None
            is_later = event.visit.trace is listing.visit.trace and event.time > listing.time
            if is_later and not (optimizer and optimizer.op == "train.GradientDescentOptimizer"):
                return True
        return False

    def _is_used(self, listing: Event[actions.Selection]) -> bool:
        """Whether the list does more than pass from name to name."""
        pending, seen = [listing.visit], {listing.visit}
        while pending:
            visit = pending.pop()
            statement = visit.statement
            if not isinstance(statement, ast.Assign) or not isinstance(statement.targets[0], ast.Name | ast.Attribute):
                return True
            if any(isinstance(node, ast.Call) and node is not listing.expr for node in ast.walk(statement)):
                return True
            reads = (read for write in visit.writes for read in self.facts.reads_from.get(write.cell, ()))
            readers = {read.visit for read in reads} - seen
            seen |= readers
            pending += readers
        return False

    def _regularizing_too_early(self) -> Iterator[Unit]:
        for event in (event for event in self.facts.events(actions.GATHER) if event.detail == "regularization_losses"):
            later = (
                e
                for e in self.facts.events(actions.CREATE)
                if e.visit.trace is event.visit.trace and e.time > event.time
            )
            unit = self.units.unit_of(event.visit)
            if (
                unit
                and unit.moved
                and any(e.nodes[0].facts.regularized and not e.visit.excludes(event.visit) for e in later)
            ):
                yield unit

    def _is_only_differentiated(self, visit: Visit) -> bool:
        """Variables that come later have no gradient, so an optimizer passes them over."""
        return any(event.action is actions.OPTIMIZE for event in visit.events)


def _is_after(visit: Visit, other: Visit) -> bool:
    return visit.trace is other.trace and visit.order > other.order
