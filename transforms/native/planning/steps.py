"""Gives each run its step, and each moved statement that no run needs a step of its own."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from tfmigrate.analysis.tensorflow.domain.values import (
    Frame,
    Instance,
    Kind,
    Node,
    Run,
    Visit,
    nodes_in,
    upstream,
)
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.native.binding.bindings import Bindings, Usage
from tfmigrate.transforms.native.binding.hoisting import hoist
from tfmigrate.transforms.native.planning.fetches import Fetches, OutOfReach, leaf_of, site_of
from tfmigrate.transforms.native.planning.rebuilding import refuse_rebuilt
from tfmigrate.transforms.native.planning.routines import Site, Stage, Step
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.slices import Slicer
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import sees


class Steps:
    def __init__(self, bindings: Bindings, initializing: set[ast.Call]) -> None:
        self.bindings, self.units, self.facts, self.inputs = bindings, bindings.units, bindings.facts, bindings.inputs
        self.slicer, self.fetches = Slicer(bindings.aliases), Fetches(bindings)
        self.sites = [site_of(self.facts, call, runs) for call, runs in self.facts.sites.items()]
        self.all: list[Step] = []
        self.stages: list[Stage] = []
        # Sites with results come first, so that those without can share their steps.
        for site in sorted(self.sites, key=lambda site: all(leaf.idle for leaf in site.leaves)):
            if site.call not in initializing:
                self._plan_contexts(site)
        self._cover_the_rest()

    def _plan_contexts(self, site: Site) -> None:
        try:
            self._plan(site)
        except Blocked:
            if len(site.runs) == 1:
                raise
            for run in site.runs:
                leaves = [replace(leaf, nodes=[n for n in leaf.nodes if n in run.fetched]) for leaf in site.leaves]
                site.alternatives.append(alone := replace(site, runs=[run], leaves=leaves, alternatives=[]))
                self._plan(alone)
                if not alone.step:
                    raise

    def _plan(self, site: Site) -> None:
        for run in site.runs:
            if any(node.kind is Kind.VARIABLE for node in below(run.visit, "made")):
                built = [leaf.expr for leaf in site.leaves if isinstance(leaf.expr, ast.Call)]
                hoist(dict.fromkeys(built, self.bindings.files[site.path]))
                raise run.visit.blocked("TFM304", "this run creates variables as it names what to fetch", site.call)
        roots = {run: [self.slicer.moved(self.fetches.writers(leaf, run)) for leaf in site.leaves] for run in site.runs}
        needs = {
            run: self._visits_for(run, site, [root for found in roots[run] for root in found]) for run in site.runs
        }
        used = upstream(node for run in site.runs for node in run.fetched)
        fed = [node for run in site.runs for node in run.feed.nodes]
        wanted = [n for n in used if n.kind is Kind.INPUT and (self.inputs.of[n].is_placeholder or n in fed)]
        self.bindings.fetched_expressions.update(leaf.expr for leaf in site.leaves)
        if not wanted and not any(needs.values()):
            return
        wanted += self._fed_for_effect(site)
        step = self._step_for(site, needs, wanted)
        last = max(roots[site.runs[0]], key=lambda found: max((visit.order for visit in found), default=0))
        filling = [visit for visit in last if not _starts_empty(visit.statement)] or last
        step.anchors = [visit.statement for visit in filling if visit.frame.scope is step.scope]
        step.inputs = self.inputs_of(step, (self.inputs.of[node] for node in wanted))
        self._refuse_unfed(site, step)
        site.step = self._shared(step)
        site.step.runs += site.runs

    def _fed_for_effect(self, site: Site) -> list[Node]:
        """An input that the step does not need stays one if making its value does something, such as draw numbers."""
        feed = site.runs[0].feed_expr
        pairs = zip(feed.keys, feed.values, strict=True) if isinstance(feed, ast.Dict) else ()
        acting = [key for key, value in pairs if self.facts.has_side_effect(value, site.runs[0].visit)]
        return [node for key in acting for node in self.facts.nodes_at(key) if node.kind is Kind.INPUT]

    def _visits_for(self, run: Run, site: Site, roots: list[Visit]) -> list[Visit]:
        inline = [node for node in upstream(run.fetched) if not self.units.is_moved(node.visit)]
        makers = self.slicer.makers(source for node in inline for source in node.inputs)
        visits = self.slicer.closure([*roots, *makers, *self.slicer.collectors(run.visit.subtree)])
        firsts = list({visit.frame: visit for visit in visits}.values())
        if any(a.frame.scope is b.frame.scope and not a.excludes(b) for a, b in combinations(firsts, 2)):
            raise run.visit.blocked(
                "TFM304",
                "this run joins two objects that the same code built",
                site.call,
                advice="Build both networks in one object, or run each on its own.",
            )
        for visit in visits:
            refuse_rebuilt(self.units, run, visit)
        return visits

    def _step_for(self, site: Site, needs: dict[Run, list[Visit]], wanted: list[Node]) -> Step:
        first = max(site.runs, key=lambda run: len(needs[run]))
        visits = [visit for run in (first, *site.runs) for visit in needs[run]]
        built = any(
            not self.units.is_moved(node.visit) and node.expr in set(ast.walk(site.call))
            for node in upstream(first.fetched)
        )
        for frame in self._candidates(first, needs[first], wanted):
            holds = any(outer.frame is frame for visit in visits for outer in visit.ancestors())
            if visits and len(site.runs) > 1 and not holds and not built:
                continue
            homes = [self._same_home(frame, run, needs[run]) for run in site.runs]
            if None in homes:
                continue
            try:
                usage = self.fetches.usage(site.leaves, first, frame)
                others = [
                    self.fetches.usage(site.leaves, run, home)
                    for run, home in zip(site.runs, homes, strict=True)
                    if home
                ]
            except OutOfReach:
                continue
            if any(other.overrides != usage.overrides for other in others):
                continue
            step = self.new_step(frame, visits, usage)
            step.own_visits = list(step.visits)
            step.leaves, site.homes = site.leaves, [home for home in homes if home]
            return step
        raise first.visit.blocked("TFM302", "no one function can serve every use of this run", site.call)

    def _candidates(self, run: Run, visits: list[Visit], wanted: list[Node]) -> Iterator[Frame]:
        """The frames that could define the step, the one that finished the graph first."""
        # A call that makes the inputs and also runs has not returned them in time.
        running = set(run.visit.ancestors())
        made = [o.frame for node in wanted for o in node.visit.ancestors() if o not in running] if not visits else []
        others = {visit.frame for visit in visits}
        callers = (outer.frame for visit in reversed(visits) for outer in visit.ancestors())
        between = [frame for frame in callers if sees(run.visit.frame, frame)]
        frames = list(dict.fromkeys([*(visit.frame for visit in reversed(visits)), *made, *between, run.visit.frame]))
        for frame in frames:
            visible = sees(run.visit.frame, frame) or _is_public(frame)
            if visible and all(sees(frame, other) or _is_public(other) for other in others):
                yield frame
        yield from frames

    def _same_home(self, frame: Frame, run: Run, visits: list[Visit]) -> Frame | None:
        """The frame of the same code in another context."""
        made = (outer.frame for node in upstream(run.fetched) for outer in node.visit.ancestors())
        frames = [*(visit.frame for visit in visits), *run.visit.frame.enclosing, *made]
        return next((other for other in frames if other.scope is frame.scope), None)

    def new_step(self, frame: Frame, visits: list[Visit], usage: Usage, only_builds: bool = False) -> Step:
        frames, units = _frames_for(frame, visits), self._as_written(visits) if only_builds else self._ordered(visits)
        return Step(frame, [*units], usage=usage, frames=frames, visits=list(dict.fromkeys(visits)))

    def _ordered(self, visits: list[Visit]) -> list[Unit]:
        return self.slicer.effects_last(self._as_written(visits))

    def _as_written(self, visits: list[Visit]) -> list[Unit]:
        """By time, and within one function as written, which also holds for statements seen in different contexts."""
        timed = list(dict.fromkeys(map(self.slicer.unit, visits)))
        written = {
            scope: iter(sorted((u for u in timed if u.scope is scope), key=lambda u: u.order))
            for scope in {u.scope for u in timed}
        }
        return [next(written[unit.scope]) for unit in timed]

    def inputs_of(self, step: Step, more: Iterable[Input] = ()) -> list[Input]:
        parts = (part for unit in step.units for part in self.bindings.with_guards(unit))
        found = {one for part in parts for one in self.bindings.usage(part).inputs} | {*step.usage.inputs, *more}
        return sorted(found, key=lambda one: (one.has_default, self.facts.node_order[one.node]))

    def _refuse_unfed(self, site: Site, step: Step) -> None:
        """A Session computed only what a run needed. A step runs whole statements, and so needs all their inputs."""
        for run in (run for run in site.runs if not run.feed.is_open):
            fed = self.inputs.surely_fed(run)
            for one in (one for one in step.inputs if not one.has_default and one not in fed):
                cause = f"this run may not feed `{one.name}`, which the statements behind its fetches use"
                raise run.visit.blocked("TFM305", cause, site.call)

    def _shared(self, step: Step) -> Step:
        def results(of: Step) -> list[str]:
            return [
                self.bindings.files[leaf.path].code(leaf.expr, of.usage.overrides)
                for leaf in of.leaves
                if not leaf.idle
            ]

        def effects(of: Step) -> set[tuple[ast.AST, str]]:
            return {
                (node.expr, self.bindings.files[leaf.path].code(leaf.expr, of.usage.overrides) * self._has_twins(node))
                for leaf in of.leaves
                for node in upstream(leaf.nodes)
                if node.kind is Kind.EFFECT
            }

        for other in self.all:
            if other.scope is step.scope and other.inputs == step.inputs and effects(other) == effects(step):
                same = other.items == step.items and results(other) == results(step)
                only_effects = not step.values and effects(step)
                if same or (only_effects and set(step.items) <= set(other.items)):
                    other.visits += step.visits
                    return other
        self.all.append(step)
        return step

    def _has_twins(self, node: Node) -> bool:
        """Whether one statement makes several like it, which only the code that picks one tells apart."""
        owner, others = self.units.owner(node.visit), self.facts.made_at[node.expr]
        in_own_loop = node.many and self.units.is_moved(node.visit)
        return in_own_loop or any(other is not node and self.units.owner(other.visit) is owner for other in others)

    def _cover_the_rest(self) -> None:
        """The author's code stays even where this program never runs it."""
        unnamed: dict[ast.AST, Step] = {}
        for unit in sorted(self.units.moved, key=lambda unit: -unit.visits[0].order):
            if unit.copied or any(unit in step.items for step in self.all):
                continue
            visits = [needed for visit in unit.visits for needed in self.slicer.closure([visit])]
            needed = set(map(self.slicer.unit, visits)) - {unit}
            if self._only_forwards(unit):
                continue
            hosts = (
                s for s in self.all if s.scope is unit.scope and not s.runs_before(unit) and needed <= set(s.items)
            )
            inputs = set(self.bindings.usage(unit).inputs)
            host = None if unit.made else next((step for step in hosts if inputs <= set(step.inputs)), None)
            target = unit.statement.targets[0] if isinstance(unit.statement, ast.Assign) else None
            host = host or (None if label(target) or unit.has_effect else unnamed.get(unit.scope))
            if host is None:
                host = self.new_step(unit.visits[0].frame, visits, Usage())
                self.all.append(host)
                self._return_target(host, unit, target)
                if not host.leaves and not unit.has_effect:
                    unnamed[unit.scope] = host
            host.visits += visits
            host.items = [*self._ordered(sorted(host.visits, key=lambda visit: visit.order))]
            host.frames = {**_frames_for(host.frame, visits), **host.frames}
            host.inputs = self.inputs_of(host, host.inputs)

    def _only_forwards(self, unit: Unit) -> bool:
        """It gave graph values another name for the host's sake, and the runs now go by the first."""
        plain = not unit.made and not any(inner.impure or inner.callees for v in unit.visits for inner in v.subtree)
        reads = self.facts.reads_after(unit.visits)
        readers = filter(None, (self.units.unit_of(read.visit) for read in reads))
        if not plain or not reads or any(r.moved and not r.dropped for r in readers):
            return False
        unit.dropped = isinstance(unit.statement, ast.Assign)
        return unit.dropped

    def _return_target(self, step: Step, unit: Unit, target: ast.expr | None) -> None:
        step.anchors, step.wish = [unit.statement], label(target)
        if isinstance(target, ast.Name | ast.Attribute):
            values = [write.value for visit in unit.visits for write in visit.writes if write.target is target]
            if nodes_in(*values) and not any(isinstance(value, Instance) for value in values):
                step.leaves = [leaf_of(self.facts, target, unit.path, values)]
                self.bindings.scan(target, step.usage, unit.visits)
                step.usage.uses[step.usage.overrides.get(target, label(target))] = None


def _starts_empty(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and ast.unparse(statement.value) in ("{}", "dict()")


def _frames_for(frame: Frame, visits: list[Visit]) -> dict[ast.AST, Frame]:
    """For each function, the frame that belongs with this one: not that of another call or entry point."""
    trace = frame.module.body[0].trace
    ranked = sorted(
        visits, key=lambda v: (not sees(frame, v.frame), v.trace is not trace, v.frame.receiver is not frame.receiver)
    )
    return {visit.frame.scope: visit.frame for visit in reversed(ranked)}


def _is_public(frame: Frame) -> bool:
    """Whether what is defined in the frame can be found from outside: on its object, or in its module."""
    return isinstance(frame.receiver, Instance) or frame.outer is None
