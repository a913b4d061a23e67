"""A program after the graph pass, which still has TF1's names, beside its original."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tfmigrate.analysis.tensorflow.names.source import Reference, Source, source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.findings import Finding
from tfmigrate.transforms.editing.blocks import lines, with_comments_of
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

STORE = f"{SUPPORT}.weight_store.store"
_SAVING = [
    f"tensorflow.train.{name}" for name in ("Saver", "Supervisor", "MonitoredTrainingSession", "CheckpointSaverHook")
]


class Unfit(Exception):
    """The stock class cannot stand in. The message says why, after "because"."""


class File:
    def __init__(self, path: str, original: ast.Module, text: str, inherited: Mapping[str, str]) -> None:
        self.path, self.text = path, text
        self.original = source_of(original, inherited)
        self.source = Source(ast.parse(text), inherited)
        self.plan = EditPlan(path, self.source, assume_tf1=False, imported=True)

    def code(self, node: ast.expr | None) -> str:
        """As the author wrote it, if that is on one line."""
        assert node
        written = ast.get_source_segment(self.text, node) if node.lineno == node.end_lineno else None
        return written or ast.unparse(node)

    def replace_statement(self, statement: ast.stmt, code: str) -> None:
        self.plan.edit_statement(statement, lambda old: with_comments_of(old, lines(code)))

    def calls(self, wanted: Callable[[str], bool]) -> list["Place"]:
        """The calls of such names. The graph pass keeps their order, so the nth is the original's nth."""

        def in_order(source: Source) -> list[Reference]:
            found = (r for r in source.references.values() if r.call and wanted(r.name))
            return sorted(found, key=lambda reference: (reference.node.lineno, reference.node.col_offset))

        new, old = in_order(self.source), in_order(self.original)
        if len(new) == len(old):
            return [Place(self, reference, origin.call) for reference, origin in zip(new, old, strict=True)]
        firsts = {reference.name: reference.node.lineno for reference in reversed(old)}
        return [Place(self, reference, None, firsts.get(reference.name, 1)) for reference in new]


@dataclass(eq=False)
class Place:
    """One call of a constructor."""

    file: File
    reference: Reference
    origin: ast.Call | None
    # Stands in for the line of an unknown origin.
    near: int = 1

    @property
    def call(self) -> ast.Call:
        assert self.reference.call
        return self.reference.call

    @property
    def name(self) -> str:
        return self.reference.name.removeprefix("tensorflow.")


@dataclass
class Program:
    files: list[File]
    facts: ProgramIndex | None
    has_store: bool
    notes: list[Finding] = field(default_factory=list)

    def calls(self, wanted: Callable[[str], bool]) -> list[Place]:
        return [place for file in self.files for place in file.calls(wanted)]

    def uses(self, name: str) -> Iterator[Reference]:
        return (r for file in self.files for r in file.source.references.values() if r.name == name)

    @cached_property
    def saves(self) -> bool:
        return any(r.name in _SAVING for file in self.files for r in file.original.references.values())

    @cached_property
    def has_other_floats(self) -> bool:
        """A Keras layer casts its input to float32."""
        return any(word in file.text for file in self.files for word in ("float64", "float16", "tf.double"))

    def mentions(self, holder: ast.expr, file: File) -> list[tuple[File, ast.expr]]:
        """Everywhere that the same variable, or an attribute of the same name, is read or set."""
        if isinstance(holder, ast.Attribute):
            return [(f, node) for f in self.files for node in f.source.nodes(ast.Attribute) if node.attr == holder.attr]
        assert isinstance(holder, ast.Name)
        stores = file.source.stores(holder.id, holder)
        alike = (node for node in file.source.nodes(ast.Name) if node.id == holder.id)
        return [(file, node) for node in alike if file.source.stores(node.id, node) is stores]

    @cached_property
    def traced(self) -> set[ast.AST]:
        """The functions that a step may reach, going by their names."""
        named: dict[str, list[ast.AST]] = defaultdict(list)
        pending: list[ast.AST] = []
        for source in (file.source for file in self.files):
            for function in source.nodes(ast.FunctionDef):
                is_constructor = function.name == "__init__"
                named[getattr(source.parents[function], "name", "") if is_constructor else function.name].append(
                    function
                )
                decorators = (source.name_of(node) or source.callee(node) for node in function.decorator_list)
                if any(name == "tensorflow.function" or name.startswith(SUPPORT) for name in decorators):
                    pending.append(function)
        found = set()
        while pending:
            for node in ast.walk(pending.pop()):
                found.add(node)
                pending += named.pop(getattr(node, "id", None) or getattr(node, "attr", ""), [])
        return found

    def moved(self, place: Place, stock: str, effect: str) -> None:
        cause = f"`keras.{stock}` stands in for `tf.{place.name}`. {effect}"
        self._note(place, "TFM601", cause, "Rewrite without `--stock-keras` to keep TensorFlow 1's numbers.")

    def kept(self, place: Place, reason: Unfit) -> None:
        cause = f"`tf.{place.name}` becomes a support class despite `--stock-keras`, because {reason}."
        self._note(place, "TFM602", cause, "It keeps TensorFlow 1's numbers. Replace it by hand if you want Keras's.")

    def _note(self, place: Place, code: str, cause: str, advice: str) -> None:
        self.notes.append(Finding(place.file.path, getattr(place.origin, "lineno", place.near), code, cause, advice))


def holder_of(file: File, value: ast.AST) -> ast.Name | ast.Attribute:
    match file.source.parents[value]:
        case ast.Assign(targets=[ast.Name() | ast.Attribute() as target]):
            return target
    raise Unfit("it has no name of its own")
