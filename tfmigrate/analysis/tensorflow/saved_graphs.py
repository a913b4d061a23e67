"""Finds the lines that write a graph to a file, and those that read one, by their names alone.

Which file a line means is rarely known before it runs, so only the format is told. When in doubt, a line is listed.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.analysis.tensorflow.names.support_names import STATEFUL_NAMES


class Format(StrEnum):
    META_GRAPH = "`.meta` file"
    GRAPH_DEF = "graph file"
    SAVED_MODEL = "SavedModel"


@dataclass(frozen=True)
class Access:
    path: str
    line: int
    format: Format
    # It is no call of TensorFlow's, but code that has some use for the file by its name.
    by_file_name: bool = False
    # The graph is written only because a checkpoint is.
    is_by_product: bool = False


_FREEZING = r"python\.tools\.freeze_graph\.\w+"
_READERS = {
    Format.META_GRAPH: re.compile(rf"train\.import_meta_graph|contrib\.meta_graph_transform\..*|{_FREEZING}"),
    Format.GRAPH_DEF: re.compile(rf"(graph_util\.)?import_graph_def|lite\.\w+\.from_frozen_graph|{_FREEZING}"),
    Format.SAVED_MODEL: re.compile(rf"saved_model\.(loader\.)?load|contrib\.predictor\.from_saved_model|{_FREEZING}"),
}
_WRITERS = {
    Format.META_GRAPH: re.compile(r"train\.export_meta_graph"),
    Format.GRAPH_DEF: re.compile(r"(io|train)\.write_graph"),
    Format.SAVED_MODEL: re.compile(
        r"saved_model\.(simple_save|Builder|builder\.SavedModelBuilder)|estimator\.\w*Exporter"
    ),
}
_WRITING_METHODS = {
    "export_meta_graph": Format.META_GRAPH,
    "export_saved_model": Format.SAVED_MODEL,
    "export_savedmodel": Format.SAVED_MODEL,
}
# These write checkpoints, and `graph.pbtxt` beside them.
_TRAINERS = re.compile(
    r"train\.(Supervisor|MonitoredTrainingSession)|(train|estimator)\.CheckpointSaverHook"
    r"|contrib\.(slim\.learning|training)\.train|(estimator|contrib)\.(\w+\.)*\w*(Estimator|Classifier|Regressor)"
)
_NOT_OPS = re.compile(r"(flags|summary|estimator)\..*")
_FILE_NAMES = {Format.META_GRAPH: re.compile(r"\.meta\b"), Format.GRAPH_DEF: re.compile(r"\bgraph\.pbtxt\b")}
_EXISTS = ("path.isfile", "path.exists", "gfile.Exists", "gfile.exists")
_MAY_READ = re.compile(r"meta|graph_def|_graph\b|pbtxt|saved_model")


def may_read(text: str) -> bool:
    """False only if the file has no reader. It spares most files a closer look."""
    return bool(_MAY_READ.search(text))


def readers(path: str, source: Source) -> Iterator[Access]:
    # A file name in one of these is no reader of its own.
    calls = {*source.method_calls(*_WRITING_METHODS)}
    for use in source.references.values():
        read = [found for found, names in _READERS.items() if _is(names, use) and not _loads_objects(use)]
        yield from (Access(path, use.node.lineno, found) for found in read)
        if use.call and (read or any(_is(names, use) for names in _WRITERS.values())):
            calls.add(use.call)
    for text in source.nodes(ast.Constant):
        for found in _named_files(source, text):
            if calls.isdisjoint(source.ancestors(text)):
                yield Access(path, text.lineno, found, by_file_name=not _is_only_looked_for(source, text))


def checkpoint_tests(source: Source) -> list[ast.Constant]:
    """The names of `.meta` files that serve only to see whether a checkpoint is there."""
    return [text for text in source.nodes(ast.Constant) if _is_only_looked_for(source, text)]


def _is_only_looked_for(source: Source, text: ast.Constant) -> bool:
    if not isinstance(text.value, str) or not text.value.endswith(".meta"):
        return False
    name: ast.AST = text
    while isinstance(outer := source.parents[name], ast.BinOp) and name is (
        outer.right if isinstance(outer.op, ast.Add) else outer.left
    ):
        name = outer
    uses: list[ast.AST] = [name]
    if isinstance(outer, ast.Assign) and len(outer.targets) == 1 and isinstance(target := outer.targets[0], ast.Name):
        uses = [node for node in source.nodes(ast.Name) if node.id == target.id and node is not target]
    calls = (source.parents[use] for use in uses)
    return bool(uses) and all(isinstance(call, ast.Call) and ast.unparse(call.func).endswith(_EXISTS) for call in calls)


def writers(program: Mapping[str, Source]) -> Iterator[Access]:
    uses = [(path, use) for path, source in program.items() for use in source.references.values()]
    for path, use in uses:
        yield from (Access(path, use.node.lineno, found) for found, names in _WRITERS.items() if _is(names, use))
        if _is(_TRAINERS, use):
            yield from (Access(path, use.node.lineno, found, is_by_product=True) for found in _FILE_NAMES)
    has_saver = any(use.name == "tensorflow.train.Saver" for _, use in uses)
    for path, source in program.items():
        for member in (node for node in source.nodes(ast.Attribute) if node not in source.references):
            if member.attr in _WRITING_METHODS:
                yield Access(path, member.lineno, _WRITING_METHODS[member.attr])
            elif member.attr == "save" and has_saver and _may_save_graph(member, source.parents[member]):
                yield Access(path, member.lineno, Format.META_GRAPH, is_by_product=True)


def names_tensors(source: Source) -> bool:
    """Whether the author named an op, which is how a reader of the graph finds it. Variables do not count."""
    return any(use.call and _makes_op(use) and _has_name(use, use.call) for use in source.references.values())


def _makes_op(use: Reference) -> bool:
    is_other = use.name in STATEFUL_NAMES or use.name.endswith(("Variable", "_scope", "write_graph"))
    return use.name.startswith("tensorflow.") and not is_other and not _is(_NOT_OPS, use)


def _has_name(use: Reference, call: ast.Call) -> bool:
    name = relative(use.name)
    by_position = list(catalog.tf1_parameters(name))[: len(call.args)] if name in catalog.TF1 else []
    return "name" in (*by_position, *(keyword.arg for keyword in call.keywords))


def _is(names: re.Pattern[str], use: Reference) -> bool:
    package, _, name = use.name.partition(".")
    return package == "tensorflow" and bool(names.fullmatch(name))


def _loads_objects(use: Reference) -> bool:
    """TensorFlow 2's `saved_model.load` takes no Session, and reads a native export as well."""
    return use.name.endswith(".load") and use.call is not None and len(use.call.args) + len(use.call.keywords) < 3


def _named_files(source: Source, text: ast.Constant) -> list[Format]:
    parent = source.parents[text]
    if not isinstance(text.value, str) or isinstance(parent, ast.Expr) or getattr(parent, "arg", "") == "help":
        return []
    if text.value == "meta" and not isinstance(parent, ast.Dict | ast.Subscript):  # an ending, and no key
        return [Format.META_GRAPH]
    return [found for found, name in _FILE_NAMES.items() if name.search(text.value)]


def _may_save_graph(method: ast.Attribute, call: ast.AST) -> bool:
    """A Saver's `save` takes a Session and a path, and writes the graph unless it is told not to."""
    if not isinstance(call, ast.Call) or call.func is not method:
        return True
    given = [ast.unparse(argument) for argument in (*call.args, *call.keywords)]
    return (len(given) > 1 or any(text.startswith("*") for text in given)) and "write_meta_graph=False" not in given
