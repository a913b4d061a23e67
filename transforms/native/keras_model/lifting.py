"""Takes the state out of a statement that also computes: layers and variables go to the holder's `__init__`."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Event, Kind, Node, Visit
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.native.keras_model.holders import Holder, Member, NeedsStore
from tfmigrate.transforms.native.keras_model.stock_layers import stock_layer

_REPEATING = (
    ast.For,
    ast.While,
    ast.Lambda,
    ast.ListComp,
    ast.DictComp,
    ast.SetComp,
    ast.GeneratorExp,
    ast.FunctionDef,
)
_CHOOSING = (ast.If, ast.IfExp, ast.Try, ast.BoolOp)


@dataclass
class Use:
    """A call of a layer function, or of a helper that becomes a layer."""

    kind: str
    # The arguments that go to the constructor.
    settings: list[ast.expr]
    constructor: Callable[[], str]
    word: str
    wish: str = ""
    # Called if this is the use that constructs the layer.
    take_comments: Callable[[], None] = lambda: None


def state_events(visits: Iterable[Visit], call: ast.AST | None = None) -> list[Event[Any]]:
    """Where variables are made or found again: in the visits, or in one of their calls."""
    found = []
    for visit in visits:
        own = [event for event in visit.events if call is None or event.expr is call]
        frames = [frame for frame in visit.callees if call is None or frame.call is call]
        tops = [*(top for frame in frames for top in frame.body), *(visit.inner if call is None else ())]
        found += [*own, *(event for top in tops for event in below(top, "events"))]
    return [
        event for event in found if event.action in (actions.CREATE, actions.REUSE) and not event.nodes[0].facts.layer
    ]


def variables_of(nodes: Iterable[Node]) -> set[Node]:
    """With the weights of the cells and layer objects among the nodes."""
    layers = (part for node in nodes if node.kind is Kind.LAYER for part in node.upstream())
    return {n for n in nodes if n.kind is Kind.VARIABLE} | {p.facts.weights for p in layers if p.facts.weights}


class Lifter:
    def __init__(
        self,
        facts: ProgramIndex,
        holder: Holder,
        is_static: Callable[[ast.expr], bool],
        helper_use: Callable[[ast.Call], Use],
    ) -> None:
        """`is_static` says whether `__init__` can evaluate an expression."""
        self.facts, self.holder, self.is_static, self.helper_use = facts, holder, is_static, helper_use
        self.file = holder.file

    def lift(self, statement: ast.stmt, visits: list[Visit]) -> None:
        """`visits` are those of the statement in which it creates, as opposed to finding everything made."""
        inner = [within for visit in visits for within in visit.subtree if within.frame is visit.frame]
        for call in self._calls(statement, inner):
            events = state_events(inner, call)
            made = [node for visit in inner for node in self._made_by(visit, call)]
            if self._is_plain_value(call, made):
                self._lift_value(statement, call, made, events)
            elif events or (
                made
                and any(node.kind is Kind.LAYER and not node.varies_per_run for node in made)
                and call not in self.facts.made_at
            ):
                self._lift_layer(statement, call, events, made)

    def _calls(self, node: ast.AST, visits: list[Visit]) -> Iterator[ast.Call]:
        """Innermost first, as Python evaluates them. A value that is lifted whole is not entered."""
        whole = isinstance(node, ast.Call) and self._is_plain_value(
            node, [n for v in visits for n in self._made_by(v, node)]
        )
        for child in () if whole else ast.iter_child_nodes(node):
            yield from self._calls(child, visits)
        if isinstance(node, ast.Call):
            yield node

    def _made_by(self, visit: Visit, call: ast.Call) -> list[Node]:
        tops = (top for frame in visit.callees if frame.call is call for top in frame.body)
        return [
            *(node for node in visit.made if node.expr is call),
            *(node for top in tops for node in below(top, "made")),
        ]

    def _is_plain_value(self, call: ast.Call, made: list[Node]) -> bool:
        """A variable or a cell that is made in the middle of an expression."""
        stateful = any(node.kind in (Kind.VARIABLE, Kind.LAYER) for node in made)
        return (
            stateful
            and not any(node in self.facts.deferred for node in made)
            and self.facts.is_only(call, Kind.VARIABLE, Kind.LAYER)
        )

    def _loop_round(self, statement: ast.stmt, call: ast.Call) -> ast.For | None:
        between = [outer for outer in self.file.ancestors(call) if statement in self.file.ancestors(outer)]
        repeating = [outer for outer in between if isinstance(outer, _REPEATING)]
        if any(isinstance(outer, _CHOOSING) for outer in between) or len(repeating) > 1:
            raise NeedsStore
        loop = repeating[0] if repeating else None
        if loop and not (isinstance(loop, ast.For) and isinstance(loop.target, ast.Name) and self.is_static(loop.iter)):
            raise NeedsStore
        return loop if isinstance(loop, ast.For) else None

    def _lift_value(self, statement: ast.stmt, call: ast.Call, made: list[Node], events: list[Event[Any]]) -> None:
        if (
            self._loop_round(statement, call)
            or not self.is_static(call)
            or any(e.action is actions.REUSE for e in events)
        ):
            raise NeedsStore
        word = "cell" if "Cell" in made[-1].op else "layer" if made[-1].kind is Kind.LAYER else "weight"
        target = label(self.file.statement_of(call))
        name = self.holder.attribute(target if self.file.parents[call] is statement else f"{target}_{word}", word)
        inside = [n for node in ast.walk(call) for n in self.facts.made_at.get(node, ())]
        member = Member(name, variables_of([*made, *inside]), statement, is_layer=made[-1].kind is Kind.LAYER)
        member.constructor = partial(self.file.code_without, call)
        self.holder.members.append(member)
        self.holder.arguments.append(call)
        self.holder.uses[call] = name

    def _lift_layer(self, statement: ast.stmt, call: ast.Call, events: list[Event[Any]], made: list[Node]) -> None:
        use = self.helper_use(call) if not self.facts.callee(call) else self._stock_use(call)
        created = {node for event in events if event.action is actions.CREATE for node in event.nodes} | variables_of(
            made
        )
        reused = {node for event in events if event.action is actions.REUSE for node in event.nodes} - created
        loop = self._loop_round(statement, call)
        settings = use.kind + "".join(map(ast.dump, use.settings))
        if reused:
            earlier = self.holder.holding(reused)
            if created or loop or len(earlier) != 1 or earlier[0].settings != settings:
                raise NeedsStore
            self.holder.uses[call.func] = earlier[0].name
            return
        own = (
            {
                node
                for value in use.settings
                for node in ast.walk(value)
                if getattr(node, "id", "") == label(loop and loop.target)
            }
            if loop
            else set()
        )
        if not all(self.is_static(value) or (loop and self._is_static_but_for(value, own)) for value in use.settings):
            raise NeedsStore
        inner = self.file.statement_of(call)
        target = label(inner) if len([n for n in ast.walk(inner) if n in self.holder.uses]) == 0 else ""
        given = next(
            (
                str(k.value.value)
                for k in call.keywords
                if k.arg in ("name", "scope") and isinstance(k.value, ast.Constant)
            ),
            "",
        )
        wishes = (
            [f"{target}_layers", "hidden_layers"]
            if loop
            else [given, use.wish, target, f"{target}_{use.word}".strip("_"), use.word]
        )
        member = Member(
            self.holder.attribute(*wishes), created, statement, use.constructor, not loop, "" if loop else settings
        )
        self.holder.members.append(member)
        self.holder.arguments += use.settings
        if loop:
            self._lift_loop(loop, call, member, use, own)
        else:
            self.holder.uses[call.func] = member.name
            use.take_comments()

    def _is_static_but_for(self, value: ast.expr, own: set[ast.AST]) -> bool:
        names = (node for node in ast.walk(value) if isinstance(node, ast.Name) and node not in own)
        return all(map(self.is_static, names))

    def _lift_loop(self, loop: ast.For, call: ast.Call, member: Member, use: Use, own: set[ast.AST]) -> None:
        """A loop over sizes becomes a loop over layers."""
        name = label(loop.target)
        named = {node for keyword in call.keywords if keyword.arg in ("name", "scope") for node in ast.walk(keyword)}
        others = [n for n in ast.walk(loop) if getattr(n, "id", "") == name and n not in {*own, *named, loop.target}]
        later = any(
            loop in {w.statement for w in read.writers} and read.expr not in set(ast.walk(loop))
            for expr, reads in self.facts.reads_of.items()
            if getattr(expr, "id", "") == name
            for read in reads
        )
        if others or later or loop.iter in self.holder.uses:
            raise NeedsStore
        member.constructor = lambda: f"[{use.constructor()} for {name} in {self.file.code_without(loop.iter)}]"
        item = self.file.fresh("layer", "block") if "layer" in self.file.binders else "layer"
        self.holder.arguments.append(loop.iter)
        self.holder.uses[loop.iter] = member.name
        self.file.replace(loop.target, item)
        self.file.replace(call.func, item)

    def _stock_use(self, call: ast.Call) -> Use:
        layer = stock_layer(self.facts.callee(call), call)
        others = [
            value for value in (*call.args, *(keyword.value for keyword in call.keywords)) if value is not layer.inputs
        ]
        self.file.change_arguments(call, drop=others, positional=[layer.inputs])
        use = Use(layer.kind, layer.expressions, partial(layer.constructor, self.file), layer.kind.lower())
        use.take_comments = partial(layer.take_comments, self.file, call)
        return use
