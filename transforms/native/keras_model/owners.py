"""Which object holds each variable now, and the code by which a function reaches it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Const,
    Container,
    Entries,
    Frame,
    Instance,
    Kind,
    Node,
    Value,
    flatten,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.keras_model.classes import Classes
from tfmigrate.transforms.native.keras_model.holders import Holder, Member, NeedsStore, variables_of
from tfmigrate.transforms.native.slicing.value_paths import expression_for


@dataclass(eq=False)
class Part:
    """A layer, a variable or a container of such."""

    # The code that leads to it from what holds it.
    step: str
    variables: set[Node]
    is_layer: bool = False
    is_variable: bool = False
    parts: list["Part"] = field(default_factory=list)
    member: Member | None = None
    # Its class, which can be given a method.
    definition: ast.AST | None = None


class Owners:
    def __init__(self, classes: Classes, holders: list[Holder], helpers: list[Holder]) -> None:
        self.classes, self.facts, self.holders, self.helpers = classes, classes.facts, holders, helpers
        self.objects = [one for trace in self.facts.traces for one in trace.instances if classes.is_layer(one)]

    def _of_object(self, instance: Instance, step: str, outer: tuple[Instance, ...] = ()) -> Part:
        if instance in outer:
            raise NeedsStore  # Keras would follow the ring for ever
        parts = [
            self._of_values(values, f".{name}", (*outer, instance)) for name, values in self.classes.contents(instance)
        ]
        for holder in self.holders:
            frames = [frame for frame in self.facts.frames_of[holder.scope] if frame.receiver is instance]
            parts += self._of_members(holder, frames, ".")
        definition = instance.cls.node if instance.cls else None
        return Part(step, _all_of(parts), is_layer=True, parts=parts, definition=definition)

    def _of_values(self, values: list[Value], step: str, outer: tuple[Instance, ...]) -> Part:
        found = list(dict.fromkeys(option for value in values for option in options(value) if option != NONE))
        inner = [self._of_value(value, step, outer) for value in found]
        return inner[0] if len(inner) == 1 else Part(step, _all_of(inner), all(part.is_layer for part in inner))

    def _of_value(self, value: Value, step: str, outer: tuple[Instance, ...]) -> Part:
        if isinstance(value, Instance) and self.classes.is_layer(value):
            return self._of_object(value, step, outer)
        if isinstance(value, Node):
            is_variable = value.kind is Kind.VARIABLE and not value.facts.layer
            return Part(step, variables_of([value]), value.kind is Kind.LAYER, is_variable)
        if not isinstance(value, Container):
            return Part(step, set())
        content = value.content
        keyed = (
            content.known
            if isinstance(content, Entries)
            else [(Const(i, int), item) for i, item in enumerate(content.known)]
        )
        parts = [
            self._of_values([item], f"[{key.value!r}]", outer)
            for key, item in keyed
            if isinstance(key, Const) and value not in flatten(item)
        ]
        whole = [self._of_value(part, "", outer) for part in flatten(value) if not isinstance(part, Container)]
        return Part(step, _all_of(whole), parts=[] if getattr(content, "maybe", None) else parts)

    def _of_members(self, holder: Holder, frames: list[Frame], dot: str, among: set[Node] | None = None) -> list[Part]:
        """Those that these calls of the holder's function made."""
        parts = []
        for member in holder.members if frames else ():
            own = {v for v in member.variables if _made_in(v, frames) and (among is None or v in among)}
            part = Part(dot + member.name, own, member.is_layer and not member.loop, member=member)
            if member.inner and not member.loop:
                part.parts = self._of_members(member.inner, self.facts.frames_of[member.inner.scope], ".", own)
                part.definition = member.inner.scope
            elif member.values:
                held = [value for frame, value in member.values if frame in frames]
                part = self._of_values(held, dot + member.name, ()) if among is None else self._among(held, part)
            elif not member.loop:
                part.is_variable = not member.is_layer and len(own) == 1
            parts.append(part)
        return parts

    def _among(self, values: list[Value], whole: Part) -> Part:
        parts = (self._of_values([value], whole.step, ()) for value in values)
        return next((part for part in parts if part.variables == whole.variables), whole)

    def roots(self, frame: Frame) -> Iterator[Part]:
        """The largest first."""
        found = []
        for holder in (*self.helpers, *self.holders):
            own = [outer for outer in frame.enclosing if outer.scope is holder.scope]
            if holder in self.helpers and own:
                # A call that finds its variables made stands for the one that made them.
                frames = [f for f in self.facts.frames_of[holder.scope] if _shares(f, own[0])]
                parts = self._of_members(holder, frames, ".")
                found.append(Part("self", _all_of(parts), is_layer=True, parts=parts))
            elif own and not own[0].receiver and holder.prefix:
                parts = self._of_members(holder, own, ".")
                found.append(Part(holder.prefix[:-1], _all_of(parts), True, parts=parts, definition=holder.scope))
            elif own and not own[0].receiver:
                found += self._of_members(holder, own, "")
        for one in self.objects if not any(frame.scope is holder.scope for holder in self.helpers) else ():
            code = expression_for(one, frame, self.classes.attributes.name_of, set(self.objects))
            local = code and frame.receiver and frame.cells.get(code.partition(".")[0].partition("[")[0])
            # A step that is a method no longer sees the locals of its builder.
            if code and not (local and local.writes and local.writes[0][2] is not frame.receiver):
                found.append(self._of_object(one, code))
        return iter(sorted(found, key=lambda part: -len(part.variables)))

    def all(self) -> dict[Node, str]:
        """For each variable that is held, by what."""
        found: dict[Node, str] = {}
        for one in self.objects:
            for part in self._of_object(one, "").parts:
                found.update(dict.fromkeys(part.variables - found.keys(), f"self{part.step}"))
        for holder in self.holders:
            found.update({v: holder.prefix + member.name for member in holder.members for v in member.variables})
        return found

    def listing(self, variables: Iterable[Node], frame: Frame, spare: Iterable[Node] = ()) -> str:
        """Code for a list of trainable variables: these, and perhaps some that are `spare`."""
        wanted, items = set(variables), []
        allowed = wanted | set(spare)

        def cover(part: Part, code: str) -> None:
            trainable = {variable for variable in part.variables if variable.facts.trainable is not False}
            if trainable & wanted and trainable <= allowed and (part.is_layer or part.is_variable):
                items.append(f"*{code}.trainable_variables" if part.is_layer else code)
                wanted.difference_update(trainable)
                allowed.difference_update(trainable)
            for inner in part.parts if trainable & wanted else ():
                cover(inner, code + inner.step)

        for root in self.roots(frame):
            cover(root, root.step)
        if wanted or not items:
            raise NeedsStore
        return items[0][1:] if len(items) == 1 and items[0][0] == "*" else f"[{', '.join(items)}]"

    def path(self, variable: Node, frame: Frame) -> tuple[Part, str, Part]:
        """The object that holds a variable, the code that leads on from there, and the part that it leads to."""

        def leaves(part: Part) -> Iterator[tuple[str, Part]]:
            if part.variables == {variable} and (part.is_variable or (part.is_layer and not part.parts)):
                yield "", part
            for inner in (inner for inner in part.parts if variable in inner.variables):
                yield from ((inner.step + code, leaf) for code, leaf in leaves(inner))

        for root in self.roots(frame):
            for code, leaf in leaves(root):
                return root, code, leaf
        raise NeedsStore


def _all_of(parts: Iterable[Part]) -> set[Node]:
    return {variable for part in parts for variable in part.variables}


def _made_in(variable: Node, frames: list[Frame]) -> bool:
    return any(outer.frame in frames for outer in (variable.facts.layer or variable).visit.ancestors())


def _shares(frame: Frame, other: Frame) -> bool:
    events = (event for top in other.body for event in below(top, "events") if event.action is actions.REUSE)
    found = (event.nodes[0] for event in events)
    return frame is other or any(_made_in(node, [frame]) for node in found)
