"""Checkpoints know variables by the names that TensorFlow 1 gave them. A table says which attribute has which."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, Visit
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, keeps_state
from tfmigrate.transforms.editing.blocks import BLANK, Line, block, lines
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.owners import Owners, Part
from tfmigrate.transforms.native.slicing.value_paths import expression_for
from tfmigrate.transforms.native.state.optimizers import Optimizers

METHOD = "checkpoint_names"
_MOST_IN_A_LINE = 2
_LISTS = ("global_variables", "all_variables", "trainable_variables")
Table = dict[str, str]


class CheckpointNames:
    def __init__(self, owners: Owners, optimizers: Optimizers) -> None:
        self.owners, self.optimizers = owners, optimizers
        self.facts, self.files = owners.facts, optimizers.files
        # For each class that gets the method, its table.
        self.tables: dict[ast.AST, Table] = {}

    def rewrite_savers(self) -> None:
        for call in dict.fromkeys(node.expr for node in self.facts.of_kind(Kind.SAVER)):
            nodes = self.facts.made_at[call]
            codes = {(self._table(node.facts.variables, node.visit), self._optimizers(node)) for node in nodes}
            if len(codes) > 1 or not isinstance(call, ast.Call):
                raise NeedsStore
            (table, optimizers), file = codes.pop(), self.files[nodes[0].visit.frame.path]
            if listed := saved_list(self.facts, call):
                file.substitute(listed, table)
            elif nodes[0].facts.listed or argument(call, 0, "var_list"):
                raise NeedsStore
            added = [] if listed else [f"var_list={table}" if call.keywords else table]
            file.change_arguments(call, add=[*added, *filter(None, [optimizers])])

    def rewrite_names(self) -> None:
        """Code that asks a variable for its name looks it up in the table."""
        events = [e for e in self.facts.events(actions.NAME, actions.OP) if e.nodes[0].kind is Kind.VARIABLE]
        parents = {e.expr: self.files[e.visit.frame.path].parents[e.expr] for e in events if e.action is actions.OP}
        for expr in dict.fromkeys(event.expr for event in events if event.expr not in parents.values()):
            own = [event for event in events if event.expr is expr]
            asked = {e.visit: list(dict.fromkeys(o.nodes[0] for o in own if o.visit is e.visit)) for e in own}
            codes = {self._table(variables, visit) for visit, variables in asked.items()}
            assert isinstance(expr, ast.Attribute)
            if len(codes) > 1 or not self.facts.is_only(expr.value, Kind.VARIABLE):
                raise NeedsStore
            file, table = self.files[own[0].visit.frame.path], codes.pop()
            code = f"{file.imports.support('checkpoints.name_in')}({{0}}, {{1}})"
            whole = parents.get(expr, expr)
            assert isinstance(whole, ast.expr)
            file.replace(whole, code if expr in parents else code + ' + ":0"', table, expr.value)

    def _table(self, variables: Sequence[Node], at: Visit) -> str:
        by_root: dict[str, Table] = defaultdict(dict)
        roots: dict[str, Part] = {}
        for variable in variables:
            root, code, part = self.owners.path(variable, at.frame)
            roots[root.step] = root
            by_root[root.step].update(_entries(variable, code, part))
        self._check_certain(variables, at)
        items = []
        for owner, table in by_root.items():
            definition = roots[owner].definition
            if definition and len(table) > _MOST_IN_A_LINE and self.tables.setdefault(definition, table) == table:
                items.append(f"**{owner}.{METHOD}()")
            else:
                items += [f'"{name}": {owner}{code}' for name, code in table.items()]
        return items[0][2:] if len(items) == 1 and items[0][0] == "*" else _display(items)

    def _check_certain(self, variables: Sequence[Node], at: Visit) -> None:
        """Each name has one variable under every setting, and it is always in the same place."""
        by_name: dict[str, list[Node]] = defaultdict(list)
        for variable in variables:
            by_name[variable.facts.name].append(variable)
        for first, *others in by_name.values():
            choices = [_choices(variable.visit) - _choices(at) for variable in (first, *others)]
            paths = [self.owners.path(variable, at.frame) for variable in (first, *others)]
            is_alone = choices == [set()]
            is_either = len(others) == 1 and first.visit.excludes(others[0].visit) and list(map(len, choices)) == [1, 1]
            if not (is_alone or is_either) or len({root.step + code for root, code, _ in paths}) > 1:
                raise NeedsStore
        if not by_name:
            raise NeedsStore

    def _optimizers(self, saver: Node) -> str:
        """The argument that names the optimizer whose state is saved too."""
        listed = saved_list(self.facts, saver.expr)
        updates = [update for update in saver.facts.updates if keeps_state(update.facts.optimizer)]
        if not updates or self.facts.callee(listed or saver.expr) == "trainable_variables":
            return ""
        optimizer, frame = updates[0].facts.optimizer, saver.visit.frame
        assert optimizer
        code, scopes = self.optimizers.names.get(optimizer.expr), (updates[0].facts.scope, updates[0].facts.name_scope)
        if (
            len(updates) > 1
            or not code
            or UNKNOWN in "".join(scopes)
            or _choices(updates[0].visit) - _choices(saver.visit)
        ):
            raise NeedsStore
        if optimizer.visit.frame is not frame:
            receiver = optimizer.visit.frame.receiver
            owner = (
                receiver
                and code.startswith("self.")
                and expression_for(receiver, frame, self.owners.classes.attributes.name_of)
            )
            if not owner:
                raise NeedsStore
            code = owner + code.removeprefix("self")
        variable_scope, name_scope = (scope.rstrip("/") for scope in scopes)
        under = repr((variable_scope, name_scope) if variable_scope else name_scope).replace("'", '"')
        return f"optimizers={{{code}: {under}}}" if name_scope or variable_scope else f"optimizers=[{code}]"

    def method(self, definition: ast.AST) -> list[Line]:
        if definition not in self.tables:
            return []
        table = _display([f'"{name}": self{code}' for name, code in self.tables[definition].items()])
        body = lines(f'"""The weights, by their names in checkpoints."""\nreturn {table}')
        return [BLANK, block(f"def {METHOD}(self):", body)]

    def write_methods(self) -> None:
        """Those of the author's classes."""
        for cls in (
            cls for root in self.owners.classes.roots for cls in self.optimizers.bindings.attributes.classes(root)
        ):
            if cls.node in self.tables:
                self.files[cls.frame.path].insert_after(cls.node.body[-1], partial(list, self.method(cls.node)))


