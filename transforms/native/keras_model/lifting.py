"""Takes the state out of a statement that also computes: its layers and variables become members of a holder."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Event, Instance, Kind, Node, Visit
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.fresh_names import first_free, label, words
from tfmigrate.transforms.native.keras_model.construction import Construction
from tfmigrate.transforms.native.keras_model.holders import STATE, Holder, Member, NeedsStore, variables_of
from tfmigrate.transforms.native.keras_model.stock_layers import check_settings, stock_layer

_NO_STATEMENTS = (ast.Lambda, ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp, ast.IfExp, ast.BoolOp)


@dataclass
class Use:
    """A call of a layer function, or of a helper that becomes a layer."""

    kind: str
    # The arguments that go to the constructor.
    settings: list[ast.expr]
    constructor: Callable[[], str]
    word: str
    wish: str = ""
    inner: Holder | None = None
    weights: dict[str, str] = field(default_factory=dict)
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
    return [e for e in found if e.action in (actions.CREATE, actions.REUSE) and not e.nodes[0].facts.layer]


def made_by(visits: Iterable[Visit], call: ast.Call) -> list[Node]:
    found: list[Node] = []
    for visit in visits:
        tops = (top for frame in visit.callees if frame.call is call for top in frame.body)
        found += [*(node for node in visit.made if node.expr is call), *(n for top in tops for n in below(top, "made"))]
    return found


def is_state(node: Node) -> bool:
    """Not the weights of a cell or layer object, which belong to it wherever it is applied."""
    return node.kind in STATE and not node.facts.layer


class Lifter:
    def __init__(self, construction: Construction, helper_use: Callable[[ast.Call], Use | None]) -> None:
        """`helper_use` gives None for a method that keeps its state on its own object."""
        self.construction, self.helper_use = construction, helper_use
        self.facts, self.holder, self.file = construction.facts, construction.holder, construction.file
        # The calls that now make or find their state elsewhere.
        self.sites: set[ast.AST] = set()
        self.callees: set[ast.AST] = set()
        self.layer_lists: set[ast.AST] = set()
        self._loops: dict[ast.For, list[tuple[ast.expr, Member]]] = {}

    def lift(self, statement: ast.stmt, visits: list[Visit]) -> None:
        """`visits` are those of the statement in which it creates, as opposed to finding everything made."""
        inner = [within for visit in visits for within in visit.subtree if visit.frame in within.frame.enclosing]
        for call in self._calls(statement, inner):
            events, made = state_events(inner, call), made_by(inner, call)
            if self._is_plain_value(call, made):
                self._lift_value(call, made, events)
            elif events or any(is_state(node) and node.expr is not call for node in made):
                self._lift_layer(call, events, made)

    def _calls(self, node: ast.AST, visits: list[Visit]) -> Iterator[ast.Call]:
        """Innermost first, as Python evaluates them. A value that is lifted whole is not entered."""
        if node in self.construction.statements or isinstance(node, ast.FunctionDef | ast.ClassDef):
            return
        whole = isinstance(node, ast.Call) and self._is_plain_value(node, made_by(visits, node))
        for child in () if whole else ast.iter_child_nodes(node):
            yield from self._calls(child, visits)
        if isinstance(node, ast.Call):
            yield node

    def _is_plain_value(self, call: ast.Call, made: list[Node]) -> bool:
        """A variable or a cell that is made in the middle of an expression."""
        values = self.facts.values(call)
        return (
            any(map(is_state, made))
            and not any(node in self.facts.deferred for node in made)
            and all(getattr(value, "kind", None) in STATE or isinstance(value, Instance) for value in values)
        )

    def _loop_round(self, call: ast.Call) -> ast.For | None:
        """Has the constructor repeat the blocks round a call, of which one may be a loop."""
        between = [outer for outer in self.file.ancestors(call) if outer in self.construction.region]
        statement = self.file.statement_of(call)
        loops = [outer for outer in between if isinstance(outer, ast.For)]
        if len(loops) > 1 or hasattr(statement, "body") or any(isinstance(o, _NO_STATEMENTS) for o in between):
            raise NeedsStore
        self.construction.need_blocks_around(call)
        for test in (outer.test for outer in between if isinstance(outer, ast.If)) if loops else ():
            # The list has an item for each turn, or none.
            writers = (w for node in ast.walk(test) for read in self.facts.reads_of.get(node, ()) for w in read.writers)
            if any(outer.statement is loops[0] for writer in writers for outer in writer.ancestors()):
                raise NeedsStore
        return loops[0] if loops else None

    def _lift_value(self, call: ast.Call, made: list[Node], events: list[Event[Any]]) -> None:
        if any(event.action is actions.REUSE for event in events):
            raise NeedsStore
        statement, loop = self.file.statement_of(call), self._loop_round(call)
        self.construction.need(call)
        is_layer = not self.facts.is_only(call, Kind.VARIABLE)
        word = "cell" if "Cell" in made[-1].op else "layer" if is_layer else "weight"
        target = label(statement) if self.file.parents[call] is statement else f"{label(statement)}_{word}"
        inside = [n for node in ast.walk(call) for n in self.facts.made_at.get(node, ())]
        name = self.holder.fresh(*([f"{target}_list", f"{word}s"] if loop else [target, word]))
        constructor = partial(self.file.code_without, call)
        self._add(Member(name, variables_of([*made, *inside]), statement, constructor, is_layer, loop=loop), call)
        self.sites.update(ast.walk(call))

    def _lift_layer(self, call: ast.Call, events: list[Event[Any]], made: list[Node]) -> None:
        use = self._stock_use(call) if self.facts.callee(call) else self.helper_use(call)
        if use is None:
            return
        self.sites.add(call)
        self.callees.add(call.func)
        statement, loop = self.file.statement_of(call), self._loop_round(call)
        created = {node for node in made if node.kind is Kind.VARIABLE}
        reused = {event.nodes[0] for event in events} | variables_of(node for node in made if node.kind is Kind.LAYER)
        settings = use.kind + "".join(map(self._setting, use.settings))
        if loop and any(event.action is actions.REUSE for event in events):
            raise NeedsStore
        if reused - created:
            earlier = self.holder.holding(reused)
            if created or len(earlier) != 1 or earlier[0].settings != settings or not reused <= earlier[0].variables:
                raise NeedsStore
            self.construction.expressions += use.settings
            self.holder.uses[call.func] = earlier[0].name
            return
        for value in use.settings:
            self.construction.need(value)
        name = self.holder.fresh(*self._wishes(call, use, loop))
        member = Member(name, created, statement, use.constructor, True, "" if loop else settings, loop, use.inner)
        member.weights = use.weights
        self._add(member, call.func)
        use.take_comments()

    def _setting(self, value: ast.expr) -> str:
        """Two settings are the same if they are spelled alike, and their names were set at the same places."""
        reads = (read for node in ast.walk(value) for read in self.facts.reads_of.get(node, ()))
        return ast.dump(value) + str(sorted({writer.order for read in reads for writer in read.writers}))

    def _wishes(self, call: ast.Call, use: Use, loop: ast.For | None) -> list[str]:
        statement = self.file.statement_of(call)
        target = "" if any(node in self.holder.uses for node in ast.walk(statement)) else label(statement)
        if loop:
            return [f"{use.word}_layers"]
        named = [keyword.value for keyword in call.keywords if keyword.arg in ("name", "scope")]
        if any(node.kind is Kind.SCOPE for value in named for node in self.facts.nodes_at(value)):
            named = [given for node in self.facts.nodes_at(named[0]) for given in getattr(node.expr, "args", ())]
        named += call.args if use.inner else []
        given = [value.value for value in named if isinstance(value, ast.Constant) and isinstance(value.value, str)]
        binders = (
            node for node in self.file.binders.get(target, ()) if self.file.function_of(node) is self.holder.scope
        )
        if sum(1 for _ in binders) > 1:  # a name that each layer's result takes in turn says nothing of this one
            return [use.wish, *given[:1], use.word]
        both = f"{target}_{use.word}".strip("_")
        return [use.wish, *given[:1], target, *([use.word, both] if use.inner else [both, use.word])]

    def _add(self, member: Member, use: ast.expr) -> None:
        self.holder.members.append(member)
        if member.loop:
            self._loops.setdefault(member.loop, []).append((use, member))
        else:
            self.holder.uses[use] = member.name

    def finish(self) -> None:
        """Each turn of a loop takes its own item of the lists."""
        self.construction.settle()
        for loop, uses in self._loops.items():
            (use, member), *others = uses
            if not others and member.is_layer and self._is_only_for_state(loop, member):
                item = first_free(["layer", "block"], words([self.holder.scope]))
                self.holder.uses[loop.iter] = member.name
                self.layer_lists.add(loop.iter)
                self.file.replace(loop.target, item)
                self.file.became_attribute[use] = self.file.edit_count(use)
                self.file.replace(use, item)
                continue
            index = _counter(loop) if not self._is_set_inside(loop, _counter(loop)) else ""
            if not index:
                index = first_free(["i", "index", "turn"], words([self.holder.scope]))
                self.file.became_attribute[loop.iter] = self.file.edit_count(loop.iter)
                self.file.replace(loop.iter, "enumerate({0})", loop.iter)
                self.file.replace(loop.target, index + ", {0:atom}", loop.target)
            self.holder.uses.update({use: f"{member.name}[{index}]" for use, member in uses})
        self.holder.rename_uses()

    def _is_set_inside(self, loop: ast.For, name: str) -> bool:
        names = (node for statement in loop.body for node in walk(statement) if isinstance(node, ast.Name))
        return any(node.id == name and not isinstance(node.ctx, ast.Load) for node in names)

    def _is_only_for_state(self, loop: ast.For, member: Member) -> bool:
        """Whether the loop's names are of no further use, and each turn has its item."""
        own, lifted = set(self.facts.visits_of[loop]), self.construction.lifted
        reads = (read for read in self.facts.reads_after(own) if read.expr not in lifted)
        blocks = list(self.file.ancestors(member.statement))
        is_certain = not any(isinstance(outer, ast.If) for outer in blocks[: blocks.index(loop)])
        return is_certain and all(self.file.is_gone(read.expr) for read in reads)

    def _stock_use(self, call: ast.Call) -> Use:
        layer = stock_layer(self.facts.callee(call), call)
        check_settings(self.facts, call)
        given = (*call.args, *(keyword.value for keyword in call.keywords))
        self.file.change_arguments(call, drop=[v for v in given if v is not layer.inputs], positional=[layer.inputs])
        constructor, take_comments = (
            partial(layer.constructor, self.file),
            partial(layer.take_comments, self.file, call),
        )
        return Use(
            layer.kind, layer.expressions, constructor, layer.kind.lower(), "", None, layer.weights, take_comments
        )


def _counter(loop: ast.For) -> str:
    """The name that counts the turns from zero, if there is one."""
    match loop:
        case ast.For(ast.Name(id=name), ast.Call(ast.Name(id="range"), [_] | [ast.Constant(value=0), _])):
            return name * (name != "_")
        case ast.For(ast.Tuple([ast.Name(id=name), _]), ast.Call(ast.Name(id="enumerate"), [_], [])):
            return name * (name != "_")
    return ""
