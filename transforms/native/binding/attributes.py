"""The attributes of the author's model classes: which names are free, and locals that methods need."""

import ast
import builtins
from collections.abc import Iterator
from functools import cache

from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Class,
    Container,
    Frame,
    Instance,
    Unknown,
    Value,
    flatten,
    library_bases_of,
)
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.fresh_names import first_free, identifier
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.slicing.inputs import Inputs
from tfmigrate.transforms.native.slicing.value_paths import receiver_name

# A Keras model refuses these attributes, or uses them for its own ends.
OF_KERAS = frozenset(
    """activity_regularizer add_loss add_metric add_variable add_weight autocast build build_from_config built call
    compiled compute_dtype compute_mask compute_output_shape compute_output_spec distribute_strategy dtype dtype_policy
    input input_dtype input_spec jit_compile layers losses metrics metrics_names non_trainable_variables
    non_trainable_weights output path quantize run_eagerly supports_masking trainable trainable_variables
    trainable_weights variable_dtype variables weights _called _dtype_policy _input_spec _layers _lock _losses _metrics
    _path _tracked _tracker _trainable _trainable_variables""".split()  # noqa: SIM905
)
# It sets these on each object, where they would hide a method.
SET_BY_KERAS = frozenset({"name", "loss", "train_function", "test_function", "predict_function"})
_CONTAINERS = ("dict", "Dict", "list", "List", "Counter", "Munch", "Bunch")
_PLAIN_DATA = ("json.", "yaml.", "pickle.", "numpy.", "scipy.", "pandas.", "gym.", "sklearn.")


def root_of(instance: object) -> ast.ClassDef | None:
    """The first of the project's classes that an object derives from."""
    return instance.cls.lineage()[-1].node if isinstance(instance, Instance) and instance.cls else None


def _stores(file: File, function: ast.AST, name: str) -> list[ast.AST]:
    assert isinstance(function, ast.FunctionDef)
    return source_of(file.tree).stores(name, function.body[0])


def mentions(file: File, scope: ast.AST, name: str) -> list[ast.Name]:
    """Where a function's local is named, in its nested functions too."""
    source, own = source_of(file.tree), _stores(file, scope, name)
    names = (node for node in walk(scope) if isinstance(node, ast.Name) and node.id == name)
    return [node for node in names if source.stores(name, node) == own]