def _entries(variable: Node, code: str, part: Part) -> Table:
    name = variable.facts.name
    if not name.isascii() or not name.isprintable() or {'"', "\\", UNKNOWN} & set(name) or variable.facts.layer:
        raise NeedsStore
    if part.member and part.member.weights:
        if variable.facts.numbered and "fully_connected" not in variable.op:
            raise NeedsStore
        return {f"{name}/{old}": f"{code}.{new}" for old, new in part.member.weights.items()}
    return {name: code}


def saved_list(facts: ProgramIndex, call: ast.AST) -> ast.expr | None:
    """The `tf.global_variables()` or the like that a Saver is given."""
    listed = argument(call, 0, "var_list") if isinstance(call, ast.Call) else None
    if isinstance(listed, ast.Call) and not listed.args and not listed.keywords and facts.callee(listed) in _LISTS:
        return listed
    return None


def _choices(visit: Visit) -> set[object]:
    """The loops and open choices that decide how often it runs. Either would change the numbers in later names."""
    found: set[object] = set()
    for inner in visit.ancestors():
        outer = inner.parent
        if not outer or outer.frame is not inner.frame or is_main_guard(outer.statement):
            continue
        if isinstance(outer.statement, ast.For | ast.While | ast.Try) or outer.is_choice:
            found.add((outer, inner.statement in getattr(outer.statement, "orelse", ())))
    return found


def _display(items: list[str]) -> str:
    if len(items) <= _MOST_IN_A_LINE:
        return f"{{{', '.join(items)}}}"
    return "{\n" + "".join(f"    {item},\n" for item in items) + "}"
