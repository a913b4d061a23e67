"""Writes the definitions of the steps and stages."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import Cell, Frame, Instance, Kind
from tfmigrate.transforms.editing.blocks import BLANK, GAP, Line, block, lines, remains, with_comments_of
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.bindings import Usage
from tfmigrate.transforms.native.binding.handover import Need
from tfmigrate.transforms.native.planning.effects import Effects
from tfmigrate.transforms.native.planning.methods import is_fixed, root_name
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Leaf, Routine, Stage, Step
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import expression_for, receiver_name
from tfmigrate.transforms.native.writing import bodies

_WIDTH = 85


@dataclass
class Style:
    """What the way of keeping state changes in generated functions."""

    # How the model's attributes read inside its own `call`.
    in_call: Mapping[ast.AST, str] = field(default_factory=dict)
    # For a step, the units that go under a tape.
    taped: dict[Step, list[Unit | Stage]] = field(default_factory=dict)
    # The stages that are the `call` of a model, and its name.
    models: dict[Stage, str] = field(default_factory=dict)


class Definitions:
    def __init__(self, placement: Placement, effects: Effects, style: Style) -> None:
        self.placement, self.effects, self.style = placement, effects, style
        self.steps, self.bindings, self.units = placement.steps, placement.bindings, placement.units
        self.facts, self.files = placement.facts, placement.files
        self._commented: set[Unit] = set()
        # The blocks that no longer stand in their old places.
        self.emptied: set[ast.AST] = set()
        self.carried: set[ast.AST] = set()
        # A method finds its specs on its object, so the builder puts those there that it held in locals.
        self._spec_attributes: dict[tuple[ast.AST, str], str] = {}
        self._specs_set: set[object] = set()
        self._kept_specs: dict[Routine, list[str]] = defaultdict(list)

    def _nested(self, routine: Routine) -> list[bodies.Item]:
        return bodies.nest(routine, self.bindings, self.placement.outside(routine))

    def connect(self) -> None:
        """Works out what each stage takes and returns."""
        for stage in sorted(self.steps.stages, key=lambda stage: len(stage.stages)):
            stage.parameters = list(bodies.free_names(self._nested(stage), self.bindings))
            stage.results = [name for _, defines in bodies.flow(self._nested(stage), self.bindings) for name in defines]
        wanted: dict[Stage, set[str]] = {stage: set() for stage in self.steps.stages}
        earlier: dict[Stage, set[str]] = {stage: set() for stage in self.steps.stages}

        def ask(routine: Routine, given: set[str], returned: list[str]) -> None:
            items = self._nested(routine)
            for index, stage in ((i, item) for i, item in enumerate(items) if isinstance(item, Stage)):
                later = items[index + 1 :]
                wanted[stage].update(bodies.free_names(later, self.bindings))
                wanted[stage].update(set(returned) - bodies.always_defined(later, self.bindings))
                earlier[stage] |= {name for _, defines in bodies.flow(items[:index], self.bindings) for name in defines}
                earlier[stage] |= given

        for step in self.steps.all:
            ask(step, {one.name for one in step.inputs}, self._leaf_uses(step))
        order = [one.name for one in sorted(self.bindings.inputs.all, key=lambda one: self.facts.node_order[one.node])]
        for stage in sorted(self.steps.stages, key=lambda stage: -len(stage.stages)):
            stage.results = list(dict.fromkeys(name for name in stage.results if name in wanted[stage]))
            unsure = set(stage.results) - bodies.always_defined(self._nested(stage), self.bindings)
            taken = dict.fromkeys(name for name in [*stage.parameters, *sorted(unsure)] if name in earlier[stage])
            stage.parameters = sorted(taken, key=lambda name: order.index(name) if name in order else -1)
            ask(stage, set(stage.parameters), stage.results)

    def _leaf_uses(self, step: Step) -> list[str]:
        silent = {self._code(step, leaf) for leaf in step.leaves if self._is_silent(leaf)}
        return [name for name in (*step.usage.uses, *(one.name for one in step.usage.inputs)) if name not in silent]

    def _is_silent(self, leaf: Leaf) -> bool:
        """A named effect that has acted by the time that the step returns."""
        named = not any(isinstance(node, ast.Call) for node in ast.walk(leaf.expr))
        return named and (leaf.idle or leaf.valueless) and not self.effects.pending(leaf.nodes)

    def _code(self, step: Step, leaf: Leaf) -> str:
        return self.files[leaf.path].code(leaf.expr, step.usage.overrides)

    def reference(self, routine: Routine, home: Frame, user: Routine) -> str:
        """Code that names, in `user`, a function that the frame `home` defines."""
        if isinstance(routine, Stage) and routine.is_call:
            return self.style.models[routine]
        name_of = self.placement.names_in_method(user) if user.is_method else None
        code = self.bindings.handover.code([self.need(routine, home, user.frame, name_of)])
        return code.removesuffix(".call") if isinstance(routine, Stage) and routine.is_callable else code

    def need(
        self, routine: Routine, home: Frame, frame: Frame, name_of: Callable[[Cell], str | None] | None = None
    ) -> Need:
        def path_from(user: Frame) -> str | None:
            holder = home.receiver if isinstance(home.receiver, Instance) else home
            peers = {other.receiver for other in self.facts.frames_of[routine.scope]}
            owner = expression_for(holder, user, name_of or self.bindings.attributes.name_of, peers)
            routine.published |= bool(owner) and holder is not home
            if owner is None and home.outer is None:
                owner = self._imported(home, user)
            return owner and f"{owner}.{routine.name}"

        file = self.files[routine.frame.path]
        if any(
            isinstance(outer, ast.If) and routine.scope in file.ancestors(outer)
            for outer in self.placement.outside(routine)
        ):
            file.conditional.add(routine.name)
        code = f"{receiver_name(routine.scope)}.{routine.name}" if routine.is_method else routine.name
        return Need(code, home, frame, path_from)

    def _imported(self, module: Frame, user: Frame) -> str | None:
        """A module that the user's file takes other names from."""
        name = user.body[0].trace.import_names.get(module.path, "__main__") if user.body else "__main__"
        imports = module.path in self.facts.modules.imports[user.path] and name != "__main__"
        return self.files[user.path].imports.name(name) if imports else None

    def drop_unused_specs(self) -> None:
        """A method's decorator spells its specs out, so the attributes that held them may have no reader left."""
        for one in self.bindings.inputs.all:
            users = [step for step in self.steps.all if one in step.inputs]
            if not one.write or not users or not all(s.is_method and self._has_fixed_signature(s) for s in users):
                continue
            file, cells = self.files[one.write.visit.frame.path], {w.cell for n in one.nodes for w in n.visit.writes}
            reads = (read for read in self.facts.reads if read.cell in cells)
            replaced = {expr for unit in self.units.moved for expr in self.bindings.usage(unit).overrides}
            replaced |= {expr for step in self.steps.all for expr in step.usage.overrides}
            if all(r.expr in replaced or self.files[r.visit.frame.path].is_gone(r.expr) for r in reads):
                file.delete(one.write.visit.statement)

    def write_all(self) -> None:
        # Comments go with the first copy of a statement, so the steps that run come first.
        texts: dict[Routine, list[Line]] = {step: self._step(step) for step in self.steps.all}
        texts.update({stage: self.stage(stage) for stage in self.steps.stages if not stage.is_call})
        places: dict[tuple[str, ast.stmt, bool], list[Routine]] = defaultdict(list)
        for routine in sorted(texts, key=_written_order):
            assert routine.position
            places[routine.frame.path, routine.position, routine.above].append(routine)
        for (path, position, above), group in places.items():
            file = self.files[path]
            gap = [BLANK] * (1 + self._is_at_top(file, position))
            found = [line for routine in group if not routine.is_method for line in (*gap, *texts[routine])]
            after = self._after(group)
            found += [*gap * bool(found), *after, *[BLANK] * bool(found)] if after else gap * bool(found)
            (file.insert_before if above else file.insert_after)(position, partial(list, found))
        for method in (routine for routine in sorted(texts, key=_written_order) if routine.is_method):
            assert isinstance(method.scope, ast.stmt)
            self.files[method.frame.path].insert_after(method.scope, partial(list, [BLANK, *texts[method], GAP]))

    def _is_at_top(self, file: File, position: ast.stmt) -> bool:
        holders = list(file.ancestors(position))[1:-1]
        return all(holder in file.dissolved for holder in holders)

    def _after(self, group: list[Routine]) -> list[Line]:
        """What follows the definitions in the code that built the graph."""
        text = []
        for routine in group:
            if routine.published and not routine.is_method:
                text.append(f"{receiver_name(routine.scope)}.{routine.name} = {routine.name}")
            text += [line for line in self._kept_specs[routine] if line not in text]
        steps = [routine for routine in group if isinstance(routine, Step) and routine.traced_at_once]
        for step in sorted(steps, key=lambda step: not step.builds):
            why = "creates the weights" if step.builds else "traced now, before what it reads can change"
            text.append(f"{self.reference(step, step.frame, step)}.get_concrete_function()  # {why}")
        return lines("\n".join(text)) if text else []

    def _decorator(self, step: Step) -> str:
        file = self.files[step.frame.path]
        if not step.is_method:
            specs = [self.bindings.specs.spec(one, step.frame) for one in step.inputs]
        elif self._has_fixed_signature(step):
            specs = [file.code(one.node.expr) for one in step.inputs]
        else:
            listed = self._on_object(step, [self._spec_on_object(step, one) for one in step.inputs])
            specs = [f"lambda {receiver_name(step.scope)}: {listed}"]
        specs += ["pinned=True"] * step.needs_its_trace + ["jit_compile=True"] * step.is_compiled
        listed = ", ".join(specs) if specs[:1] and specs[0].startswith("lambda") else _listed(specs, 12)[1:-1]
        return f"@{file.imports.support('calls.step')}({listed})"

    def _on_object(self, step: Step, specs: list[str]) -> str:
        """A long list that several methods take is written once, in the builder."""
        alike = [s for s in self.steps.all if s.is_method and (s.position, s.inputs) == (step.position, step.inputs)]
        made = (node.visit.statement for one in step.inputs for node in one.nodes)
        is_certain = all(statement in getattr(step.scope, "body", ()) for statement in made)
        if len(alike) < 2 or not is_certain or "\n" not in _listed(specs, 24):
            return _listed(specs, 24)
        key = step.scope, f"{id(step.position)} {specs}"
        if key not in self._spec_attributes:
            name = self.bindings.attributes.fresh(step.frame, "step_specs")
            self._spec_attributes[key] = f"{receiver_name(step.scope)}.{name}"
            self._kept_specs[step].append(f"{self._spec_attributes[key]} = {_listed(specs, 24)}")
        return self._spec_attributes[key]

    def _spec_on_object(self, step: Step, one: Input) -> str:
        code, own = self.bindings.specs.spec(one, step.frame), receiver_name(step.scope)
        if root_name(code) == own:
            return code
        key = step.scope, code
        if key not in self._spec_attributes:
            self._spec_attributes[key] = f"{own}.{self.bindings.attributes.fresh(step.frame, f'{one.name}_spec')}"
        if (step.position, key) not in self._specs_set:
            self._specs_set.add((step.position, key))
            self._kept_specs[step].append(f"{self._spec_attributes[key]} = {code}")
        return self._spec_attributes[key]

    def _has_fixed_signature(self, step: Step) -> bool:
        here = all(one.node.visit.frame.path == step.frame.path for one in step.inputs)
        return here and all(is_fixed(one, self.placement) for one in step.inputs)

    def _step(self, step: Step) -> list[Line]:
        file = self.files[step.frame.path]
        defaults = {one: self.bindings.specs.default(one, step.frame) for one in step.inputs if one.has_default}
        parameters = [f"{one.name}={defaults[one]}" if one in defaults else one.name for one in step.inputs]
        step.published |= not step.runs and not step.builds and isinstance(step.frame.receiver, Instance)
        stream = lines(f"{file.imports.support('seeds.own_stream')}()") if step.draws else []
        body = bodies.returning_directly([*stream, *self._prologue(step), *self._body(step), *self._return(step)])
        if not step.leaves:
            body = bodies.without_last_name(body)
        parameters = [receiver_name(step.scope), *parameters] if step.is_method else parameters
        return [block(f"{self._decorator(step)}\ndef {step.name}({', '.join(parameters)}):", body)]

    def _prologue(self, routine: Routine) -> list[Line]:
        """What helpers expect to find, and locals that only some branches set."""
        found: list[Line] = []
        parts = (part for unit in routine.own_units for part in self.bindings.with_guards(unit))
        usages = [
            *map(self.bindings.usage, [*parts, *routine.own_units]),
            *([routine.usage] if isinstance(routine, Step) else []),
        ]
        starts = {
            self._holder(cell, routine, usage.builders.get(cell)): code
            for usage in usages
            for cell, code in usage.attributes.items()
        }
        found += [line for name, code in starts.items() if name and name != code for line in lines(f"{name} = {code}")]
        for helper in {helper: None for usage in usages for helper in usage.helpers}:
            overrides = {
                key: value for usage in usages if helper in usage.helpers for key, value in usage.overrides.items()
            }
            found += [BLANK, bodies.tidy(self.files[routine.frame.path].statement(helper, overrides)), BLANK]
        items = self._nested(routine)
        known = {*self._given(routine), *starts}
        passed = [
            name
            for index, item in enumerate(items)
            if isinstance(item, Stage)
            for name in item.parameters
            if name not in bodies.always_defined(items[:index], self.bindings)
        ]
        if isinstance(routine, Stage):
            passed += [name for name in routine.results if name not in bodies.always_defined(items, self.bindings)]
        elif isinstance(routine, Step) and routine.traced_at_once:  # also under settings that never run it
            sure = bodies.always_defined(items, self.bindings)
            defined = {name for _, defines in bodies.flow(items, self.bindings) for name in defines}
            passed += [name for name in self._leaf_uses(routine) if name in defined - sure]
        unset = list(dict.fromkeys(name for name in passed if name not in known))
        return [*found, *lines(" = ".join([*unset, "None"]))] if unset else found

    def _holder(self, cell: Cell, routine: Routine, builder: Frame | None) -> str:
        if self.bindings.is_local(cell):
            return self.bindings.local(cell)
        frame = builder if builder and builder.scope is routine.frame.scope else routine.frame
        owner = expression_for(cell.owner, frame, self.bindings.inputs.name_of)
        if not owner and not self.units.is_remade(cell):
            cause = f"a step cannot reach this object, to give it the tensor `{cell.name}`"
            raise cell.writes[0][1].blocked("TFM304", cause, advice="Pass the tensor to its methods as an argument.")
        return f"{owner}.{cell.name}" if owner else ""

    def stage(self, stage: Stage) -> list[Line]:
        body = [*self._prologue(stage), *self._body(stage)]
        body += lines(f"return {', '.join(stage.results)}") if stage.results else []
        decorator = f"{self.files[stage.frame.path].store}.repeatable" if stage.repeatable else ""
        own = ["self"] if stage.is_call else [receiver_name(stage.scope)] if stage.is_method else []
        header = f"def {'call' if stage.is_call else stage.name}({', '.join([*own, *stage.parameters])}):"
        return [block(f"@{decorator}\n" * bool(decorator) + header, bodies.returning_directly(body))]

    def _body(self, routine: Routine) -> list[Line]:
        items = self._nested(routine)
        used = {name for uses, _ in self._live_flow(routine, items) for name in uses}
        used |= {*(self._leaf_uses(routine) if isinstance(routine, Step) else routine.results)}  # type: ignore[attr-defined]
        writer = bodies.BodyWriter(
            self.bindings,
            lambda unit: _prefaced(unit, self._unit(routine, used, unit)),
            partial(self._call, routine),
            partial(self._open_with, routine),
            lambda unit: self.files[unit.path].code(unit.statement.test, self._overrides(routine, unit)),  # type: ignore[attr-defined]
            self._comments_above,
        )
        taped = self.style.taped.get(routine) if isinstance(routine, Step) else None
        if not taped:
            return writer.write(items)
        outside = self.placement.outside(routine)
        parts = [taped, [item for item in routine.items if item not in taped]]
        first, rest = (
            writer.write(bodies.nest(Routine(routine.frame, part), self.bindings, outside)) for part in parts
        )
        return [block(f"with {self.files[routine.frame.path].tf}.GradientTape() as tape:", first), *rest]

    def _comments_above(self, guard: Unit) -> list[Line]:
        if guard.statement not in self.emptied or guard.statement in self.carried:
            return []
        self.carried.add(guard.statement)
        return [*bodies.tidy(self.files[guard.path].rendered(guard.statement)).leading_lines]

    def _live_flow(self, routine: Routine, items: list[bodies.Item]) -> Iterator[tuple[list[str], list[str]]]:
        """Without the groups and `with` lines that only name effects which have already acted."""
        silent = [self.bindings.usage(unit) for unit in self._silent_units(routine)]
        for uses, defines in bodies.flow(items, self.bindings):
            if not any(list(usage.defines) == defines and list(usage.uses) == uses for usage in silent):
                yield uses, defines

    def _silent_units(self, routine: Routine) -> list[Unit]:
        found = []
        for unit in (part for own in routine.own_units for part in self.bindings.with_guards(own)):
            own = [node for visit in unit.visits for node in visit.made]
            joins = bool(own) and all(node.op in ("group", "control_dependencies") for node in own)
            calls = any(visit.callees for visit in unit.visits)
            if joins and not calls and not self.effects.pending([n for node in own for n in node.inputs]):
                found.append(unit)
        needed = set(self._leaf_uses(routine) if isinstance(routine, Step) else getattr(routine, "results", ()))
        needed |= {name for unit in routine.units if unit not in found for name in self.bindings.usage(unit).uses}
        return [unit for unit in found if not needed & self.bindings.usage(unit).defines.keys()]

    def _overrides(self, routine: Routine, unit: Unit) -> dict[ast.AST, str]:
        usage: Usage = self.bindings.usage(unit)
        in_call = self.style.in_call if isinstance(routine, Stage) and routine.is_call else {}
        return {**in_call, **usage.overrides}

    def _given(self, routine: Routine) -> list[str]:
        if isinstance(routine, Step):
            return [one.name for one in routine.inputs]
        return routine.parameters if isinstance(routine, Stage) else []

    def _unit(self, routine: Routine, used: set[str], unit: Unit) -> list[Line]:
        file, statement, overrides = self.files[unit.path], unit.statement, self._overrides(routine, unit)
        written = bodies.tidy(file.statement(statement, overrides))
        if unit in self._commented or unit.copied:
            written = bodies.without_comments(written)
        self._commented.add(unit)
        if unit.step_code:
            return with_comments_of(written, lines(unit.step_code))
        if unit in self._silent_units(routine):
            return remains(written)
        if not isinstance(statement, ast.Assign) or not isinstance(written, cst.SimpleStatementLine):
            return [written]
        assign = cst.ensure_type(written.body[0], cst.Assign)
        names = [file.code(target, overrides) for target in statement.targets]
        value = file.code(statement.value, overrides)
        acts = self.facts.is_only(statement.value, Kind.EFFECT) and isinstance(statement.value, ast.Call)
        unused = acts and not self.effects.pending(self.facts.nodes_at(statement.value))
        targets = [
            target
            for index, (target, name) in enumerate(zip(assign.targets, names, strict=True))
            if name != value and name not in names[:index] and not (unused and name.isidentifier() and name not in used)
        ]
        if targets:
            return [written.with_changes(body=[assign.with_changes(targets=targets)])]
        return [written.with_changes(body=[cst.Expr(assign.value)])] if acts else remains(written)

    def _call(self, routine: Routine, stage: Stage) -> str:
        home = routine.frames[stage.scope] if isinstance(routine, Step) else routine.frame
        callee = self.reference(stage, home, routine)
        call = f"{callee}({', '.join(stage.parameters)})"
        return f"{', '.join(stage.results)} = {call}" if stage.results else call

    def _open_with(self, routine: Routine, guard: bodies.Guard) -> tuple[list[Line], list[str]]:
        unit, statement = guard.unit, guard.unit.statement
        assert isinstance(statement, ast.With)
        file, overrides = self.files[unit.path], self._overrides(routine, unit)
        managers = []
        for item in statement.items:
            nodes = self.facts.nodes_at(item.context_expr)
            if not nodes:
                continue
            if nodes[0].op == "control_dependencies":
                return self.effects.before_dependent(file, statement, overrides), []
            if (
                nodes[0].kind is Kind.SCOPE
                and nodes[0].op != "as_default"
                and item.context_expr not in file.dropped_scopes
            ):
                bound = f" as {file.code(item.optional_vars)}" if item.optional_vars else ""
                managers.append(file.code(item.context_expr, overrides) + bound)
        return [], managers

    def _return(self, step: Step) -> list[Line]:
        file, before, values = self.files[step.frame.path], [], []
        pending = [leaf for leaf in step.leaves if self.effects.pending(leaf.nodes)]
        apply = file.imports.support("updates.apply_updates") if pending else ""
        for leaf in step.leaves:
            code = self._code(step, leaf)
            if (leaf.idle or leaf.valueless) and not self._is_silent(leaf):
                before.append(f"{apply}({code})" if leaf in pending else code)
            if not leaf.idle:
                values.append("None" if leaf.valueless else f"{apply}({code})" if leaf in pending else code)
        text = [*before, *([f"return {', '.join(values)}"] if values else [])]
        return lines("\n".join(text)) if text else []


def _prefaced(unit: Unit, written: list[Line]) -> list[Line]:
    """The comments above the statement go above both."""
    if not unit.preface or not isinstance(first := written[0], cst.SimpleStatementLine):
        return [*(lines(unit.preface) if unit.preface else ()), *written]
    return [*first.leading_lines, *lines(unit.preface), first.with_changes(leading_lines=()), *written[1:]]


def _written_order(routine: Routine) -> tuple[int, tuple[int, int]]:
    return isinstance(routine, Step), max((unit.order for unit in routine.units), default=(1 << 30, 0))


def _listed(specs: list[str], taken: int) -> str:
    line = f"[{', '.join(specs)}]"
    return line if taken + len(line) <= _WIDTH else "[\n" + "".join(f"    {spec},\n" for spec in specs) + "]"