class Attributes:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.units, self.facts, self.files = inputs, inputs.units, inputs.facts, inputs.files
        # Those that had a name which Keras uses.
        self.renamed: dict[Cell, str] = {}
        self.taken = cache(self._taken)
        self._of_locals: dict[tuple[ast.AST, str], str] = {}
        # Code from moved statements that stays in the builder.
        self.staying: set[ast.AST] = set()

    def name_of(self, cell: Cell) -> str:
        return self.renamed.get(cell) or self.inputs.name_of(cell)

    def objects(self, root: ast.ClassDef | None) -> list[Instance]:
        return [one for trace in self.facts.traces for one in trace.instances if root and root_of(one) is root]

    def classes(self, root: ast.ClassDef | None) -> list[Class]:
        found = (cls for one in self.objects(root) if one.cls for cls in one.cls.lineage())
        return list({cls.node: cls for cls in found}.values())

    def used(self, root: ast.ClassDef | None) -> set[str]:
        """The attributes and methods that the author gave these objects."""
        holders: list[Instance | Frame] = [*self.objects(root), *(cls.frame for cls in self.classes(root))]
        code = (node for cls in self.classes(root) for node in walk(cls.node) if isinstance(node, ast.Attribute))
        own = (node.attr for node in code if isinstance(node.value, ast.Name) and node.value.id == "self")
        return {*own, *(cell.name for holder in holders for cell in holder.cells.values() if cell.writes)}

    def _taken(self, root: ast.ClassDef | None) -> set[str]:
        return {*OF_KERAS, *SET_BY_KERAS, *self.used(root)}

    def fresh(self, frame: Frame, *wishes: str) -> str:
        words, taken = [identifier(wish) for wish in wishes if wish], self.taken(root_of(frame.receiver))
        name = first_free([*words, f"{words[0]}_" * (words[0] in OF_KERAS | SET_BY_KERAS)], taken)
        taken.add(name)
        self.files[frame.path].words.add(name)
        return name

    def runs_once(self, scope: ast.AST) -> bool:
        """Whether each object runs the method once at most, so that what it built can be kept on the object."""
        frames = self.facts.frames_of[scope]
        return not any(self._is_repeated(frame) or any(are_twins(frame, other) for other in frames) for frame in frames)

    def _is_repeated(self, frame: Frame) -> bool:
        if not isinstance(frame.receiver, Instance) or not frame.caller:
            return True
        loops = frame.caller.loops()
        return not set(loops) <= set(frame.receiver.made_by.ancestors())

    def can_keep(self, scope: ast.AST, name: str) -> bool:
        """Whether a local that the host sets can become an attribute."""
        frames = self.facts.frames_of[scope]
        file = self.files[frames[0].path]
        stores = _stores(file, scope, name)
        writes = [(frame, visit, value) for frame in frames for _, visit, value in frame.cells[name].writes]
        inner = (self.units.unit_of(visit) for _, visit, _ in writes if visit.frame.scope is scope)
        is_mirrored = self._is_mirrored(scope, name)
        return (
            all(isinstance(store, ast.arg) or self._is_plain_target(file, store) for store in stores)
            and not any(unit and unit.moved and not unit.rate for unit in inner)
            and not any(is_copied_badly(value) for _, _, value in writes)
            and not (is_mirrored and any(self._is_changed_in(frame, value) for frame, _, value in writes))
        )

    def _is_mirrored(self, scope: ast.AST, name: str) -> bool:
        """The local stays beside its attribute if it is a parameter, or hides another name."""
        frame = self.facts.frames_of[scope][0]
        is_parameter = any(isinstance(store, ast.arg) for store in _stores(self.files[frame.path], scope, name))
        return is_parameter or hasattr(builtins, name) or any(outer.cells.bound(name) for outer in frame.enclosing[1:])

    def _is_changed_in(self, frame: Frame, value: Value) -> bool:
        """Keras keeps a copy of a list or dictionary, which a change through the local would not reach."""
        parts, mutations = flatten(value), frame.body[0].trace.mutations
        changes = [visit for part in parts if isinstance(part, Container) for _, visit, _ in part.cell.writes]
        changes += [
            v for part in parts for root in (part, *getattr(part, "roots", ())) for _, v in mutations.get(root, ())
        ]
        return any(outer.frame is frame for visit in changes for outer in visit.ancestors())

    def _is_plain_target(self, file: File, store: ast.AST) -> bool:
        assigns = isinstance(file.statement_of(store), ast.Assign | ast.AugAssign)
        return isinstance(store, ast.Name) and assigns and not isinstance(file.parents[store], ast.NamedExpr)

    def of_local(self, scope: ast.AST, name: str) -> str:
        """The attribute that holds a method's local from now on."""
        assert isinstance(scope, ast.FunctionDef)
        if (scope, name) in self._of_locals:
            return self._of_locals[scope, name]
        frame = self.facts.frames_of[scope][0]
        file, own, is_mirrored = self.files[frame.path], receiver_name(scope), self._is_mirrored(scope, name)
        named = mentions(file, scope, name)
        stores = [file.statement_of(node) for node in named if not isinstance(node.ctx, ast.Load)]
        copy = "" if stores else next(self._copies(scope, name), "")
        attribute = self._of_locals[scope, name] = copy or self.fresh(frame, name)
        if is_mirrored and not copy:
            if frame.cells[name].writes[0][1] is frame.caller:
                file.insert_before(first_statement(scope), f"{own}.{attribute} = {name}")
            for statement in stores:
                file.insert_after(statement, f"{own}.{attribute} = {name}", first=True)
        for node in named:
            if not is_mirrored or (isinstance(node.ctx, ast.Load) and self._may_leave(file, scope, node)):
                file.rename(node, f"{own}.{attribute}")
        return attribute

    def _may_leave(self, file: File, scope: ast.AST, name: ast.Name) -> bool:
        """Whether a step may hold the code that reads the name."""
        visits = (read.visit for read in self.facts.reads_of.get(name, ()))
        in_step = any(self.units.is_moved(visit) or visit.runs or visit.inner for visit in visits)
        return (
            (in_step or not self.facts.reads_of.get(name))
            and name not in self.staying
            or file.function_of(name) is not scope
        )

    def code_of(self, scope: ast.AST, name: str) -> str:
        """For a local, whether or not it has become an attribute."""
        attribute = self._of_locals.get((scope, name))
        return f"{receiver_name(scope)}.{attribute}" if attribute else name

    def _copies(self, scope: ast.FunctionDef, name: str) -> Iterator[str]:
        """The attributes that the method opens by setting to a parameter, and that nothing else sets."""
        for statement in scope.body:
            if any(visit.made or visit.inner for visit in self.facts.visits_of[statement]):
                return
            match statement:
                case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=owner), attr=attr)], value=ast.Name(id=given)):
                    writes = (write for visit in self.facts.visits_of[statement] for write in visit.writes)
                    once = all(len(write.cell.writes) == 1 for write in writes)
                    if (owner, given) == (receiver_name(scope), name) and once and attr not in OF_KERAS:
                        yield attr


def is_copied_badly(value: Value) -> bool:
    """Keras keeps a plain copy of any list or dictionary that it is given, whatever its class."""
    for part in flatten(value):
        calls = (root for root in getattr(part, "roots", ()) if isinstance(root, tuple) and hasattr(root[1], "func"))
        names = [*library_bases_of(part), *(ast.unparse(call.func) for _, call in calls if not _is_builtin(call.func))]
        if any(name.endswith(_CONTAINERS) for name in names):
            return True
        if isinstance(part, Unknown) and not any(library in part.origin for library in _PLAIN_DATA):
            return True
    return False


def _is_builtin(callee: ast.expr) -> bool:
    return hasattr(builtins, getattr(callee, "id", "")) or getattr(callee, "attr", "") == "tolist"


def first_statement(function: ast.FunctionDef) -> ast.stmt:
    """After the docstring, and after a call of the base class's constructor that opens the function."""
    body = function.body[ast.get_docstring(function) is not None :] or function.body
    return body[len(body) > 1 and isinstance(body[0], ast.Expr) and ".__init__(" in ast.unparse(body[0])]


def are_twins(frame: Frame, other: Frame) -> bool:
    """Two calls of one function, on one object if it is a method, which may both happen."""
    first, second = frame.caller, other.caller
    if frame is other or not first or not second or first.trace is not second.trace or first.excludes(second):
        return False
    return frame.receiver is other.receiver and not first.is_outsiders and not second.is_outsiders
