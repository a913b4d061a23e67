"""Gives each run its step, and each moved statement that no run needs a step of its own."""

import ast
from collections.abc import Iterable, Iterator

from tfmigrate.analysis.trace import Frame, Run, Visit
from tfmigrate.analysis.values import Instance, Kind, Node, nodes_in
from tfmigrate.transforms.graph.bindings import Bindings, Usage
from tfmigrate.transforms.graph.facts import upstream
from tfmigrate.transforms.graph.fetches import Fetches, OutOfReach, leaf_of, site_of
from tfmigrate.transforms.graph.inputs import Input
from tfmigrate.transforms.graph.names import label
from tfmigrate.transforms.graph.reach import sees
from tfmigrate.transforms.graph.routines import Site, Stage, Step
from tfmigrate.transforms.graph.slices import Slicer
from tfmigrate.transforms.graph.units import Unit


class Steps:
    def __init__(self, bindings: Bindings, initializing: set[ast.Call]) -> None:
        self.bindings, self.units, self.facts, self.inputs = bindings, bindings.units, bindings.facts, bindings.inputs
        self.slicer, self.fetches = Slicer(self.units), Fetches(bindings)
        self.sites = [site_of(self.facts, call, runs) for call, runs in self.facts.sites.items()]
        self.all: list[Step] = []
        self.stages: list[Stage] = []
        # Sites with results come first, so that those without can share their steps.
        for site in sorted(self.sites, key=lambda site: all(leaf.idle for leaf in site.leaves)):
            if site.call not in initializing:
                for planned in [variant for _, variant in site.variants] or [site]:
                    self._plan(planned)
        self._cover_the_rest()

    def _plan(self, site: Site) -> None:
        roots = {run: [self.fetches.roots(leaf, run) for leaf in site.leaves] for run in site.runs}
        needs = {
            run: self._visits_for(run, site, [root for found in roots[run] for root in found]) for run in site.runs
        }
        used = upstream(node for run in site.runs for node in _fetched(run, site))
        fed = [node for run in site.runs for node in (*run.feed.certain, *run.feed.maybe)]
        if inner := next((node for node in fed if node in used and node.kind is not Kind.INPUT), None):
            what = "a variable" if inner.kind is Kind.VARIABLE else "a computed tensor"
            raise site.runs[0].visit.blocked(
                "TFM303", f"this run feeds {what}, made on line {inner.visit.statement.lineno}"
            )
        wanted = [n for n in used if n.kind is Kind.INPUT and (self.inputs.of[n].is_placeholder or n in fed)]
        self.bindings.fetched_expressions.update(leaf.expr for leaf in site.leaves)
        self.bindings.fetched_expressions.update([site.fetch] if site.carriers is not None else [])
        if not wanted and not any(needs.values()):
            if site.carriers is not None and site.leaves:
                raise site.runs[0].visit.blocked("TFM302", "this run chooses among values that need no step", site.call)
            return
        wanted += self._fed_for_effect(site)
        step = self._step_for(site, needs, wanted)
        last = max(roots[site.runs[0]], key=lambda found: max((visit.order for visit in found), default=0))
        step.anchors = [visit.statement for visit in last if visit.frame.scope is step.scope]
        step.inputs = self.inputs_of(step, (self.inputs.of[node] for node in wanted))
        self._check_fed(site, step)
        site.step = self._shared(step)
        site.step.runs += site.runs

    def _fed_for_effect(self, site: Site) -> list[Node]:
        """An input that the step does not need stays one if making its value does something, such as draw numbers."""
        feed = site.runs[0].feed_expr
        pairs = zip(feed.keys, feed.values, strict=True) if isinstance(feed, ast.Dict) else ()
        acting = [key for key, value in pairs if self.facts.has_side_effect(value, site.runs[0].visit)]
        return [node for key in acting for node in self.facts.nodes_at(key) if node.kind is Kind.INPUT]

    def _visits_for(self, run: Run, site: Site, roots: list[Visit]) -> list[Visit]:
        inline = [node for node in upstream(_fetched(run, site)) if not self.units.is_moved(node.visit)]
        visits = self.slicer.closure([*roots, *self.slicer.makers(n for node in inline for n in node.inputs)])
        frames = {visit.frame for visit in visits}
        if len({frame.scope for frame in frames}) < len(frames):
            raise run.visit.blocked("TFM304", "this run joins two objects that the same code built", site.call)
        return visits

    def _step_for(self, site: Site, needs: dict[Run, list[Visit]], wanted: list[Node]) -> Step:
        first = max(site.runs, key=lambda run: len(needs[run]))
        visits = [visit for run in (first, *site.runs) for visit in needs[run]]
        for frame in self._candidates(first, needs[first], wanted):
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
            step.leaves, site.homes = site.leaves, [home for home in homes if home]
            return step
        raise first.visit.blocked("TFM302", "no one function can serve every use of this run", site.call)

    def _candidates(self, run: Run, visits: list[Visit], wanted: list[Node]) -> Iterator[Frame]:
        """The frames that could define the step, the one that finished the graph first."""
        made = [outer.frame for node in wanted for outer in node.visit.ancestors()] if not visits else []
        others = {visit.frame for visit in visits}
        for frame in dict.fromkeys([*(visit.frame for visit in reversed(visits)), *made, run.visit.frame]):
            visible = sees(run.visit.frame, frame) or _is_public(frame)
            if visible and all(sees(frame, other) or _is_public(other) for other in others):
                yield frame

    def _same_home(self, frame: Frame, run: Run, visits: list[Visit]) -> Frame | None:
        """The frame of the same code in another context."""
        made = (outer.frame for node in upstream(run.fetched) for outer in node.visit.ancestors())
        frames = [*(visit.frame for visit in visits), *run.visit.frame.enclosing(), *made]
        return next((other for other in frames if other.scope is frame.scope), None)

    def new_step(self, frame: Frame, visits: list[Visit], usage: Usage) -> Step:
        frames = {visit.frame.scope: visit.frame for visit in reversed(visits)}
        return Step(frame, [*self._ordered(visits)], usage=usage, frames=frames, visits=list(dict.fromkeys(visits)))

    def _ordered(self, visits: list[Visit]) -> list[Unit]:
        """By time, and within one function as written, which also holds for statements seen in different contexts."""
        timed = list(dict.fromkeys(map(self.slicer.unit, visits)))
        written = {
            scope: iter(sorted((u for u in timed if u.scope is scope), key=lambda u: u.order))
            for scope in {u.scope for u in timed}
        }
        return self.slicer.effects_last([next(written[unit.scope]) for unit in timed])

    def inputs_of(self, step: Step, more: Iterable[Input] = ()) -> list[Input]:
        parts = (part for unit in step.units for part in self.bindings.with_guards(unit))
        found = {one for part in parts for one in self.bindings.usage(part).inputs} | {*step.usage.inputs, *more}
        return sorted(found, key=lambda one: (one.has_default, one.node.visit.order, self.inputs.all.index(one)))

    def _check_fed(self, site: Site, step: Step) -> None:
        for run in site.runs:
            # Every value that may be chosen is computed, so its inputs have to be there every time.
            maybe = run.feed.maybe if site.carriers is None else ()
            fed = {self.inputs.of.get(node) for node in (*run.feed.certain, *maybe)}
            for one in step.inputs:
                if one not in fed and not one.has_default:
                    cause = f"this run does not feed `{one.name}`, which a statement that it needs also uses"
                    raise run.visit.blocked("TFM305", cause, site.call)

    def _shared(self, step: Step) -> Step:
        def results(of: Step) -> list[str]:
            return [
                self.bindings.files[leaf.path].code(leaf.expr, of.usage.overrides)
                for leaf in of.leaves
                if not leaf.idle
            ]

        def effects(of: Step) -> set[ast.AST]:
            return {
                node.expr for node in upstream(n for leaf in of.leaves for n in leaf.nodes) if node.kind is Kind.EFFECT
            }

        for other in self.all:
            if other.scope is step.scope and other.inputs == step.inputs and effects(other) == effects(step):
                keys = [[leaf.key for leaf in of.values] for of in (other, step)]
                same = other.items == step.items and results(other) == results(step) and keys[0] == keys[1]
                only_effects = not step.values and effects(step) and not any(leaf.key for leaf in step.leaves)
                if same or (only_effects and set(step.items) <= set(other.items)):
                    other.visits += step.visits
                    return other
        self.all.append(step)
        return step

    def _cover_the_rest(self) -> None:
        """The author's code stays even where this program never runs it."""
        unnamed: dict[ast.AST, Step] = {}
        for unit in sorted(self.units.moved, key=lambda unit: -unit.visits[0].order):
            if unit.copied or any(unit in step.items for step in self.all):
                continue
            visits = [needed for visit in unit.visits for needed in self.slicer.closure([visit])]
            needed = set(map(self.slicer.unit, visits)) - {unit}
            hosts = (step for step in self.all if step.scope is unit.scope and needed <= set(step.items))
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
            host.frames = {**{visit.frame.scope: visit.frame for visit in reversed(visits)}, **host.frames}
            host.inputs = self.inputs_of(host, host.inputs)

    def _return_target(self, step: Step, unit: Unit, target: ast.expr | None) -> None:
        step.anchors, step.wish = [unit.statement], label(target)
        if isinstance(target, ast.Name | ast.Attribute):
            values = [write.value for visit in unit.visits for write in visit.writes if write.target is target]
            if nodes_in(*values) and not any(isinstance(value, Instance) for value in values):
                step.leaves = [leaf_of(self.facts, target, unit.path, values)]
                self.bindings.scan(target, step.usage, unit.visits)
                step.usage.uses[step.usage.overrides.get(target, label(target))] = None


def _fetched(run: Run, site: Site) -> list[Node]:
    listed = {node for leaf in site.leaves for node in leaf.nodes}
    return [node for node in run.fetched if site.carriers is None or node in listed]


def _is_public(frame: Frame) -> bool:
    """Whether what is defined in the frame can be found from outside: on its object, or in its module."""
    return isinstance(frame.receiver, Instance) or frame.outer is None
