"""Where each generated function is defined, and whether what it reads is still the same when it is traced."""

import ast
from collections.abc import Callable, Iterable, Iterator

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Container,
    Frame,
    Function,
    Host,
    Instance,
    Kind,
    Node,
    Read,
    Visit,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import lines
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.planning.routines import Routine, Stage, Step
from tfmigrate.transforms.native.planning.single_calls import is_generator
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import expression_for, receiver_name

_LOOPS = (ast.For, ast.While, ast.AsyncFor)
_ENDS_BUILDING = frozenset(
    {
        actions.RUN,
        actions.OPEN,
        actions.MUTATE,
        actions.SAVER,
        actions.SELECT,
        actions.GRAPH,
        actions.SAVE,
        actions.RESTORE,
        actions.LOAD,
    }
)


class Placement:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.bindings, self.units, self.facts = steps, steps.bindings, steps.units, steps.facts
        self.files = steps.bindings.files
        self.mutations = {root: found for trace in self.facts.traces for root, found in trace.mutations.items()}
        self._snapshots: dict[tuple[ast.AST, str], str] = {}

    def place(self, step: Step) -> None:
        """A step that creates variables stops short of the next that are made, to keep their order."""
        file = self.files[step.frame.path]
        statements = [unit.statement for unit in step.units if unit.scope is step.scope]
        # What another frame built is ready once the call that built it has returned.
        made = [*step.visits, *(node.visit for one in step.inputs for node in one.nodes)]
        statements += self._callers(made, step.scope)
        needs = [read for run in step.runs for leaf in step.leaves for read in self.steps.fetches.reads(leaf, run)]
        replaced = {node for expr in step.usage.overrides for node in ast.walk(expr)}
        fetched = (node for leaf in step.leaves for node in leaf.nodes if node.kind is Kind.VARIABLE)
        statements += self._callers((node.visit for node in fetched), step.scope) if statements else ()
        host_needs = [r for r in needs if not self.units.reads_moved(r) and not r.nodes and r.expr not in replaced]
        host_needs = [
            r for r in host_needs if not isinstance(r.cell.owner, Frame) or r.cell.owner.scope in self.units.homes
        ]
        here = [run.visit.statement for run in step.runs if run.visit.frame.scope is step.scope]
        settled = (read for read in host_needs if len(read.cell.writes) == 1)
        helpers = [writer for read in settled if isinstance(read.value, Function) for writer in read.writers]
        if statements:
            statements += [helper.statement for helper in helpers if helper.frame.scope is step.scope]
            last = max(statements, key=_order)
            step.position = self._slid(file, self.hoisted(file, [*step.anchors, last]), step.builds)
        if not statements or any(self._changes_after(read, step) for read in host_needs):
            if len({run.call for run in step.runs}) > 1 or not here:
                raise step.runs[0].visit.blocked(
                    "TFM304",
                    "this fetch uses a value that changes between runs",
                    advice="Feed that value through a placeholder.",
                )
            step.position, step.above = here[0], True
        self._check_loops(step, file)
        self._check_specs_exist(step)
        self._check_scopes(step)
        if not step.position or step.above:
            return
        for run in step.runs:
            starts = [visit.order for visit in self.facts.visits_of[step.position] if visit.trace is run.visit.trace]
            if starts and run.visit.order < min(starts):
                raise run.visit.blocked("TFM304", "this runs before all that it needs has been built", run.call)

    def _check_specs_exist(self, step: Step) -> None:
        """The step must not be defined under a setting that never made one of its placeholders."""
        visits = self.facts.visits_of[step.position] if step.position else []
        around = {side for visit in visits for side in _sides(visit)}
        for one in (one for one in step.inputs if len({node.expr for node in one.nodes}) == 1):
            if one.is_placeholder and all(_sides(node.visit) - around for node in one.nodes):
                advice = "Make it under every setting."
                raise one.node.visit.blocked("TFM305", "only some settings make this placeholder", advice=advice)

    def _check_scopes(self, step: Step) -> None:
        """A scope that is open around a step would also rename, or share, the variables that were made outside it."""
        for scope in (one for one in self.outside(step) if isinstance(one, ast.With) and self.is_scope(one)):
            if all(node.op == "device" for item in scope.items for node in self.facts.nodes_at(item.context_expr)):
                continue
            for visit in (v for v in step.visits if all(outer.statement is not scope for outer in v.ancestors())):
                if any(event.action in (actions.CREATE, actions.REUSE) for event in below(visit, "events")):
                    cause = f"a step would make these variables inside the scope of line {scope.lineno}"
                    raise visit.blocked("TFM304", cause, advice="Run the graph outside that scope.")

    def check_ready(self, step: Step) -> None:
        """A step that is traced where it is defined must find all that it reads there, under every setting."""
        at = self.facts.visits_of[step.position] if step.position and not step.above else []
        fetched = (read for run in step.runs for leaf in step.leaves for read in self.steps.fetches.reads(leaf, run))
        for read in (read for read in fetched if read.nodes and not self.units.reads_moved(read)):
            for made in (node.visit for node in read.nodes if node.kind is Kind.VARIABLE):
                here = [visit for visit in at if visit.trace is made.trace]
                if here and made.order > max(visit.ends[-1] for visit in here):
                    raise read.visit.blocked(
                        "TFM304",
                        "this fetches a variable that is made after the rest",
                        read.expr,
                        advice="Make the variable before the tensors that this run fetches.",
                    )

    def _callers(self, visits: Iterable[Visit], scope: ast.AST) -> Iterator[ast.stmt]:
        for visit in visits:
            outer = next((outer for outer in visit.ancestors() if outer.frame.scope is scope), None)
            if outer and not outer.is_outside_call:
                yield outer.statement

    def _changes_after(self, read: Read, step: Step) -> bool:
        ends = [visit.ends[0] for visit in self.facts.visits_of[step.position]] if step.position else []
        return any(time > min(ends) for time, _ in self.changes(read) if time <= read.time) or (
            len({id(content) for _, _, content in read.cell.writes}) > 1
            and any(t > read.time for t, _ in self.changes(read))
        )

    def hoisted(self, file: File, statements: list[ast.stmt]) -> ast.stmt:
        """The first statement after which all of these have run, and no scope is open."""
        found = file.outermost_holder(statements)
        for outer in file.ancestors(found):
            if isinstance(outer, ast.FunctionDef | ast.Module) and outer is not found:
                break
            if self.is_scope(outer) and isinstance(outer, ast.stmt) and not self._runs_within(outer):
                found = outer
        return found

    def is_scope(self, statement: ast.AST) -> bool:
        """A `with` that shapes the ops made in it, and so has to be open while they are traced."""
        items = statement.items if isinstance(statement, ast.With) else []
        nodes = [node for item in items for node in self.facts.nodes_at(item.context_expr)]
        return any(node.kind is Kind.SCOPE and node.op != "as_default" for node in nodes)

    def _runs_within(self, statement: ast.AST) -> bool:
        events = (event for visit in self.facts.visits_of[statement] for event in below(visit, "events"))
        return any(event.action in _ENDS_BUILDING - {actions.SELECT, actions.MUTATE} for event in events)

    def _slid(self, file: File, position: ast.stmt, builds: bool = False) -> ast.stmt:
        """Goes on past the rest of the graph, so that the functions stand together."""
        block = file.block_of(position)
        for statement in block[block.index(position) + 1 :]:
            visits = [inner for visit in self.facts.visits_of[statement] for inner in visit.subtree]
            eager = [visit for visit in visits if not self.units.is_moved(visit)]
            ends = any(
                e.action in _ENDS_BUILDING or (builds and e.action is actions.CREATE) for v in eager for e in v.events
            )
            leaves = any(isinstance(inner, ast.Return | ast.Break | ast.Continue) for inner in ast.walk(statement))
            if (
                ends
                or leaves
                or any(visit.impure for visit in eager)
                or isinstance(statement, ast.FunctionDef | ast.ClassDef)
                or any(frame.scope in self.units.homes for visit in eager for frame in visit.callees)
            ):
                break
            if len(eager) < len(visits):
                position = statement
        return position

    def outside(self, routine: Routine) -> set[ast.AST]:
        """The blocks that already hold the function, so that it does not repeat them."""
        assert routine.position
        return set(self.files[routine.frame.path].ancestors(routine.position)) - {routine.position}

    def reaches_through_self(self, step: Routine, stage: Stage) -> bool:
        home = step.frames[stage.scope] if isinstance(step, Step) else step.frame
        peers = {frame.receiver for frame in self.facts.frames_of[stage.scope]}
        return home.outer is None or bool(
            expression_for(home.receiver or home, step.frame, self.names_in_method(step), peers)
        )

    def names_in_method(self, routine: Routine) -> Callable[[Cell], str | None]:
        """A method sees none of its builder's locals."""

        def name_of(cell: Cell) -> str | None:
            is_hidden = cell.owner is routine.frame and cell.name != receiver_name(routine.scope)
            return None if is_hidden else self.bindings.attributes.name_of(cell)

        return name_of

    def check_stages_exist(self, step: Step) -> None:
        """Each object that defines the step must have built what it calls, which a sibling class may not have."""
        builders = {visit.frame.receiver for visit in self.facts.visits_of[step.position]} if step.position else set()
        users = (
            builders
            if step.traced_at_once
            else {visit.frame.receiver for visit in step.visits if visit.frame.scope is step.scope}
        )
        for stage in step.stages:
            owners = {frame.receiver for frame in self.facts.frames_of[stage.scope]}
            if None not in owners and owners & builders and users - owners:
                raise stage.units[0].blocked("TFM304", "only some of the classes that share a builder run this")

    def _check_loops(self, step: Step, file: File) -> None:
        outside = self.outside(step)
        for unit in step.units:
            for guard in self.bindings.with_guards(unit, outside):
                if guard is not unit and not isinstance(guard.statement, ast.If | ast.With):
                    raise guard.blocked("TFM304", "this block both builds the graph and runs it")
        if any(map(self.is_scope, outside)):
            step.traced_at_once = step.needs_its_trace = True
        loop = next((outer for outer in file.ancestors(step.position or file.tree) if isinstance(outer, _LOOPS)), None)
        region = set(walk(loop or step.scope))
        builds = any(unit.made for unit in step.units if unit.statement in region)
        fetched = [(leaf, node) for leaf in step.leaves for node in leaf.nodes]
        inline = any(
            node.expr in region or (leaf.expr in region and _made_by(leaf.expr, node)) for leaf, node in fetched
        )
        specs = any(node.expr in region for one in step.inputs for node in one.nodes)
        specs |= any(statement in region for statement in self._callers(step.visits, step.scope))
        if step.runs and not builds and not inline and not specs:
            raise step.runs[0].visit.blocked("TFM302", "what this run fetches is chosen while the program runs")

    def place_stage(self, stage: Stage, users: list[Step]) -> None:
        file = self.files[stage.frame.path]
        statements = [unit.statement for unit in stage.units]
        position = self.hoisted(file, statements)
        outsides = [self.outside(step) if step.scope is stage.scope else set() for step in users]
        for outer in list(file.ancestors(position))[1:]:
            if outer is stage.scope:
                break
            if isinstance(outer, ast.If) and not all(self._same_branch(file, outer, position, step) for step in users):
                position = outer
            elif isinstance(outer, _LOOPS) and not all(outer in outside for outside in outsides):
                raise stage.units[0].blocked("TFM304", "this loop both builds the graph and runs it")
        stage.position = self._slid(file, position)
        local = [step.position for step in users if step.scope is stage.scope and step.position]
        stage.position = min([stage.position, *(p for p in local if p in file.block_of(position))], key=_order)
        # A step inside an earlier branch may be traced there, and needs the stage by then.
        holders = [o for p in local for o in file.block_of(position) if o is not p and o in file.ancestors(p)]
        if holders and _order(first := min(holders, key=_order)) <= _order(stage.position):
            stage.position, stage.above = first, True

    def _same_branch(self, file: File, branching: ast.If, position: ast.stmt, step: Step) -> bool:
        def side(statement: ast.AST | None) -> bool | None:
            chain = set(file.ancestors(statement)) if statement else set()
            return True if chain & set(branching.body) else False if chain & set(branching.orelse) else None

        return step.frame.path == file.path and side(position) == side(step.position)

    def changes(self, read: Read, with_draws: bool = True) -> Iterator[tuple[int, Visit]]:
        """When the host sets or changes what was read."""
        cells: list[Cell] = [read.cell, *(part.cell for part in read.parts if isinstance(part, Container))]
        cells += read.passed_over
        found = [(time, visit) for cell in cells for time, visit, _ in cell.writes]
        roots = [root for part in read.parts if isinstance(part, Host) for root in part.roots]
        roots += [part for part in read.parts if isinstance(part, Container) and not nodes_in(part)]
        roots += [read.cell.owner] + [cell.owner for cell in read.passed_over]
        roots = [root for root in roots if with_draws or not is_generator(root)]
        found += [change for root in roots for change in self.mutations.get(root, ())]
        return ((time, visit) for time, visit in found if not self.units.is_moved(visit))

    def keep_reads_stable(self, step: Step, exempt: set[ast.AST]) -> None:
        """Python looks a name up when the step is traced, which may be long after the statement stood."""
        assert step.position
        ends = sorted(end for visit in self.facts.visits_of[step.position] for end in visit.ends)
        skipped = self.outside(step)
        holders = (h for visit in step.visits for h in (*self.steps.slicer.guards(visit), visit))
        for holder in dict.fromkeys(h for h in holders if h.statement not in skipped):
            for read in self.units.outer_reads(holder):
                if read.expr in exempt or self.units.is_lost(read.value) or self._is_copied(read):
                    continue
                fed = any(node.kind is Kind.INPUT for node in read.nodes)
                if fed and (read.cell in self.bindings.inputs.renamed or self.bindings.inputs.at(read.expr)):
                    continue
                defined = next((end for end in ends if end >= read.time), ends[-1])
                # A step draws from the host's generators in single calls, whose order has a check of its own.
                changes = self.changes(read, with_draws=False)
                later = [(time, visit) for time, visit in changes if time > read.time and not _is_new_call(read, visit)]
                if any(time <= defined and not visit.excludes(read.visit) for time, visit in later):
                    self._snapshot(read, self.units.by_statement[holder.statement], defined)
                if any(time > defined for time, _ in later):
                    step.traced_at_once = step.needs_its_trace = True

    def _is_copied(self, read: Read) -> bool:
        return any(self.units.is_moved(writer) for writer in read.writers)

    def _snapshot(self, read: Read, unit: Unit, defined: int) -> None:
        rebound = {time for time, _, _ in read.cell.writes}
        mutated = [time for time, _ in self.changes(read) if read.time < time <= defined and time not in rebound]
        if (
            mutated
            or not isinstance(read.expr, ast.Name)
            or read.visit.frame.scope is not unit.scope
            and not _is_inside(read, unit)
        ):
            raise read.visit.blocked(
                "TFM307",
                f"`{read.cell.name}` changes before the step can be traced",
                read.expr,
                advice="Copy the value to a name that does not change, and build with that.",
            )
        key, file = (unit.statement, read.cell.name), self.files[unit.path]
        if key not in self._snapshots:
            owner, name, attributes = label(unit.statement) or "graph", read.cell.name, self.bindings.attributes
            wishes = f"{owner}_{name}", f"{name}_for_{owner}"
            if isinstance(unit.visits[0].frame.receiver, Instance) and attributes.runs_once(unit.scope):
                copy = f"{receiver_name(unit.scope)}.{attributes.fresh(unit.visits[0].frame, *wishes)}"
            else:
                copy = file.fresh(*wishes)
            self._snapshots[key] = copy
            file.insert_before(unit.statement, lambda: lines(f"{copy} = {attributes.code_of(unit.scope, name)}"))
            file.kept.add(unit.statement)
        self.bindings.usage(unit).overrides[read.expr] = self._snapshots[key]


def _sides(visit: Visit) -> set[tuple[str, bool]]:
    """The tests that it stands under in its function, with their answers. One whose other side raises is no choice."""
    found = set()
    for inner in visit.ancestors():
        fork = inner.parent
        if fork and fork.frame is visit.frame and isinstance(fork.statement, ast.If) and fork.is_choice:
            is_true = inner.statement in fork.statement.body
            other = fork.statement.orelse if is_true else fork.statement.body
            if not (other and isinstance(other[-1], ast.Raise)) and not is_main_guard(fork.statement):
                found.add((ast.dump(fork.statement.test), is_true))
    return found


def _is_inside(read: Read, unit: Unit) -> bool:
    return any(node is read.expr for node in ast.walk(unit.statement))


def _is_new_call(read: Read, writer: Visit) -> bool:
    """A loop that calls a function again binds a new frame's parameters, not the old one's."""
    return isinstance(read.cell.owner, Frame) and writer is read.cell.owner.caller


def _order(statement: ast.stmt) -> tuple[int, int]:
    return statement.lineno, statement.col_offset


def _made_by(call: ast.expr, node: Node) -> bool:
    return any(outer.frame.call is call for outer in node.visit.ancestors())
