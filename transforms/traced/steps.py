"""Turns each run into the call of a step, and makes the step once, under a name that its author might have chosen."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import libcst as cst

from tfmigrate.analysis.python.scopes import start_of
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import BLANK, Line, Statement, lines
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.fresh_names import first_free, label, words
from tfmigrate.transforms.traced.erasure import Erasure
from tfmigrate.transforms.traced.placement import Place, dominators, paths_in, place_of
from tfmigrate.transforms.traced.sessions import Run

_UPDATE = re.compile(r"train|optim|^opt($|_)|solver|minimi|update|apply", re.IGNORECASE)
_SUFFIX = re.compile(r"(_(ops?|step|tensor|tf|fetches))+$")
_MAKES_A_VARIABLE = ("Variable", "get_variable", "train.get_or_create_global_step", "train.create_global_step")
_INITIALIZERS = ("global_variables_initializer", "initialize_all_variables", "initializers.global_variables")
_WIDTH = 116


@dataclass(eq=False)
class Step:
    run: Run
    # None if the feed is a dictionary that is built elsewhere.
    inputs: list[ast.expr] | None
    owner: ast.expr | None
    place: Place | None = None
    name: str = ""
    runs: list[Run] = field(default_factory=list)

    @property
    def parts(self) -> list[ast.expr]:
        return [*(self.inputs or ()), self.run.fetches, *([self.owner] if self.owner else [])]

    @property
    def key(self) -> tuple[bool, tuple[str, ...]]:
        return self.inputs is None, tuple(map(ast.dump, self.parts))


class Steps:
    def __init__(self, erasure: Erasure, editors: dict[str, Editor], trace: str, reserved: set[str]) -> None:
        self.erasure, self.index, self.editors, self.trace = erasure, erasure.index, editors, trace
        self.named: list[Step] = []
        # The runs whose step is cut where they stand, since what they fetch or feed is computed there.
        self.computed: list[Run] = []
        self._taken: dict[object, set[str]] = defaultdict(set)
        self._words = words(source.tree for source in self.index.files.values()) | reserved
        self._alike: dict[object, list[Step]] = defaultdict(list)

    def rewrite(self) -> None:
        runs = self.erasure.sessions.runs.values()
        for run in sorted(runs, key=lambda run: (self.index.path(run.call), start_of(run.call))):
            self._rewrite(run)
        groups = defaultdict(list)
        for step in self.named:
            groups[step.place and (step.place.statement, step.place.is_after)].append(step)
        for group in groups.values():
            self._define(group)

    def _rewrite(self, run: Run) -> None:
        run = self._with_its_feed(run)
        index, feed = self.index, run.feed
        is_listed = feed is None or isinstance(feed, ast.Dict) and all(feed.keys)
        inputs = [key for key in getattr(feed, "keys", ()) if key] if is_listed else None
        is_implicit = run.session is None or self.erasure.is_implicit(run.session)
        is_implicit |= run.session is not None and index.tf_callee(run.session) == "get_default_session"
        step = Step(run, inputs, None if is_implicit else run.session)
        step.place = place_of(index, run.call, step.parts)
        if inputs == [] and self._is_read_once(step):
            step.place = None
        elif step.place:
            step = self._shared(step)
        if not step.place and any(paths_in(part) is None for part in [*(inputs or ()), run.fetches]):
            self.computed += [] if index.tf_callee(run.fetches).endswith("initializer") else [run]
        editor = self.editors[index.path(run.call)]
        editor.edit(run.call, lambda old: editor.fitted(run.call, old, self._call(editor, step, run)))

    def _with_its_feed(self, run: Run) -> Run:
        """A dictionary that is written out just above each run that takes it lists that run's inputs."""
        if not isinstance(name := run.feed, ast.Name):
            return run
        source = self.index.source(name)
        stores = source.stores(name.id, name)
        loads = [node for node in source.nodes(ast.Name) if node.id == name.id and node not in stores]
        loads = [node for node in loads if source.stores(name.id, node) == stores]
        made = {load: self._made_just_above(load) for load in loads}
        is_lent = self.index.function_of(name) is source.tree and self.erasure.is_imported(self.index.path(name))
        if is_lent or not all(made.values()) or not (statement := made[name]):
            return run
        self.editors[self.index.path(name)].remove(statement)
        return replace(run, feed=statement.value)

    def _made_just_above(self, feed: ast.Name) -> ast.Assign | None:
        statement = self.index.source(feed).statement_of(feed)
        call = getattr(statement, "value", None)
        run = self.erasure.sessions.runs.get(call) if isinstance(call, ast.Call) else None
        if not run or run.feed is not feed or isinstance(statement, ast.AugAssign) or paths_in(run.fetches) is None:
            return None
        match above := next(dominators(self.index, statement), None):
            case ast.Assign([ast.Name(feed.id)], ast.Dict(keys)) if keys and all(keys):
                return above if self.index.source(feed).parents.get(above) is self.index.parent(statement) else None
        return None

    def _is_read_once(self, step: Step) -> bool:
        """A variable's value, or something that happens once, is not worth a name."""
        fetches, place = step.run.fetches, step.place
        parts = getattr(fetches, "elts", [fetches])
        parts = [part for part in parts if label(part) != "global_step"]
        makers = [self.index.tf_callee(value) for part in parts for value in self.index.values(part) or [part]]
        is_used = not isinstance(self.index.parent(step.run.call), ast.Expr)
        is_eval = getattr(step.run.call.func, "attr", "") == "eval"
        if not place or not parts or is_used and (is_eval or all(maker in _MAKES_A_VARIABLE for maker in makers)):
            return True
        is_repeated = place.owner or place.in_loop or len(parts) > 1 and self._is_all_it_runs(step.run)
        return not is_repeated or all("initializ" in maker for maker in makers)

    def _is_all_it_runs(self, run: Run) -> bool:
        """Whether it is the only run of a function, which then says what the step is for."""
        function = self.index.function_of(run.call)
        others = (call for call in self.erasure.sessions.runs if self.index.function_of(call) is function)
        return isinstance(function, ast.FunctionDef) and function.name != "main" and sum(1 for _ in others) == 1

    def _shared(self, step: Step) -> Step:
        place = step.place
        assert place
        scope = place.owner or self.index.function_of(place.statement)
        for other in self._alike[scope, step.key]:
            if place.owner or other.place and self._still_holds(other.place.statement, place.statement, step):
                other.runs.append(step.run)
                return other
        family = self.index.family(place.owner) if place.owner else set()
        # A function must not hide the step of a scope round it.
        source = self.index.source(place.statement)
        around = [outer for outer in source.ancestors(place.statement) if isinstance(outer, ast.FunctionDef)]
        spaces: list[object] = [*family] or [*around[-1:]] or [source.tree]
        seen = spaces if family else [*spaces, source.tree if around else source]
        taken = self._visible_words(step, family).union(*(self._taken[space] for space in seen))
        step.name, step.runs = first_free(self._names(step), taken), [step.run]
        for space in [*spaces, *([] if family else [source])]:
            self._taken[space].add(step.name)
        self._alike[scope, step.key].append(step)
        self.named.append(step)
        return step

    def _visible_words(self, step: Step, family: set[ast.ClassDef]) -> set[str]:
        source, path = self.index.source(step.run.call), self.index.path(step.run.call)
        is_starred = any(alias.name == "*" for alias in source.nodes(ast.alias))
        if family or is_starred:
            return self._words
        if ("words", path) not in self._taken:
            self._taken["words", path] = source.used_names | words([source.tree]) - set(self.index.attributes)
        return self._taken["words", path] | set(self.index.definitions)

    def _still_holds(self, made: ast.stmt, wanted: ast.stmt, step: Step) -> bool:
        """Whether a step that is made before one statement also serves before another."""
        source = self.index.source(made)
        if made is wanted:
            return True
        nodes = [node for part in step.parts for node in walk(part)]
        if any(isinstance(node, ast.Attribute | ast.Subscript) for node in nodes):
            return False
        stores = [store for node in nodes if isinstance(node, ast.Name) for store in source.stores(node.id, node)]
        loops = [outer for outer in source.ancestors(wanted) if isinstance(outer, ast.For | ast.While)]
        end = max((each.end_lineno or 0 for each in loops), default=wanted.lineno)
        is_rebound = any(made.lineno <= start_of(store)[0] <= end for store in stores)
        declared = (
            name for node in (*source.nodes(ast.Global), *source.nodes(ast.Nonlocal)) for name in vars(node)["names"]
        )
        is_rebound |= not {label(node) for node in nodes}.isdisjoint(declared)
        return not is_rebound and (made in source.ancestors(wanted) or made in dominators(self.index, wanted))

    def _names(self, step: Step) -> Iterator[str]:
        fetches, place = step.run.fetches, step.place
        parts = getattr(fetches, "elts", None) or getattr(fetches, "values", [fetches])
        labels = [label(part) or re.sub(r":\d+$", "", str(getattr(part, "value", ""))) for part in parts]
        labels = [
            re.sub(r"\W+", "_", _SUFFIX.sub("", word) or word).strip("_0123456789") or "output" for word in labels
        ]
        updates = [word for word in labels if _UPDATE.search(word) and not re.search("loss|acc|summ", word)]
        results = [word for word in labels if not re.search("summ|merged", word)] or labels
        bases = [*updates[:1], *results[:1]] or ["output"]
        function = self.index.function_of(step.run.call)
        is_its_job = place and not place.in_loop and bases[0] != "init"
        if isinstance(function, ast.FunctionDef) and is_its_job and self._is_all_it_runs(step.run):
            bases.insert(0, _SUFFIX.sub("", function.name.strip("_")) or "run")
        bases = [base for base in bases if base not in ("call", "run")] or bases
        first = "train" if bases[0].lower() in ("optimizer", "optimize", "opt", "optim", "training") else bases[0]
        yield from ("run_step" if first == "step" else f"{first}_step", f"{first}_fn")
        yield from (f"{first}_{word}_step" for word in [*bases[1:], *reversed(labels)] if word not in (first, bases[0]))

    def _owner(self, editor: Editor, step: Step) -> str:
        if not step.owner:
            return self.trace
        is_given = getattr(step.run.call.func, "value", None) is not step.owner
        if is_given and self._may_be_none(step.owner):  # which meant the default Session
            return f"({_primary(editor, step.owner)} or {self.trace}.default_weights())"
        return _primary(editor, step.owner)

    def _may_be_none(self, session: ast.expr) -> bool:
        if not isinstance(session, ast.Name):
            return isinstance(session, ast.Call) and label(session) in ("get", "pop", "getattr")
        for store in self.index.source(session).stores(session.id, session):
            if isinstance(spec := self.index.parent(store), ast.arguments):
                defaults = zip(reversed(spec.args), reversed(spec.defaults), strict=False)
                return any(one is store and ast.unparse(default) == "None" for one, default in defaults)
        return False

    def _made(self, editor: Editor, step: Step, column: int) -> str:
        maker = f"{self._owner(editor, step)}.function"
        keys = [editor.code(key) for key in step.inputs or ()]
        inputs = "dict" if step.inputs is None else _listed("[", keys, "]", column + 4)
        return _listed(f"{maker}(", [inputs, _code(editor, step.run.fetches, column + 4)], ")", column)

    def _call(self, editor: Editor, step: Step, run: Run) -> str:
        statement = self.index.source(run.call).statement_of(run.call)
        is_shown = self.index.path(statement).endswith(".ipynb") and statement in editor.tree.body
        is_used = not isinstance(self.index.parent(run.call), ast.Expr) or is_shown
        column, shift = statement.col_offset, run.call.col_offset - statement.col_offset
        if step.inputs == [] and not step.place:
            owner = self._owner(editor, step)
            if self.index.tf_callee(run.fetches) in _INITIALIZERS and isinstance(statement, ast.Expr):
                return f"{owner}.initialize()"
            return f"{owner}.evaluate({_code(editor, run.fetches, column + shift)})"
        callee = f"{'self.' * bool(step.place.owner)}{step.name}" if step.place else self._made(editor, step, column)
        given = [run.feed] if step.inputs is None else getattr(run.feed, "values", [])
        values = [_code(editor, value, column + 4) for value in given if value]
        return _listed(f"{callee}{'.numpy' * is_used}(", values, ")", column + shift)

    def _define(self, group: list[Step]) -> None:
        place = group[0].place
        assert place
        editor = self.editors[self.index.path(place.statement)]

        def definitions() -> list[Line]:
            found: list[Line] = []
            for step in group:
                own, column = self.editors[self.index.path(step.run.call)], place.statement.col_offset
                if step.place and step.place.is_property:
                    body = _indented(self._made(own, step, column + 11), 4)
                    found += [*lines(f"@property\ndef {step.name}(self):\n    return {body}"), BLANK]
                else:
                    target = f"{'self.' * bool(place.owner)}{step.name} = "
                    found += lines(target + self._made(own, step, column + len(target)))
            return found

        if place.is_after:
            editor.insert_after(place.statement, definitions)
        else:
            editor.edit_statement(place.statement, partial(_with_above, definitions, place))


