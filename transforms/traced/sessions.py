"""Finds where Sessions are made and run, and the names, attributes and parameters that they pass through."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.traced.index import Index, Origin

# A name with the first node that binds it, or an attribute of any object.
Holder = tuple[str, ast.AST | None]

SESSION_WORD = re.compile(r"(?:(?<![a-zA-Z])[sS]|(?<=[a-z])S)ess(?:ion)?(?![a-z])|SESS(?:ION)?(?![A-Z])")
_MAY_HOLD_SESSIONS = re.compile(r"sess(ions?|es)?(?![a-z])", re.IGNORECASE)
_SOUNDS_LIKE_AN_OPERATION = re.compile(
    r"(^|_)(op|ops|step|train|init|update|assign)($|_|\d)|optim|initial|solver", re.I
)
PLAIN = ("Session", "InteractiveSession")
MONITORED = ("train.MonitoredTrainingSession", "train.MonitoredSession", "train.SingularMonitoredSession")
SUPERVISED = ("managed_session", "prepare_or_wait_for_session")
OF_TESTS = ("test_session", "cached_session", "session")


@dataclass(frozen=True, eq=False)
class Run:
    """A call of `Session.run`, `Tensor.eval` or `Operation.run`."""

    call: ast.Call
    # None for the default Session.
    session: ast.expr | None
    fetches: ast.expr
    feed: ast.expr | None
    has_options: bool = False


class Sessions:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.creations = [call for call in index.nodes(ast.Call) if self._creates(call)]
        self._created = set(self.creations)
        # Each holder's names, attributes or parameter, and what is put into it.
        self.mentions: dict[Holder, list[ast.AST]] = defaultdict(list)
        self.sources: dict[Holder, list[ast.expr]] = defaultdict(list)
        self.holders: set[Holder] = set()
        self._results: dict[ast.AST, list[ast.expr]] = defaultdict(list)
        for statement in index.nodes(ast.Return):
            self._results[index.function_of(statement)] += [statement.value] if statement.value else []
        self._find_holders()
        self.runs = {run.call: run for call in index.nodes(ast.Call) if (run := self._run(call))}

    def holder(self, node: ast.AST) -> Holder | None:
        if isinstance(node, ast.Attribute):
            return node.attr, None
        if isinstance(node, ast.arg):
            return node.arg, self.index.source(node).stores(node.arg, self.function_body(node))[0]
        if isinstance(node, ast.Name):
            stores = self.index.source(node).stores(node.id, node)
            # One that is imported is an attribute of its module.
            return node.id, stores[0] if stores and not isinstance(stores[0], ast.alias) else None
        return None

    def function_body(self, parameter: ast.arg) -> ast.AST:
        body: ast.AST | list[ast.AST] = vars(self.index.parent(self.index.parent(parameter)))["body"]
        return body[0] if isinstance(body, list) else body

    def is_session(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(callee):
                is_default = self.index.tf_callee(node) == "get_default_session"
                return (
                    node in self._created or is_default or bool(self.index.targets(callee)) and self._returns_one(node)
                )
            case ast.BoolOp(_, options):
                return any(map(self.is_session, options))
            case ast.IfExp(_, one, other):
                return self.is_session(one) or self.is_session(other)
            case ast.Subscript(whole, key):
                words = f"{label(whole)} {literal(key, '')}"
                return bool(_MAY_HOLD_SESSIONS.search(words)) and self._is_run_on(node)
        return self.holder(node) in self.holders and not self.index.library(node)

    def _returns_one(self, call: ast.Call) -> bool:
        functions = self.index.functions(call.func)
        if SESSION_WORD.search(label(call)):
            values = [value for function in functions for value in self._results[function]]
            return any(value in self._created or SESSION_WORD.search(label(value)) for value in values)
        results = [self._results[function] for function in functions]
        is_one = (any(v in self._created or self.holder(v) in self.holders for v in values) for values in results)
        return bool(results) and all(is_one)

    def _creates(self, call: ast.Call) -> bool:
        if self.index.tf_callee(call) in (*PLAIN, *MONITORED):
            return True
        if not isinstance(call.func, ast.Attribute) or self.index.targets(call.func):
            return False
        in_test = call.func.attr in OF_TESTS and self.index.owner_of(call.func.value) is not None
        return call.func.attr in SUPERVISED or in_test

    def _is_run_on(self, node: ast.AST) -> bool:
        method = self.index.parent(node)
        return isinstance(method, ast.Attribute) and method.attr == "run"

    def _is_run_unseen(self, node: ast.AST) -> bool:
        """Whether it is run with fetches, perhaps, and nothing shows what it is."""
        call = self.index.parent(self.index.parent(node)) if self._is_run_on(node) else None
        if not isinstance(call, ast.Call) or not 0 < len(call.args) < 3 or self.index.origin(node):
            return False
        is_module = node in self.index.source(node).references
        return not is_module and not self.index.targets(node) and not isinstance(call.args[0], ast.Dict)

    def doubtful(self) -> list[ast.expr]:
        """The receivers of other calls of `run`, if a Session goes anywhere that was not followed."""
        receivers = (member.value for member in self.index.attributes.get("run", ()))
        found = [
            r for r in receivers if self._is_run_unseen(r) and self.index.parent(self.index.parent(r)) not in self.runs
        ]
        values = [*self.creations, *(node for holder in self.holders for node in self.mentions[holder])]
        return found if any(map(self._escapes, values)) else []

    def _escapes(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
            return False
        parent = self.index.parent(node)
        call = self.index.parent(parent) if isinstance(parent, ast.keyword) else parent
        if isinstance(call, ast.Call):
            is_known = self.index.tf_callee(call) or label(call) in ("save", "restore", "eval", "run")
            return not is_known and not any(node in pairs for pairs in self.index.callees(call).values())
        is_item = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Subscript)
        return is_item or isinstance(parent, ast.Return | ast.Yield | ast.Tuple | ast.List | ast.Dict | ast.ListComp)

    def _find_holders(self) -> None:
        index = self.index
        for node in (*index.nodes(ast.Name), *index.nodes(ast.Attribute), *index.nodes(ast.arg)):
            if holder := self.holder(node):
                self.mentions[holder].append(node)
        self.holders |= {holder for holder, nodes in self.mentions.items() if self._shows_itself(holder, nodes)}
        flows = list(self._flows())
        # What is run, and has the name that Sessions have elsewhere, is one too.
        unsure = [holder for holder, nodes in self.mentions.items() if any(map(self._is_run_unseen, nodes))]
        count = -1
        while count != len(self.holders):
            count = len(self.holders)
            for value, target, is_certain in flows:
                source = self.holder(value)
                if target in self.holders and source and SESSION_WORD.search(source[0]):
                    self.holders.add(source)
                elif (is_certain or SESSION_WORD.search(target[0])) and self.is_session(value):
                    self.holders.add(target)
            names = {name for name, _ in self.holders}
            self.holders |= {holder for holder in unsure if holder[0] in names}
        for value, target, _ in flows:
            if target in self.holders:
                self.sources[target].append(value)

    def _shows_itself(self, holder: Holder, nodes: list[ast.AST]) -> bool:
        is_named = bool(SESSION_WORD.search(holder[0]))
        calls = [self.index.parent(self.index.parent(node)) for node in nodes if self._is_run_on(node)]
        if not (calls or is_named) or any(self.index.origin(node) in (Origin.FOREIGN, Origin.OWN) for node in nodes):
            return False
        if is_named:
            return bool(calls) or holder[0] == "sess"
        runs = [call for call in calls if isinstance(call, ast.Call) and call.args and not self.index.callees(call)]
        is_looped = any(_MAY_HOLD_SESSIONS.search(ast.unparse(self._looped_over(node))) for node in nodes)
        return any(is_looped or any(keyword.arg == "feed_dict" for keyword in call.keywords) for call in runs)

    def _looped_over(self, node: ast.AST) -> ast.AST:
        while isinstance(parent := self.index.parent(node), ast.Tuple):
            node = parent
        is_target = isinstance(parent, ast.For | ast.comprehension) and parent.target is node
        return vars(parent)["iter"] if is_target else ast.Pass()

    def _flows(self) -> Iterator[tuple[ast.expr, Holder, bool]]:
        """Each value with a holder that it may go into, and whether it surely does."""
        index = self.index
        pairs: list[tuple[ast.expr, ast.AST | None]] = []
        pairs += [(node.value, target) for node in index.nodes(ast.Assign) for target in node.targets]
        pairs += [(node.context_expr, node.optional_vars) for node in index.nodes(ast.withitem)]
        for value, target in pairs:
            match value, target:
                case ast.Tuple(values), ast.Tuple(targets):
                    pairs += zip(values, targets, strict=False)
                case ast.Call(callee), ast.Tuple() if index.targets(callee):
                    results = (result for function in index.functions(callee) for result in self._results[function])
                    pairs += [(result, target) for result in results if isinstance(result, ast.Tuple)]
                case ast.Call(ast.Attribute(session, "as_default" | "__enter__")), ast.Name():
                    pairs.append((session, target))
                case _ if target and (holder := self.holder(target)):
                    yield value, holder, True
        for call in index.nodes(ast.Call):
            if any(isinstance(a, ast.Name | ast.Attribute | ast.Call | ast.keyword) for a in call.args + call.keywords):
                is_direct = isinstance(call.func, ast.Name) or call.func in index.source(call).references
                for parameters in index.callees(call).values():
                    for value, parameter in parameters.items():
                        if holder := self.holder(parameter):
                            yield value, holder, is_direct or any(map(self._is_run_on, self.mentions[holder]))

    def _run(self, call: ast.Call) -> Run | None:
        if not isinstance(call.func, ast.Attribute) or call.func.attr not in ("run", "eval"):
            return None
        receiver, index = call.func.value, self.index
        if index.library(call.func):
            return None
        if call.func.attr == "run" and self.is_session(receiver):
            given = self._arguments(call, "fetches", "feed_dict", "options", "run_metadata")
            if not (fetches := given.get("fetches")):
                raise index.blocked(call, "this `run` names nothing to fetch")
            has_options = any(literal(given.get(name) or ast.Constant(None)) for name in ("options", "run_metadata"))
            return Run(call, receiver, fetches, _unless_none(given.get("feed_dict")), has_options)
        if not self._is_graph_value(call, receiver, call.func.attr):
            return None
        # A variable's `eval` takes nothing but the Session.
        is_first = bool(call.args) and self.is_session(call.args[0])
        given = self._arguments(call, *(["session"] if is_first else ["feed_dict", "session"]))
        return Run(call, _unless_none(given.get("session")), receiver, _unless_none(given.get("feed_dict")))

    def _arguments(self, call: ast.Call, *parameters: str) -> Arguments:
        if not (given := Arguments(call, parameters)).complete:
            raise self.index.blocked(call, "the arguments of this run are unpacked from `*` or `**`")
        return given

    def _is_graph_value(self, call: ast.Call, receiver: ast.expr, method: str) -> bool:
        """Other things have a `run` or an `eval` too. One that is wrongly left finds the default weights."""
        origin = self.index.origin(receiver)
        if origin in (Origin.OWN, Origin.FOREIGN) or self.index.callees(call):
            return False
        first = call.args[0] if call.args else None
        could_be_feed = (
            not first or not isinstance(first, ast.List | ast.Tuple | ast.JoinedStr) and not literal(first, 0)
        )
        fits = could_be_feed and len(call.args) < 3 and all(k.arg in ("feed_dict", "session") for k in call.keywords)
        if method == "eval":
            is_switch = isinstance(self.index.parent(call), ast.Expr) and self.index.source(call).uses("torch")
            return fits and (origin is Origin.GRAPH or not is_switch)
        shows_feed = isinstance(first, ast.Dict) or bool(call.keywords)
        if fits and (origin is Origin.GRAPH or shows_feed or _SOUNDS_LIKE_AN_OPERATION.search(label(receiver))):
            return True
        if first and not self.index.targets(call.func) and self._may_be_session(call, receiver):
            raise self.index.blocked(call, f"it is not certain whether `{ast.unparse(receiver)}` is a Session")
        return False

    def _may_be_session(self, call: ast.Call, receiver: ast.expr) -> bool:
        fetched = (self.index.origin(part) for part in getattr(call.args[0], "elts", call.args[:1]))
        has_feed = any(isinstance(a, ast.Dict) for a in call.args[1:]) or any(
            k.arg == "feed_dict" for k in call.keywords
        )
        return has_feed or Origin.GRAPH in fetched or bool(_MAY_HOLD_SESSIONS.search(ast.unparse(receiver)))


def _unless_none(node: ast.expr | None) -> ast.expr | None:
    return None if node is None or literal(node) is None else node
