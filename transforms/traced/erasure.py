"""Decides which Sessions need not be passed around at all, because no other one is ever alive beside them.

The others become weights that are passed, stored and swapped just as they were.
"""

import ast
from functools import cached_property

from tfmigrate.analysis.python.scopes import COMPREHENSIONS, start_of
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.core.walking import walk
from tfmigrate.transforms.traced.sessions import SESSION_WORD, Holder, Sessions

_LOOPS = (ast.For, ast.While, *COMPREHENSIONS)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.Module)


def reads_its_locals(function: ast.AST) -> bool:
    """Then its parameters must keep their names."""
    return any(isinstance(node, ast.Name) and node.id in ("locals", "vars", "eval") for node in walk(function))


class Erasure:
    def __init__(self, sessions: Sessions) -> None:
        self.sessions, self.index = sessions, sessions.index
        self._names = {creation: self._name_of(creation) for creation in sessions.creations}
        self._regions = {creation: self._region(creation) for creation in sessions.creations}
        self._alone = {creation for creation in sessions.creations if self._is_alone(creation)}
        # The names that such Sessions are made under. They stay, but steps do not need them.
        self.homes = {name for name in self._names.values() if name and self._holds_only_lone_ones(name)}
        # The parameters and attributes that go.
        self.erased = {holder for holder in sessions.holders - self.homes if self._could_go(holder)}
        while staying := {holder for holder in self.erased if not self._is_supplied(holder)}:
            self.erased -= staying

    def is_implicit(self, node: ast.AST) -> bool:
        """Whether the expression is the Session that steps find unasked."""
        is_plain = isinstance(node, ast.Name) or isinstance(node, ast.Attribute) and _is_chain(node.value)
        holder = self.sessions.holder(node)
        return is_plain and (holder in self.homes or holder in self.erased)

    def receivers(self, call: ast.Call, argument: ast.expr) -> list[Holder | None]:
        """The parameters that take this Session, in the program's functions that the call may mean."""
        parameters = [pairs.get(argument) for pairs in self.index.callees(call).values()]
        holders = [self.sessions.holder(parameter) if parameter else None for parameter in parameters]
        return [holder for holder in holders if holder is None or holder in self.sessions.holders]

    def _name_of(self, creation: ast.Call) -> Holder | None:
        match self.index.parent(creation):
            case ast.withitem(optional_vars=ast.Name() as name) | ast.Assign([ast.Name() as name]):
                return self.sessions.holder(name)
        return None

    def _holds_only_lone_ones(self, name: Holder) -> bool:
        stores = [node for node in self.sessions.mentions[name] if not isinstance(getattr(node, "ctx", 0), ast.Load)]
        sources = self.sessions.sources[name]
        return len(stores) == len(sources) and all(source in self._alone for source in sources)

    def _region(self, creation: ast.Call) -> set[ast.AST] | None:
        """The creations that may happen while this Session is in use. None if that could be any."""
        index, source = self.index, self.index.source(creation)
        statement, scope, name = source.statement_of(creation), index.function_of(creation), self._names[creation]
        if (
            any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Await) for node in walk(scope))
            and scope is not source.tree
        ):
            return None
        if isinstance(statement, ast.With) and isinstance(index.parent(creation), ast.withitem):
            code: list[ast.AST] = [statement]
        elif name and self._ends_with_its_scope(creation, name) or isinstance(index.parent(creation), ast.Expr):
            loops = [node for node in source.ancestors(creation) if isinstance(node, _LOOPS)]
            start = start_of(loops[-1] if loops else statement)
            calls = (call for call in source.nodes(ast.Call) if index.function_of(call) is scope)
            code = [call for call in calls if start_of(call) >= start]
        else:
            return None
        inside, called = {node for part in code for node in walk(part)}, index.reached(*code)
        others = (other for other in self.sessions.creations if other is not creation)
        found = {other for other in others if other in inside or index.function_of(other) in called}
        return None if scope in called else {*found}

    def _ends_with_its_scope(self, creation: ast.Call, name: Holder) -> bool:
        """Or its scope runs only once. Either way, a later Session from the same line is the only one in use."""
        index, scope = self.index, self.index.function_of(creation)
        carriers = [name]
        for carrier in carriers:
            fed = (h for h, sources in self.sessions.sources.items() if carrier in map(self.sessions.holder, sources))
            carriers += [holder for holder in fed if holder not in carriers]
        uses = [(carrier, node) for carrier in carriers for node in self.sessions.mentions[carrier]]
        if self._runs_once(creation) and sum(other == name for other in self._names.values()) == 1:
            return True
        is_local = name[1] is not None and index.function_of(name[1]) is scope
        is_shared = isinstance(scope, ast.Module) and self.is_imported(index.path(scope))
        is_called = not isinstance(scope, ast.FunctionDef) or not self.index.is_handed_on(scope)
        return is_local and is_called and not is_shared and not any(self._lasts(*use) for use in uses)

    def _lasts(self, carrier: Holder, node: ast.AST) -> bool:
        source, parent = self.index.source(node), self.index.parent(node)
        if carrier[1] is None:
            return True
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            return False
        home = self.sessions.function_body(carrier[1]) if isinstance(carrier[1], ast.arg) else carrier[1]
        scopes = [next(a for a in source.ancestors(n) if isinstance(a, _SCOPES)) for n in (node, home)]
        if scopes[0] is not scopes[1] and scopes[1] is not source.tree:
            return True
        call = self.index.parent(parent) if isinstance(parent, ast.keyword) else parent
        if isinstance(call, ast.Call) and isinstance(node, ast.expr):
            is_known = self.index.tf_callee(call) or getattr(call.func, "attr", "") in ("save", "restore", "eval")
            return not is_known and not any(self.receivers(call, node))
        return not isinstance(parent, ast.Attribute | ast.withitem | ast.Assign)

    def _runs_once(self, node: ast.AST) -> bool:
        """In a script, outside any loop, and at most in a function that one such place calls."""
        source, scope = self.index.source(node), self.index.function_of(node)
        if any(isinstance(outer, (*_LOOPS, ast.Lambda)) for outer in source.ancestors(node)):
            return False
        if not isinstance(scope, ast.FunctionDef):
            is_guarded = any(isinstance(outer, ast.If) and is_main_guard(outer) for outer in source.ancestors(node))
            return is_guarded or not self.is_imported(self.index.path(node))
        uses = self.index.uses[scope]
        if self.index.class_of(scope) or len(uses) > 1 or scope in self.index.reached(scope):
            return False
        is_main = scope.name == "main" and not self.is_imported(self.index.path(node))
        return self._runs_once(uses[0]) and is_main if uses else is_main

    def is_imported(self, path: str) -> bool:
        return any(path in self.index.modules.imports[other] for other in self.index.files)

    def _is_alone(self, creation: ast.Call) -> bool:
        index, region = self.index, self._regions[creation]
        near = index.near(index.path(creation))
        for other in self.sessions.creations:
            if other is creation or index.path(other) not in near:
                continue
            theirs = self._regions[other]
            if region is None or theirs is None:
                return False
            is_default = "InteractiveSession" in (kinds := {index.tf_callee(creation), index.tf_callee(other)})
            is_rebound = self._names[other] and self._names[other] == self._names[creation]
            encloses = any(
                isinstance(index.parent(outer), ast.withitem) and inner in inside
                for outer, inner, inside in ((creation, other, region), (other, creation, theirs))
            )
            overlaps = other in region or creation in theirs
            if encloses or is_default and len(kinds) > 1 or overlaps and not is_rebound:
                return False
        return region is not None

    @cached_property
    def _files_with_unseen_callees(self) -> set[str]:
        """A Session goes there to something that may be any function."""
        found = set()
        for call in self.index.nodes(ast.Call):
            for argument in filter(self.sessions.is_session, [*call.args, *(k.value for k in call.keywords)]):
                takers = self.receivers(call, argument)
                is_unseen = not isinstance(call.func, ast.Attribute) and not self.index.library(call.func)
                if None in takers or not takers and is_unseen and not self.index.callees(call):
                    found |= self.index.near(self.index.path(call))
        return found

    @cached_property
    def _constants(self) -> set[object]:
        return {constant.value for constant in self.index.nodes(ast.Constant)}

    def _could_go(self, holder: Holder) -> bool:
        index, (name, binder) = self.index, holder
        stores = [node for node in self.sessions.mentions[holder] if not isinstance(getattr(node, "ctx", 0), ast.Load)]
        if not SESSION_WORD.search(name) or name in self._constants:
            return False
        if binder is None:
            parents = [index.parent(store) for store in stores]
            is_plain = all(isinstance(parent, ast.Assign) and len(parent.targets) == 1 for parent in parents)
            others = (node for node in self.sessions.mentions[holder] if not isinstance(node, ast.Attribute))
            is_global = any(home[0] == name and home[1] and self._is_lent(home[1]) for home in self.sessions.holders)
            return bool(stores) and is_plain and not any(others) and not is_global and name not in index.definitions
        function = index.parent(index.parent(binder))
        if len(stores) > 1 or not isinstance(binder, ast.arg) or not isinstance(function, ast.FunctionDef):
            return False
        if reads_its_locals(function) or self.index.is_handed_on(function):
            return False
        if index.path(function) in self._files_with_unseen_callees:
            return False
        kind, near = index.class_of(function), index.near(index.path(function))
        bases = [base for each in index.bases(kind) for base in each.bases] if kind else []
        if function.name != "__init__" and any(map(index.tf_name, bases)) and not function.name.startswith("_"):
            return False  # TensorFlow calls the methods of a hook
        if self.sessions.sources[holder]:
            return binder in (*function.args.args, *function.args.kwonlyargs)
        made = [creation for creation in self.sessions.creations if index.path(creation) in near]
        return bool(made) and self._alone.issuperset(made) and not index.uses[function] and not function.args.defaults

    def _is_lent(self, binder: ast.AST) -> bool:
        is_global = not isinstance(binder, ast.arg) and self.index.function_of(binder) is self.index.source(binder).tree
        return is_global and self.is_imported(self.index.path(binder))

    def _is_supplied(self, holder: Holder) -> bool:
        """Whether all that ever goes into it is the implicit Session, and can be left out where it is given."""
        binder = holder[1]
        if not isinstance(binder, ast.arg):
            return all(map(self.is_implicit, self.sessions.sources[holder]))
        function = self.index.parent(self.index.parent(binder))
        assert isinstance(function, ast.FunctionDef)
        for use in self.index.uses[function]:
            call = self.index.parent(use)
            if isinstance(call, ast.Call) and call.func is use and function in (callees := self.index.callees(call)):
                given = next((value for value, taker in callees[function].items() if taker is binder), None)
                if not given or not self.is_implicit(given) or not self.erased.issuperset(self.receivers(call, given)):
                    return False
        return True


def _is_chain(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or isinstance(node, ast.Attribute | ast.Subscript) and _is_chain(node.value)