def _with_above(definitions: Callable[[], list[Line]], place: Place, old: Statement) -> list[Line]:
    """The space above the statement now stands above the steps. Its comments stay with it."""
    leading = list(old.leading_lines)
    split = max((index + 1 for index, line in enumerate(leading) if not line.comment), default=0)
    gap = leading[:split] if isinstance(old, cst.FunctionDef) and not place.is_property else []
    return [*leading[:split], *definitions(), old.with_changes(leading_lines=[*gap, *leading[split:]])]


def _primary(editor: Editor, node: ast.expr) -> str:
    is_primary = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
    return editor.code(node) if is_primary else f"({editor.code(node)})"


def _code(editor: Editor, node: ast.expr, column: int) -> str:
    """An argument, laid out again if it spanned lines. Comments in it go above the statement."""
    if isinstance(node, ast.List) and node.lineno != node.end_lineno:
        return _listed("[", [_code(editor, part, column + 4) for part in node.elts], "]", column)
    code = editor.code(node)
    if (
        "\n" not in code
        or "#" in code
        or any(isinstance(n, ast.Constant) and n.lineno != n.end_lineno for n in walk(node))
    ):
        return code
    return re.sub(r"(?<=[(\[{])\s*\n\s*|\s*\n\s*(?=[)\]}])|(\s*\\?\n\s*)", lambda found: " " * bool(found[1]), code)


def _listed(opening: str, parts: list[str], closing: str, column: int) -> str:
    """On one line if they fit. Further lines are indented from the statement's margin."""
    joined = ", ".join(parts)
    if len(parts) < 2 or "\n" not in joined and column + len(opening.rpartition("\n")[2] + joined) < _WIDTH:
        return f"{opening}{joined}{closing}"
    if "\n" not in joined and len(joined) < _WIDTH - 24:
        return f"{opening}\n    {joined}\n{closing}"
    return opening + "".join(f"\n    {_indented(part, 4)}," for part in parts) + f"\n{closing}"


def _indented(code: str, column: int) -> str:
    return code if '"""' in code or "'''" in code else code.replace("\n", "\n" + " " * column)
