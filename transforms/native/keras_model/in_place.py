"""Members that are made just above the statement that they came from: on the author's object, or as plain names."""

import ast
from functools import partial

from tfmigrate.analysis.tensorflow.domain.values import Frame, Instance, Read
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.core.walking import walk
from tfmigrate.transforms.native.binding.attributes import are_twins
from tfmigrate.transforms.native.keras_model.construction import Construction
from tfmigrate.transforms.native.keras_model.helpers import Helpers, creates
from tfmigrate.transforms.native.keras_model.holders import Holder, NeedsStore
from tfmigrate.transforms.native.keras_model.lifting import Lifter, state_events
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


class InPlace:
    """For a function whose statements are sorted one by one."""

    def __init__(self, helpers: Helpers, holder: Holder) -> None:
        self.helpers, self.holder, self.file = helpers, holder, holder.file
        self.facts, self.units = helpers.facts, helpers.bindings.units
        self.construction = Construction(self.facts, holder, self.is_given)
        self.lifter = Lifter(self.construction, partial(helpers.use, self.file.path))
        self.moved: list[ast.stmt] = []

    def is_given(self, read: Read) -> bool:
        return not self.units.reads_moved(read) and not any(map(self.units.is_moved, read.writers))

    def lift(self, units: list[Unit]) -> None:
        for unit in (unit for unit in units if unit.moved):
            self.moved.append(unit.statement)
            self.construction.region = set(walk(unit.statement))
            self.lifter.lift(unit.statement, unit.visits)
        self.construction.region = {node for statement in self.moved for node in walk(statement)}
        self.lifter.finish()

    def write(self) -> None:
        for statement in self.moved:
            if made := self.construction.write([statement], self.holder.prefix):
                self.file.insert_before(statement, partial(list, made))

    @property
    def sources(self) -> list[ast.stmt]:
        """The moved statements that members came from."""
        holders = {outer for member in self.holder.members for outer in self.file.ancestors(member.statement)}
        return [statement for statement in self.moved if statement in holders]

    @property
    def occupied(self) -> set[ast.AST]:
        return {*self.sources}


def on_object(helpers: Helpers, frame: Frame) -> Holder:
    bindings = helpers.bindings
    fresh = partial(bindings.attributes.fresh, frame)
    return Holder(frame.scope, bindings.files[frame.path], f"{receiver_name(frame.scope)}.", fresh)


class MethodState(InPlace):
    """A method that steps call makes its state once for each object, so the object's builder can make it."""

    def __init__(self, helpers: Helpers, method: ast.FunctionDef) -> None:
        frames = helpers.facts.frames_of[method]
        super().__init__(helpers, on_object(helpers, frames[0]))
        self.method, self.creating = method, list(filter(creates, frames))
        if any(are_twins(a, b) for a in self.creating for b in self.creating) or not self.creating:
            raise NeedsStore
        for frame, event in [(each, event) for each in frames for event in state_events(each.body)]:
            makers = {outer.frame.receiver for outer in event.nodes[0].visit.ancestors() if outer.frame.scope is method}
            if makers != {frame.receiver}:
                raise NeedsStore
        places = set(map(self._place, self.creating))
        (self.path, self.place, self.is_after), *others = places
        self.construction.region = {node for statement in method.body for node in walk(statement)}
        for statement in method.body:
            self.lifter.lift(statement, [v for v in self.facts.visits_of[statement] if v.frame in self.creating])
        self.lifter.finish()
        if others or self.path != self.file.path or self._leaks_names():
            raise NeedsStore

    def _place(self, frame: Frame) -> tuple[str, ast.stmt, bool]:
        """Above the builder's statement that leads here, or else at the end of the object's constructor."""
        assert frame.caller and isinstance(frame.receiver, Instance)
        blocks = set(frame.caller.ancestors()) - set(frame.receiver.made_by.ancestors())
        unit = self.units.owner(frame.caller)
        if not unit or any(isinstance(outer.statement, ast.For | ast.While) for outer in blocks):
            raise NeedsStore
        if unit.frame.receiver is frame.receiver and self.helpers.bindings.attributes.runs_once(unit.frame.scope):
            if any(isinstance(outer.statement, ast.If) for outer in blocks - set(unit.ancestors())):
                raise NeedsStore
            return unit.frame.path, unit.statement, False
        constructors = (f for f in frame.receiver.made_by.callees if f.receiver is frame.receiver)
        start = next(constructors, None)
        if not start or any(isinstance(node, ast.Return) for node in walk(start.scope)):
            raise NeedsStore
        return start.path, start.body[-1].statement, True

    def is_given(self, read: Read) -> bool:
        if read.cell.owner in self.facts.frames_of[self.method]:
            return read.cell.name == receiver_name(self.method) == receiver_name(self.file.function_of(self.place))
        visits = (visit for visit in self.facts.visits_of[self.place] if visit.trace is read.visit.trace)
        end = min((visit.ends[0] for visit in visits if visit.frame.receiver is read.visit.frame.receiver), default=0)
        is_set = not self.is_after or all(time <= end for time, _, _ in read.cell.writes)
        return super().is_given(read) and is_set

    def _leaks_names(self) -> bool:
        """The lines that go to another method must not set or find one of its locals."""
        made = self.construction
        targets = [member.loop.target for member in self.holder.members if member.loop]
        code = (node for root in (*made.statements, *made.expressions, *made.headers, *targets) for node in walk(root))
        builder, source = self.file.function_of(self.place), source_of(self.file.tree)
        names = {node.id for node in code if isinstance(node, ast.Name)} - {receiver_name(self.method)}
        return any(builder in self.file.ancestors(store) for name in names for store in source.stores(name, self.place))

    def write(self) -> None:
        made = self.construction.write(self.method.body, self.holder.prefix)
        (self.file.insert_after if self.is_after else self.file.insert_before)(self.place, partial(list, made))

    @property
    def occupied(self) -> set[ast.AST]:
        return {self.place}
