"""A function that both creates state and computes becomes a Keras layer. Reuse becomes calling the same instance."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Bound, Const, Frame, Function, Kind, Read, flatten, nodes_in
from tfmigrate.analysis.tensorflow.program_index import argument, below
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import BLANK, Line, Statement, block, lines, remains
from tfmigrate.transforms.editing.fresh_names import camel_case, label
from tfmigrate.transforms.native.binding.attributes import mentions, root_of
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.keras_model import variables
from tfmigrate.transforms.native.keras_model.construction import Construction
from tfmigrate.transforms.native.keras_model.holders import Holder, Member, NeedsStore, variables_of
from tfmigrate.transforms.native.keras_model.lifting import Lifter, Use, is_state
from tfmigrate.transforms.native.slicing.value_paths import receiver_name

_WIDTH = 60


def creates(frame: Frame) -> bool:
    """As opposed to finding its variables made."""
    events = [event for visit in frame.body for event in below(visit, "events")]
    made = (node for visit in frame.body for node in below(visit, "made"))
    shares = any(event.action is actions.REUSE for event in events)
    return any(node.kind is Kind.VARIABLE or (is_state(node) and not shares) for node in made)


class Helpers:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings, self.facts, self.files = bindings, bindings.facts, bindings.files
        self.classes: dict[ast.AST, HelperClass] = {}
        # The methods that create and compute, and that use their object, which gets their state.
        self.methods: dict[ast.FunctionDef, None] = {}
        self._open: set[ast.AST] = set()

    def use(self, path: str, call: ast.Call) -> Use | None:
        callees = {value.function if isinstance(value, Bound) else value for value in self.facts.values(call.func)}
        nodes = {callee.node if isinstance(callee, Function) else None for callee in callees}
        function, is_bound = nodes.pop(), any(isinstance(value, Bound) for value in self.facts.values(call.func))
        if nodes or not isinstance(function, ast.FunctionDef) or function in self._open:
            raise NeedsStore
        if function in self.bindings.moved_helpers or is_bound != self._is_method(function):
            raise NeedsStore
        if is_bound and self._uses_its_object(function, set()):
            self.methods[function] = None
            return None
        if function not in self.classes:
            self._open.add(function)
            self.classes[function] = HelperClass(self, function, is_bound)
            self._open.remove(function)
        return self.classes[function].use(path, call)

    def _is_method(self, function: ast.FunctionDef) -> bool:
        frame = self.facts.frames_of[function][0]
        return isinstance(self.files[frame.path].parents[function], ast.ClassDef) and not function.decorator_list

    def _uses_its_object(self, method: ast.FunctionDef, seen: set[ast.AST]) -> bool:
        """For anything but to call other methods that become layers."""
        frames = self.facts.frames_of[method]
        file = self.files[frames[0].path]
        called = {f.call: f for frame in frames for top in frame.body for v in top.subtree for f in v.callees}
        for node in mentions(file, method, receiver_name(method)):
            inner = called.get(file.parents[file.parents[node]])
            if not inner or not inner.receiver or not isinstance(inner.scope, ast.FunctionDef) or inner.scope in seen:
                return True
            if not any(map(creates, self.facts.frames_of[inner.scope])):
                return True
            if self._uses_its_object(inner.scope, seen | {method}):
                return True
        return False


class HelperClass:
    def __init__(self, helpers: Helpers, function: ast.FunctionDef, is_method: bool) -> None:
        self.helpers, self.facts, self.function = helpers, helpers.facts, function
        spec, self.frames = function.args, self.facts.frames_of[function]
        self.file = helpers.files[self.frames[0].path]
        self.parameters = [parameter.arg for parameter in spec.args[is_method:]]
        decorated = [ast.unparse(decorator) for decorator in function.decorator_list] not in ([], ["staticmethod"])
        if decorated or spec.vararg or spec.kwarg or spec.kwonlyargs or spec.posonlyargs or "self" in self.parameters:
            raise NeedsStore
        self.is_in_class = isinstance(self.file.parents[function], ast.ClassDef)
        word = function.name.strip("_").removeprefix("build_").removeprefix("create_")
        self.word, self.name = word, self.file.fresh(camel_case(word), f"{camel_case(word)}Layer")
        self.holder = Holder(function, self.file, "self.")
        self.calls: set[ast.Call] = set()
        self.construction = Construction(self.facts, self.holder, self._is_given)
        self.construction.region = {node for statement in function.body for node in walk(statement)}
        self.construction.shape_code = self._shape_code
        # The parameters that the constructor reads, and those whose shapes it does.
        self._needed: set[str] = set()
        self._measured: set[str] = set()
        self.lifter = Lifter(self.construction, partial(helpers.use, self.file.path))
        self._lift()
        self._sort_parameters()

    def _given_values(self, name: str) -> list[Any]:
        return [frame.cells[name].writes[0][2] for frame in self.frames]

    def _is_setting(self, name: str) -> bool:
        return not any(node.varies_per_run for node in nodes_in(*self._given_values(name)))

    def _is_given(self, read: Read) -> bool:
        if read.cell.owner in self.frames:
            self._needed.add(read.cell.name)
            return read.cell.name not in self.parameters or self._is_setting(read.cell.name)
        return not self.helpers.bindings.units.reads_moved(read)

    def _shape_code(self, node: ast.AST) -> str:
        """Keras hands the shapes of the arguments to `build`."""
        match node:
            case ast.Call(ast.Attribute(ast.Name() as tensor, "get_shape")) | ast.Attribute(
                ast.Name() as tensor, "shape"
            ):
                reads = self.facts.reads_of.get(tensor, [])
                passed = all(read.writers == {read.visit.frame.caller} for read in reads)
                if not reads or not passed or tensor.id not in self.parameters or not self._is_tensor(tensor):
                    return ""
                self._measured.add(tensor.id)
                index = getattr(self.file.parents[node], "slice", None)
                is_size = isinstance(getattr(index, "operand", index), ast.Constant)
                return f"{tensor.id}_shape" if is_size else f"{self.file.tf}.TensorShape({tensor.id}_shape)"
        return ""

    def _lift(self) -> None:
        whole = [statement for statement in self._state_statements(self.function.body) if self._is_final(statement)]
        for statement in whole:
            self.construction.need_statement(statement)
            self.lifter.sites.update(walk(statement))
        for statement in whole:
            self._hold_names(statement)
        for statement in self.function.body:
            self.lifter.lift(statement, [visit for visit in self.facts.visits_of[statement] if creates(visit.frame)])
        made = self.construction
        code = {node for root in (*made.statements, *made.expressions) for node in ast.walk(root)}
        is_penalized = any(variable.facts.regularized and variable.expr in code for variable in self.holder.variables)
        self.added_weights = (
            variables.add_weights(self.facts, self.file, code) if self._measured or is_penalized else []
        )
        self.lifter.finish()
        last = max((member.statement.lineno for member in self.holder.members), default=0)
        if any(isinstance(node, ast.Return) and (node.end_lineno or 0) < last for node in walk(self.function)):
            raise NeedsStore

    def _state_statements(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Those that make state and compute nothing, outside any loop that does."""
        for statement in body:
            made = [node for visit in self.facts.visits_of[statement] for node in below(visit, "made")]
            if isinstance(statement, ast.If | ast.With):
                yield from self._state_statements([*statement.body, *getattr(statement, "orelse", ())])
            elif any(map(is_state, made)) and not any(node in self.facts.deferred for node in made):
                yield statement

    def _is_final(self, statement: ast.stmt) -> bool:
        """Whether no tensor later takes the name of what it made."""
        names = {getattr(read.expr, "id", "") for read in self.construction.readers(statement)}
        cells = (frame.cells[name] for frame in self.frames for name in names)
        return not any(self.facts.holds_deferred(content) for cell in cells for _, _, content in cell.writes)

    def _hold_names(self, statement: ast.stmt) -> None:
        """The names through which the rest reaches the state become attributes."""
        reads = [read for read in self.construction.readers(statement) if read.cell.owner in self.frames]
        names = [read.cell.name for read in reads] or [label(statement)] * isinstance(statement, ast.Assign)
        for name in dict.fromkeys(names):
            named = mentions(self.file, self.function, name)
            if name in self.parameters or not named:
                raise NeedsStore
            if named[0] in self.holder.uses:
                continue
            writes = [write for frame in self.frames for write in frame.cells[name].writes]
            for _, visit, _ in writes:
                self.construction.need_statement(visit.statement)
            contents = [content for _, _, content in writes]
            member = Member(self.holder.fresh(name), variables_of(nodes_in(*contents)), statement)
            member.is_layer = all(getattr(content, "kind", None) is Kind.LAYER for content in contents)
            if any(a is not b and a.frame is b.frame and not a.excludes(b) for _, a, _ in writes for _, b, _ in writes):
                member.variables = variables_of(nodes_in(*(read.value for read in reads if read.cell.name == name)))
            member.values = [(visit.frame, content) for _, visit, content in writes]
            self.holder.members.append(member)
            self.holder.uses.update(dict.fromkeys(named, member.name))

    def _sort_parameters(self) -> None:
        """A plain value that all calls of an instance agree on goes to the constructor."""
        lifted = self.construction.lifted
        named = {name: mentions(self.file, self.function, name) for name in self.parameters}
        live = {n: [m for m in named[n] if m not in lifted and not self.file.is_gone(m)] for n in self.parameters}
        self.made_with = [n for n in self.parameters if n in self._needed or (live[n] and self._is_agreed(n))]
        called = [n for n in self.parameters if n not in self.made_with and (live[n] or n in self._measured)]
        self.called_with, self.live = called, {name for name in live if live[name]}
        if not called or {"mask", "training"} & set(called) or self._is_setting(called[0]):
            raise NeedsStore
        self.stored = {n: self.holder.fresh(n) for n in self.made_with if live[n] or self._measured}
        # One that the function sets again starts from its attribute.
        self.rebound = [n for n in self.stored if any(not isinstance(node.ctx, ast.Load) for node in named[n])]
        for name in (name for name in self.stored if name not in self.rebound):
            for node in named[name] if self._measured else live[name]:
                self.file.rename(node, f"self.{self.stored[name]}")

    def _is_agreed(self, name: str) -> bool:
        values = self._given_values(name)
        sizes = any("shape" in getattr(part, "roots", ()) for value in values for part in flatten(value))
        same = all(isinstance(value, Const) for value in values) and len(set(values)) == 1
        return self._is_setting(name) and not sizes and (same or all(map(creates, self.frames)))

    def use(self, path: str, call: ast.Call) -> Use:
        file = self.helpers.files[path]
        if any(isinstance(arg, ast.Starred) for arg in call.args) or any(not keyword.arg for keyword in call.keywords):
            raise NeedsStore
        if self.is_in_class and file is not self.file:
            raise NeedsStore
        self.calls.add(call)
        given = {name: value for i, name in enumerate(self.parameters) if (value := argument(call, i, name))}
        settings = {name: given[name] for name in self.made_with if name in given}
        passed = {name: given[name] for name in self.called_with if name in given}
        # Keras takes only tensors by position.
        by_position = 0
        while by_position < len(passed) and self._is_tensor(passed.get(self.called_with[by_position])):
            by_position += 1
        dropped = [value for value in given.values() if value not in passed.values()]
        visit = self.facts.visits_of[file.statement_of(call)][0]
        if not by_position or any(self.facts.has_side_effect(value, visit) for value in dropped):
            raise NeedsStore
        file.gone.update(dropped)
        template = ", ".join(f"{name}=" * (i >= by_position) + f"{{{i + 1}}}" for i, name in enumerate(passed))
        file.replace(call, f"{{0}}({template})", call.func, *passed.values())
        maker = self.name if self.is_in_class else ".".join([*ast.unparse(call.func).split(".")[:-1], self.name])
        maker = maker if label(call.func) == self.function.name else ast.unparse(call.func)

        def constructor() -> str:
            parts, positional, by_name = [], True, {keyword.arg for keyword in call.keywords}
            for index, (name, value) in enumerate(settings.items()):
                positional &= self.made_with[index] == name and name not in by_name
                parts.append(f"{name}=" * (not positional) + file.code(value))
            is_long = len(", ".join(parts)) > _WIDTH
            return maker + (
                "(\n" + "".join(f"    {part},\n" for part in parts) + ")" if is_long else f"({', '.join(parts)})"
            )

        is_single = len({frame.call for frame in self.frames if creates(frame)}) == 1
        if self.is_in_class and len(self.calls) == 1:  # the layer may take the method's name
            self.helpers.bindings.attributes.taken(root_of(self.frames[0].receiver)).discard(self.function.name)
        return Use(self.name, list(settings.values()), constructor, self.word, self.word * is_single, self.holder)

    def _is_tensor(self, expr: ast.expr | None) -> bool:
        plain = not any(node.nested for node in self.facts.nodes_at(expr))
        return plain and self.facts.is_only(expr, Kind.TENSOR, Kind.INPUT)

    def reads_from_outside(self) -> list[Read]:
        reads = (read for node in ast.walk(self.function) for read in self.facts.reads_of.get(node, ()))
        return [read for read in reads if read.cell.owner not in self.frames]

    @property
    def has_build(self) -> bool:
        return bool(self._measured)

    @property
    def lifted(self) -> set[ast.AST]:
        """`build` runs as late as `call` does."""
        return set() if self._measured else self.construction.lifted

    def _rename_mentions(self) -> None:
        """Imports and other names for the function now mean the class."""
        callees, old = {call.func for call in self.calls}, self.function.name
        if any(frame.call not in self.calls for frame in self.frames) or "__all__" in self.file.words:
            raise NeedsStore
        for path in dict.fromkeys(visit.frame.path for visit in self.facts.visits):
            file = self.helpers.files[path]
            for node in walk(file.tree) if old in file.text else ():
                is_named = old in (getattr(node, "id", ""), getattr(node, "attr", ""), getattr(node, "name", ""))
                if not is_named or node in callees or isinstance(node, ast.FunctionDef | ast.ClassDef):
                    continue
                values = [read.value for read in self.facts.reads_of.get(node, ())]
                is_it = [getattr(value, "node", None) is self.function for value in values]
                if (
                    all(is_it)
                    and values
                    and not self.is_in_class
                    and (file is self.file or self.name not in file.words)
                ):
                    file.rename(node, self.name)
                elif any(is_it) or (not values and isinstance(getattr(node, "ctx", None), ast.Load)):
                    raise NeedsStore

    def write(self, more: list[Line]) -> SignatureChange:
        """`more` holds further methods."""
        self._rename_mentions()
        start = lines("\n".join(["super().__init__()", *(f"self.{a} = {name}" for name, a in self.stored.items())]))
        again = [line for name in self.rebound for line in lines(f"{name} = self.{self.stored[name]}")]
        made, methods = self.construction.write(self.function.body), []
        if self._measured:
            shapes = [f"{n}_shape" for n in self.called_with if n in self._measured or n == self.called_with[0]]
            methods = [block(f"def build({', '.join(['self', *shapes])}):", [*again, *made]), BLANK]
        methods = [
            block(f"def __init__({self._signature(self.made_with)}):", start + made * (not methods)),
            BLANK,
            *methods,
        ]
        again = [line for line, name in zip(again, self.rebound, strict=True) if name in self.live]
        finished = partial(self._class, self.file.keras, methods, again, more)
        if self.is_in_class:
            owner = self.file.parents[self.function]
            assert isinstance(owner, ast.stmt)
            self.file.edit_statement(self.function, lambda _: [])
            self.file.insert_before(
                owner, lambda: [BLANK, BLANK, *_tight(finished(self.file.statement(self.function))), BLANK, BLANK]
            )
        else:
            self.file.edit_statement(self.function, finished)
        return SignatureChange(
            Place(self.file.path, self.function.lineno), self.function.name, f"is now the layer `{self.name}`"
        )

    def _signature(self, names: list[str]) -> str:
        defaults = dict(zip(reversed(self.parameters), reversed(self.function.args.defaults), strict=False))
        return ", ".join(["self", *(f"{n}={self.file.code(defaults[n])}" if n in defaults else n for n in names)])

    def _class(self, keras: str, methods: list[Line], again: list[Line], more: list[Line], old: Any) -> list[Line]:
        has_docstring = ast.get_docstring(self.function) is not None
        docstring = [old.body.body[0], BLANK] if has_docstring else []
        header = remains(old.with_changes(leading_lines=(), body=old.body.with_changes(body=(), footer=())))
        body = [*again, *old.body.body[has_docstring:], *old.body.footer]
        call = block(f"def call({self._signature(self.called_with)}):", body)
        definition: Statement = block(
            f"class {self.name}({keras}.layers.Layer):", [*docstring, *header, *methods, call, *more]
        )
        return [*old.leading_lines, definition]


def _tight(found: list[Line]) -> list[Line]:
    return [line for line in found if getattr(line, "comment", True)]
