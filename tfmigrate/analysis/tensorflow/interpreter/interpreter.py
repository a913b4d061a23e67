"""Interprets an entry point abstractly, following calls with their context, and returns what it saw."""

import ast
import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from tfmigrate.analysis.python.names import dotted, words_in
from tfmigrate.analysis.tensorflow.domain import importing
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import DeadEnd, Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    Arguments,
    Bound,
    Frame,
    Function,
    Instance,
    Value,
    Visit,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.interpreter import calls, expressions, statements
from tfmigrate.analysis.tensorflow.models import tf_contexts
from tfmigrate.analysis.tensorflow.names.graph_names import is_run, mentions_graph
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.walking import walk

_APART = "Leave the tests out with `--exclude`, and port them to the steps."


class Interpreter(Machine):
    called_by_entry: frozenset[ast.AST] = frozenset()
    _graph_names: frozenset[str] = frozenset()
    # The functions that were worth a call from outside, by their place in the trace, and whether they got it.
    _offered: Mapping[int, bool] = {}

    def evaluate(self, expr: ast.expr) -> Value:
        return expressions.evaluate(self, expr)

    def execute(self, body: Sequence[ast.stmt]) -> None:
        statements.execute(self, body)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def attribute(self, value: Value, name: str, expr: ast.AST) -> Value:
        return expressions.attribute(self, value, name, expr)

    def call(self, callee: Value, args: Arguments, expr: ast.AST) -> Value:
        return calls.call(self, callee, args, expr)

    def start(self) -> None:
        entry = self.trace.entry
        self.frame = Frame(self.modules.trees[entry], entry, None, None)
        self.visit = Visit(ast.Pass(lineno=1), self.frame, None, 0, self.trace)
        self.graph = tf_contexts.new_graph(self, self.visit.statement)
        is_package = entry.endswith("__init__.py")
        name = entry.removesuffix("/__init__.py").replace("/", ".") if is_package else "__main__"
        with self._noting_blockers():
            importing.load(self, entry, name)
        self.called_by_entry = frozenset(self.trace.called)
        writes = (write for visit in self.trace.visits for write in visit.writes)
        self._graph_names = frozenset(w.cell.name for w in writes if w.target and _holds_varying(w.value))

    def can_go_on_with(self, called: set[ast.AST]) -> bool:
        """Whether a fresh start would make the calls from outside that have been made, and before any others."""
        return all(made != (self.trace.functions[index].node in called) for index, made in self._settled().items())

    def _settled(self) -> dict[int, bool]:
        last = max((index for index, made in self._offered.items() if made), default=-1)
        return {index: made for index, made in self._offered.items() if index <= last}

    def call_uncalled(self, called: set[ast.AST]) -> None:
        """Calls what only code outside the project could call, with arguments of which nothing is known.

        `called` is what other entry points call. When they are fewer, this may be asked again for the rest.
        """
        self._offered = offered = self._settled()
        functions = islice(enumerate(self.trace.functions), max(offered, default=-1) + 1, None)
        with self._noting_blockers():
            for index, function in functions:  # grows as it is walked
                node = function.node
                skipped = node in self.trace.called or isinstance(node, ast.Lambda)
                if not skipped and (mentions_graph(node) or _free_words(node) & self._graph_names):
                    offered[index] = node not in called
                    if node not in called:
                        self._call_from_outside(function)

    @contextlib.contextmanager
    def _noting_blockers(self) -> Iterator[None]:
        try:
            yield
        except Blocked as blocked:
            self.trace.blockers.append(blocked)

    def _call_from_outside(self, function: Function) -> None:
        self.frame = function.closure.module
        self.visit = self.outside_call(self.frame, function.node.lineno)
        statement = self.visit.statement
        unknown, owner = Arguments(keywords=self._likely_objects(function), unknown=[HOST]), function.owner
        if owner and any("TestCase" in base for base in owner.library_bases()):
            self.block("TFM308", "each test has a graph of its own, which its class sets up", function.node, _APART)
            return
        with contextlib.suppress(DeadEnd):
            if owner is None or function.flavour == "static":
                self.call(function, unknown, statement)
                return
            receivers: list[Value] = [i for i in self.trace.instances if i.cls and owner in i.cls.lineage()]
            if not receivers:
                receivers = [self.call(owner, unknown, statement)]
            for receiver in receivers if function.node not in self.trace.called else ():
                if isinstance(receiver, Instance):
                    self.call(Bound(function, (receiver,)), unknown, statement)
        self.clock += 1
        self.visit.ends.append(self.clock)

    def _likely_objects(self, function: Function) -> dict[str, Value]:
        """A function that runs `model.loss` is meant for the project's objects that have all that it asks for."""
        nodes, found = walk(function.node), dict[str, Value]()
        if not any(map(is_run, nodes)):
            return found
        for parameter in function.node.args.args[bool(function.owner) and function.flavour != "static" :]:
            asked = {n.attr for n in nodes if isinstance(n, ast.Attribute) and dotted(n.value) == parameter.arg}
            fitting = [one for one in self.trace.instances if asked and all(_has(one, name) for name in asked)]
            if fitting and asked != {"run"}:
                found[parameter.arg] = join(fitting)
        return found


def _has(instance: Instance, name: str) -> bool:
    lineage = instance.cls.lineage() if instance.cls else []
    return any(cells.bound(name) for cells in (instance.cells, *(cls.frame.cells for cls in lineage)))


def _holds_varying(value: object) -> bool:
    return isinstance(value, Value) and any(node.varies_per_run for node in nodes_in(value))


@cache
def _free_words(function: ast.AST) -> frozenset[str]:
    nodes = walk(function)
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return (words_in(function) - expressions.local_names(function) - parameters) | attributes
