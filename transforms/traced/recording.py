"""Puts building code under a record. Too much under it does no harm, since steps run at once even there."""

import ast
import builtins
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.names.groups import DESCRIPTIONS
from tfmigrate.core.walking import children, first_line, statements_in, walk
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.traced.index import Index
from tfmigrate.transforms.traced.placement import paths_in
from tfmigrate.transforms.traced.sessions import MONITORED, PLAIN

# They neither build nor give anything that could.
_HOST = re.compile(
    r"(app\.)?flags\b|app\.run|logging\b|(io\.)?gfile\b|python_io\.TFRecordWriter|io\.TFRecordWriter|errors\.|test\.main"
    r"|compat\.as_|train\.(latest_checkpoint|get_checkpoint_state|checkpoint_exists|list_variables|load_variable)"
    r"|train\.(Example|Feature|\w+List|SequenceExample|Coordinator)|keras\.(datasets|utils|preprocessing)\.|config\."
    r"|(disable|enable)_|get_logger|Summary\b|ConfigProto|GPUOptions|Run(Options|Metadata)|__version__|VERSION"
    r"|(float|int|uint)\d+$|bool$|string$|test\.is_|reset_default_graph|tf_support\.(mnist|old_|scipy_|lazy_flags|stand_ins)"
    r"|.*\b(HParams|read_data_sets|load_dataset)$"
)
# Their methods work outside a record too.
_SELF_SUFFICIENT = (*PLAIN, *MONITORED, "train.Saver", "train.import_meta_graph", "summary.FileWriter")
_REFLECTION = ("getattr", "eval", "exec", "globals", "locals", "import_module", "__import__", "load_source")
_CELL = "# %%"
_INPUTS = re.compile(r"(sparse[._])?placeholder(_with_default)?$")
_DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Recording:
    """Reads code whose runs are steps already."""

    def __init__(self, index: Index, trace: str, steps: set[str]) -> None:
        self.index, self.trace, self.steps = index, trace, steps
        # They are not looked into.
        self.coroutines = {function.name for function in index.nodes(ast.AsyncFunctionDef)}
        self._builders = self._around(call for call in index.nodes(ast.Call) if self._builds(call))
        named = [name for name in index.nodes(ast.Name) if name.id in steps]
        named_members = (member for name in steps for member in index.attributes.get(name, ()))
        self._runners = self._around([*filter(self._runs, index.nodes(ast.Call)), *named, *named_members])
        ways_in = filter(self._is_a_way_in, index.nodes(ast.FunctionDef))
        self.decorated = set(filter(self.can_be_decorated, filter(self.may_build, ways_in)))
        self.names_in = cache(_names_in)

    def texts(self, old: dict[str, str]) -> dict[str, str]:
        blocks = {path: list(_by_cell(_Script(self, path).blocks(), text)) for path, text in old.items()}
        by_path = defaultdict(list)
        for function in self.decorated:
            by_path[self.index.path(function)].append(function)
        return {path: self._written(path, text, blocks[path], by_path[path]) for path, text in old.items()}

    def _around(self, nodes: Iterable[ast.AST]) -> set[ast.FunctionDef]:
        outer = (each for node in nodes for each in self.index.source(node).ancestors(node))
        return {each for each in outer if isinstance(each, ast.FunctionDef)}

    def _builds(self, node: ast.Call) -> bool:
        if label(node) in self.coroutines or self.is_opaque(node):
            return True
        name = self.index.tf_callee(node)
        return bool(name) and not _HOST.match(name) and not _describes(name)

    def is_opaque(self, node: ast.AST) -> bool:
        """A call of something that is picked from a table, or by its name. It may be any builder."""
        if not isinstance(node, ast.Call) or self.index.path(node) not in self.index.modules.with_tensorflow:
            return False
        callee = node.func.value if isinstance(node.func, ast.Attribute) else node.func
        for value in (callee, *self.index.source(node).values_of(callee)):
            is_picked = isinstance(value, ast.Subscript) or isinstance(value, ast.Call) and label(value) == "get"
            if is_picked and callee is node.func or isinstance(value, ast.Call) and label(value) in _REFLECTION:
                return True
        return False

    def _runs(self, node: ast.Call) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, "evaluate" | "initialize" | "function")):
                return not self.index.targets(node.func) or self.is_trace(node.func)
        return False

    def is_trace(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == self.trace

    def may_build(self, function: ast.FunctionDef) -> bool:
        return not self._builders.isdisjoint({function, *self.index.reached(function)})

    def can_be_decorated(self, function: ast.FunctionDef) -> bool:
        yields = (node for node in walk(function) if isinstance(node, ast.Yield | ast.YieldFrom))
        return not any(self.index.function_of(node) is function for node in yields)

    def _is_a_way_in(self, function: ast.FunctionDef) -> bool:
        """Whether a caller that has no record open may expect it to build: another project, a thread or a test."""
        index = self.index
        uses = [index.parent(use) for use in index.uses[function]]
        kind = index.class_of(function)
        bases = " ".join(ast.unparse(base) for each in index.bases(kind) for base in each.bases) if kind else ""
        starts_thread = any(getattr(use, "arg", "") == "target" or _hands_to_pool(use) for use in uses)
        if starts_thread or function.name == "run" and re.search("Thread|Process", bases):
            return True
        if index.function_of(function) is not index.source(function).tree or "test.TestCase" in bases:
            return False
        names = [index.tf_callee(node) for node in walk(function)]
        if any(name in (*PLAIN, *MONITORED) or _INPUTS.match(name) for name in names):
            return True
        is_test = function.name.startswith(("test", "setUp", "setup")) and not uses
        runs_later = not uses and not self._runners.isdisjoint(index.reached(function))
        builds_to_run = function in self._runners and (function in self._builders or not uses)
        return is_test or runs_later or builds_to_run

    def _written(self, path: str, text: str, blocks: list[list[ast.stmt]], functions: list[ast.FunctionDef]) -> str:
        if not blocks and not functions:
            return text
        source, lines = self.index.files[path], text.split("\n")
        strings = (node for node in (*source.nodes(ast.Constant), *source.nodes(ast.JoinedStr)))
        inside = {n for node in strings for n in _continued(node, lines)}
        unit = _indent_unit(source.tree, lines)
        above: dict[int, list[str]] = defaultdict(list)
        for function in functions:
            above[function.lineno].append(f"{_margin(lines[function.lineno - 1])}@{self.trace}.recorded")
        for block in blocks:
            start, margin = first_line(block[0]), _margin(lines[block[0].lineno - 1])
            while start > 2 and lines[start - 2].lstrip().startswith("#") and start - 1 not in inside:
                if lines[start - 2].startswith(_CELL):
                    break
                start -= 1
            for number in range(start, (block[-1].end_lineno or 0) + 1):
                above[number][:] = [unit + line for line in above[number]]
                if lines[number - 1].strip() and number not in inside:
                    lines[number - 1] = unit + lines[number - 1]
            above[start].insert(0, f"{margin}with {self.trace}.recording():")
        return "\n".join(line for number, old in enumerate(lines, 1) for line in (*above[number], old))


class _Script:
    """The statements that a file runs when it is loaded."""

    def __init__(self, recording: Recording, path: str) -> None:
        self.recording, self.index, self.source = recording, recording.index, recording.index.files[path]
        # Global names that may hold something of the record.
        self.held = {name for node in self.source.nodes(ast.Global) for name in node.names}
        simple = [s for s in statements_in(self.source.tree) if self.index.function_of(s) is self.source.tree]
        count = -1
        while count != len(self.held):
            count = len(self.held)
            for statement in simple:
                self._spread(statement)

    def blocks(self, body: list[ast.stmt] | None = None) -> Iterator[list[ast.stmt]]:
        run: list[ast.stmt] = []
        waiting: list[ast.stmt] = []
        for statement in self.source.tree.body if body is None else body:
            is_guard = is_main_guard(statement) and not getattr(statement, "orelse", None)
            is_guard = is_guard and vars(statement)["body"][0].lineno > statement.lineno
            shares_line = bool(run) and not waiting and statement.lineno == run[-1].end_lineno
            if shares_line or not is_guard and self._needs_record(statement):
                run, waiting = [*run, *waiting, statement] if run else self._with_its_line(statement, waiting), []
            elif is_guard or isinstance(statement, _DEFINITIONS):
                yield from [run] if run else []
                yield from self.blocks(vars(statement)["body"]) if is_guard else ()
                run, waiting = [], []
            else:
                waiting.append(statement)
        yield from [run] if run else []

    def _with_its_line(self, statement: ast.stmt, before: list[ast.stmt]) -> list[ast.stmt]:
        return [*(other for other in before if other.end_lineno == statement.lineno), statement]

    def _spread(self, statement: ast.stmt) -> None:
        own = [node for node in children(statement) if not isinstance(node, ast.stmt | ast.ExceptHandler)]
        if isinstance(statement, _DEFINITIONS) or not any(self._touches(node, as_value=True) for node in own):
            return
        for node in (node for part in own for node in walk(part)):
            parent = self.index.parent(node)
            if isinstance(node, ast.Name) and (isinstance(node.ctx, ast.Store) or self._may_be_filled(node, parent)):
                self.held.add(node.id)

    def _may_be_filled(self, name: ast.Name, parent: ast.AST) -> bool:
        if isinstance(getattr(parent, "ctx", None), ast.Store) and getattr(parent, "value", None) is name:
            return True
        values = self.source.values_of(name)
        return any(isinstance(v, ast.List | ast.Dict | ast.Set) or label(v).endswith(("dict", "Dict")) for v in values)

    def _needs_record(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.With([first, *_]) if self._opens_a_record(first.context_expr):
                return False
            case ast.Expr(ast.Call(callee) as call) if not self._touches_arguments(call):
                if starts := self._started_by(call):
                    if all(map(self.recording.can_be_decorated, starts)):
                        self.recording.decorated.update(filter(self.recording.may_build, starts))
                        return False
                    return True
                if self.index.tf_name(callee) == "app.run":
                    return True
        return self._touches(statement)

    def _started_by(self, call: ast.Call) -> list[ast.FunctionDef]:
        """The functions of this file that a script hands itself over to."""
        if self.index.tf_callee(call) == "app.run" or ast.unparse(call.func).endswith("app.run"):
            given = [*call.args[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "main")]
            stores = self.source.stores(label(given[0]) if given else "main", call)
        else:
            is_last = (
                isinstance(call.func, ast.Name) and self.index.parent(self.index.parent(call)) is not self.source.tree
            )
            stores = self.source.stores(label(call), call) if is_last or label(call) == "main" else []
        functions = [store for store in stores if isinstance(store, ast.FunctionDef)]
        return functions if functions == stores else []

    def _touches_arguments(self, call: ast.Call) -> bool:
        return label(call) != "run" and any(map(self._touches, (*call.args, *call.keywords)))

    def _opens_a_record(self, context: ast.expr) -> bool:
        match context:
            case ast.Call(ast.Attribute(graph, "as_default")):
                return all(self.index.tf_callee(value) == "Graph" for value in self.source.values_of(graph) or [graph])
            case ast.Call(_, arguments, keywords) if self.index.tf_callee(context) == "Session":
                given = [*arguments, *(keyword.value for keyword in keywords)]
                return all(isinstance(value, ast.Name) or not self._touches(value) for value in given)
        return False

    def _touches(self, node: ast.AST, as_value: bool = False) -> bool:
        """Whether running it may build or, with `as_value`, whether its value may be something of the record."""
        recording, index = self.recording, self.index

        def any_of(parts: Iterable[ast.AST]) -> bool:
            return any(self._touches(part, as_value) for part in parts)

        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
                return any_of(default for default in defaults if paths_in(default) is None)
            case ast.ClassDef():
                return any_of(node.body)
            case ast.Assign([ast.Name()], value) if self._only_names(value):
                return False
            case ast.Call(callee) if recording.is_trace(callee) or self._is_self_sufficient(callee):
                given = [*node.args, *(keyword.value for keyword in node.keywords)]
                is_step = label(callee) in recording.steps or label(callee) == "numpy"
                computed = [part for part in given if is_step or not self._only_looks_up(part)]
                return any(self._touches(part) for part in computed) and (not as_value or not is_step)
            case ast.Call(callee) if (name := index.tf_callee(node)) in _SELF_SUFFICIENT[:2] or _HOST.match(name):
                return any_of((*node.args, *node.keywords)) and not as_value
            case ast.Call() if recording.is_opaque(node):
                return True
            case ast.Dict(keys, values) if all(self._is_input(key) for key in keys):
                return any_of(values)
            case ast.Call() if _describes(index.tf_callee(node)) and not as_value:
                return any_of((*node.args, *node.keywords))
            case ast.Name() | ast.Attribute() if name := index.tf_name(node):
                is_called = getattr(index.parent(node), "func", None) is node
                return (as_value or is_called or not isinstance(index.parent(node), ast.Assign)) and not _HOST.match(
                    name
                )
            case ast.Name(name, ast.Load()):
                return name in self.held or name in recording.coroutines or self._comes_from_building_code(node)
        return any_of(children(node))

    def _only_names(self, value: ast.expr) -> bool:
        """An alias or a table of builders builds nothing yet."""
        match value:
            case ast.Dict(keys, parts):
                return all(isinstance(key, ast.Constant) for key in keys) and all(map(self._only_names, parts))
            case ast.List(parts) | ast.Tuple(parts) | ast.Call(ast.Name("dict" | "staticmethod"), parts, []):
                return all(map(self._only_names, parts))
            case ast.Attribute(whole):
                return self._only_names(whole) and not self._has_property(value)
            case ast.Name(name):
                return name not in self.held or isinstance(self.index.parent(value), ast.Assign)
        return isinstance(value, ast.Constant)

    def _only_looks_up(self, value: ast.expr) -> bool:
        items = (node for node in walk(value) if isinstance(node, ast.Subscript))
        return paths_in(value) is not None and not self._has_property(value) and all(map(self._is_a_member, items))

    def _is_a_member(self, item: ast.Subscript) -> bool:
        """An index into anything but a list or a dictionary may be an operation."""
        values = self.source.values_of(item.value)
        is_plain = bool(values) and all(isinstance(value, _DISPLAYS) for value in values)
        return is_plain or isinstance(getattr(item.slice, "value", None), str)

    def _has_property(self, path: ast.expr) -> bool:
        """A property may build when it is first read."""
        members = (node for node in walk(path) if isinstance(node, ast.Attribute))
        return any(target.decorator_list for member in members for target in self.index.targets(member))

    def _is_input(self, key: ast.expr | None) -> bool:
        values = self.source.values_of(key) if isinstance(key, ast.Name) else []
        return bool(values) and all(_INPUTS.match(self.index.tf_callee(value)) for value in values)

    def _is_self_sufficient(self, callee: ast.expr) -> bool:
        match callee:
            case ast.Name(name) | ast.Attribute(ast.Name(name), "numpy") if name in self.recording.steps:
                return True
            case ast.Attribute(ast.Name() as receiver):
                values = [getattr(self.index.parent(v), "context_expr", v) for v in self.source.values_of(receiver)]
                return bool(values) and all(self.index.tf_callee(value) in _SELF_SUFFICIENT for value in values)
        return False

    def _comes_from_building_code(self, name: ast.Name) -> bool:
        stores = self.source.stores(name.id, name)
        definitions = [store for store in stores if isinstance(store, ast.FunctionDef | ast.ClassDef)]
        if definitions:
            functions = [node for each in definitions for node in walk(each) if isinstance(node, ast.FunctionDef)]
            reached = {*functions, *self.index.reached(*definitions)}
            words = (word for code in (*definitions, *reached) for word in self.recording.names_in(code))
            is_derived = any(
                getattr(each, "bases", None) and self.index.bases(each)[1:]
                for each in definitions
                if isinstance(each, ast.ClassDef)
            )
            return is_derived or any(map(self.recording.may_build, functions)) or not self.held.isdisjoint(words)
        aliases = [store for store in stores if isinstance(store, ast.alias)]
        if not stores and not hasattr(builtins, name.id):
            aliases = [alias for alias in self.source.nodes(ast.alias) if alias.name == "*"]
        return any(self._imports_building_code(alias) for alias in aliases)

    def _imports_building_code(self, alias: ast.alias) -> bool:
        statement, modules, path = self.index.parent(alias), self.index.modules, self.index.path(alias)
        if isinstance(statement, ast.ImportFrom):
            package = statement.module or ""
            files = modules.chain(f"{package}.{alias.name}".strip("."), statement.level, path)
            files = files or modules.chain(package, statement.level, path)
        else:
            package, files = alias.name, modules.chain(alias.name, 0, path)
        if not files:
            return bool(_BUILDING_LIBRARIES.match(package))
        return any(file in modules.with_tensorflow and modules.may_touch_graph(file) for file in files[-1:])


_BUILDING_LIBRARIES = re.compile(r"tensorflow_|tf_|keras|sonnet|zhusuan|graph_nets|tensor2tensor|trfl")


def _by_cell(blocks: Iterable[list[ast.stmt]], text: str) -> Iterator[list[ast.stmt]]:
    """No block spans two cells of a notebook."""
    marks = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith(_CELL)]
    for block in blocks:
        yield from (list(part) for _, part in groupby(block, lambda statement: bisect(marks, statement.lineno)))


def _names_in(code: ast.AST) -> set[str]:
    return {node.id for node in walk(code) if isinstance(node, ast.Name)}


def _describes(name: str) -> bool:
    return bool(DESCRIPTIONS.match(name)) and not re.search("variables|tables", name)


def _hands_to_pool(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(
        re.match(r"submit|i?map(_\w+)?$|apply_async|start_new_thread", getattr(node.func, "attr", ""))
    )


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(tree: ast.Module, lines: list[str]) -> str:
    blocks = (getattr(statement, "body", None) for statement in tree.body)
    return next(filter(None, (_margin(lines[block[0].lineno - 1]) for block in blocks if block)), "    ")


def _continued(string: ast.expr, lines: list[str]) -> Iterator[int]:
    """The lines that begin inside the string's quotes."""
    if string.lineno != string.end_lineno:
        text = "\n".join(lines[string.lineno - 1 : string.end_lineno])
        if '"""' in text or "'''" in text or re.search(r"[^\s'\"]\s*\\\n", text):
            yield from range(string.lineno + 1, (string.end_lineno or 0) + 1)
