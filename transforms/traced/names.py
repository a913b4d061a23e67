"""Gives a file plain `import tensorflow as tf`. A name with a TensorFlow 2 twin takes it; the rest say `compat.v1`."""

import ast
import re
from pathlib import Path

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import is_private, relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.transforms.api.graph_mode import STAND_INS
from tfmigrate.transforms.api.renames import SWITCHES
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.importer import Import, is_root
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.traced.sizes import read_sizes, used_as_dimensions

IN_TRACE = {
    "placeholder": "input",
    "placeholder_with_default": "optional_input",
    "sparse_placeholder": "sparse_input",
    "sparse.placeholder": "sparse_input",
    "Session": "Weights",
    "InteractiveSession": "interactive",
    "get_default_session": "default_weights",
    "reset_default_graph": "reset",
    "train.Saver": "Saver",
    "train.import_meta_graph": "import_meta_graph",
    "test.TestCase": "TestCase",
    "python.client.session.register_session_run_conversion_functions": "register_composite",
}
IN_LOOPS = {
    "train.Supervisor": "Supervisor",
    "train.MonitoredTrainingSession": "monitored_training",
    "train.MonitoredSession": "monitored",
    "train.SingularMonitoredSession": "monitored_once",
    "train.ChiefSessionCreator": "start",
}
# `compat.v1` and TensorFlow 2 export the very same object. scripts/derive_twins.py writes the list.
_LINES = Path(__file__).with_name("twins.txt").read_text().splitlines()
_TWINS = {line.split()[0]: line.split()[-1] for line in _LINES}
# TensorFlow 2 has another function of this name, which does the same for the arguments that it still takes.
_ALIKE = re.compile(
    r"(math\.)?(reduce_\w+|argm(ax|in)|count_nonzero)$|(expand_dims|squeeze|shape|size|(zeros|ones)_like|pad|transpose)$"
    r"|(gather|gather_nd|norm|boolean_mask|convert_to_tensor|gradients|constant|Variable|name_scope)$"
    r"|nn\.((log_)?softmax|conv2d|moments|l2_normalize|(sigmoid|sparse_softmax)_cross_entropy_with_logits)$"
)
_MEANS_SOMETHING_ELSE = {"constant": ("shape",), "Variable": ("validate_shape", "constraint", "shape")}
_COMPAT = "tensorflow.compat.v1"


def modernized(
    path: str, text: str, source: Source, trace: str, is_tf1: bool, keeps_root: bool
) -> tuple[str, set[str]]:
    """The new text, and the `compat.v1` names in it. With `keeps_root`, `tf` goes on meaning `compat.v1`."""
    plan = EditPlan(path, source, False, imported=True)
    uses = [use for use in source.references.values() if package_of(use.spelled) == "tensorflow"]
    roots = [binding for binding in source.bindings if is_root(binding) and binding.local == "tf"]
    moved = set() if keeps_root else {b for b in roots if b.target == _COMPAT or is_tf1 and not b.statement}
    plan.importer.rebound |= {binding for binding in moved if binding.statement}
    plan.importer.needed |= set(source.bindings)
    lines = [node.lineno for node in source.nodes(ast.Name) if node.id == trace and _runs_at_once(source, node)]
    remaining, needs_trace = set(), trace in source.used_names
    for use in uses:
        name = relative(use.name)
        if name in SWITCHES and use.call and plan.remove_call(use):
            continue
        prefix = catalog.longest_prefix(name, IN_TRACE)
        if prefix and (use.through_compat or is_tf1):
            plan.substitute(use, f"{trace}.{IN_TRACE[prefix]}{name.removeprefix(prefix)}")
            lines += [use.node.lineno] if _runs_at_once(source, use.node) else []
            needs_trace = True
            if isinstance(use.binding.statement, ast.ImportFrom) and use.binding.target == use.spelled:
                plan.importer.stale[use.binding] = None
                plan.importer.needed.discard(use.binding)
        elif loop := catalog.longest_prefix(name, IN_LOOPS):
            plan.respell(use, f"{SUPPORT}.trace_loops.{IN_LOOPS[loop]}{name.removeprefix(loop)}")
        elif use.binding in moved:
            written = relative(canonical(use.spelled))
            twin = _twin(written, use)
            plan.substitute(use, f"tf.{twin or f'compat.v1.{written}'}".rstrip("."))
            remaining |= set() if twin else {written}
        elif use.through_compat:
            remaining.add(name)
    for alias in (binding.statement for binding in source.bindings if isinstance(binding.statement, ast.Assign)):
        root = next(node for node in ast.walk(alias.value) if isinstance(node, ast.Name))
        if root.id == "tf" and moved and ".compat." not in ast.unparse(alias.value):  # `nn = tf.nn`
            plan.replace(root, "tf.compat.v1")
    _choose_keras_2_locally(plan)
    read_sizes(plan)
    dimensions = used_as_dimensions(source) if is_tf1 else []
    for size in dimensions:
        plan.replace(size, f"{trace}.dimension({{0}})", size)
    _look_up_variables(plan, trace)
    if needs_trace or dimensions or _lookups(source):
        lines += [node.lineno for node in (*dimensions, *_lookups(source)) if _runs_at_once(source, node)]
        plan.importer.added[None].add(Import(f"{SUPPORT}.trace", trace))
        plan.importer.first_need = min([plan.importer.first_need, *lines])
    edit_imports(plan)
    return plan.apply(text).text, {catalog.longest_prefix(name, catalog.TF1) or name for name in remaining} - {""}


def _choose_keras_2_locally(plan: EditPlan) -> None:
    """The environment variable would also change `tf.keras` for a program that imports this one."""
    source = plan.source
    uses = [use for use in source.references.values() if use.spelled.startswith(f"{_COMPAT}.keras")]
    for statement in source.nodes(ast.Assign) if uses else ():
        if "environ['TF_USE_LEGACY_KERAS'] = '1'" in ast.unparse(statement) and statement in source.tree.body:
            (os,) = (source.references[node] for node in ast.walk(statement) if node in source.references)
            plan.edits.remove(statement)
            plan.replaced.add(os)
            if sum(use.binding is os.binding for use in source.references.values()) == 1:
                plan.importer.stale[os.binding] = None
                plan.importer.needed.discard(os.binding)
            for module, function in {"keras": "for_keras", **STAND_INS}.items():
                use = next((r for r in source.references.values() if r.spelled.startswith(f"{_COMPAT}.{module}")), None)
                if use and not any(r.name.endswith(f"stand_ins.{function}") for r in source.references.values()):
                    after = use.binding.statement or statement
                    plan.define(f"{plan.spell(f'{SUPPORT}.stand_ins.{function}', use)}()", after)


def _runs_at_once(source: Source, node: ast.AST) -> bool:
    return isinstance(source.scope_of(node), ast.Module | ast.ClassDef)


def _twin(name: str, use: Reference) -> str | None:
    if name.startswith("compat.") or is_private(name) or name == "__version__":
        return name.removeprefix("compat.v2.")
    if prefix := catalog.longest_prefix(name, _TWINS):
        return _TWINS[prefix] + name.removeprefix(prefix)
    call = use.call
    if name == "Variable" and not call:  # no resource variable is an instance of the old class
        return name
    if not call or not _ALIKE.match(name) or any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    old, new = list(catalog.tf1_parameters(name)), list(catalog.tf2_parameters(name))
    if name in ("Variable", "name_scope"):
        old, new = ["first"], ["first", "name", "dtype", "trainable"] if name == "Variable" else ["first"]
    if name == "name_scope" and not (call.args and isinstance(getattr(call.args[0], "value", None), str)):
        return None
    given = [*old[: len(call.args)], *(keyword.arg for keyword in call.keywords)]
    # The first parameters kept their places, though not always their names.
    keeps_places = len(call.args) <= len(old) and old[2 : len(call.args)] == new[2 : len(call.args)]
    is_plain = all(keyword.arg in new for keyword in call.keywords) and len(call.args) <= len(new)
    return name if keeps_places and is_plain and not set(given) & {*_MEANS_SOMETHING_ELSE.get(name, ())} else None


def _lookups(source: Source) -> list[ast.Call]:
    """Calls of `get_tensor_by_name` that may mean a variable, in a file that goes on to compute with TensorFlow."""
    calls = [call for call in source.method_calls("get_tensor_by_name") if len(call.args) == 1]
    names = [use.name for use in source.references.values() if use.call] if calls else []
    computes = any(
        relative(name) in catalog.KERNELS or _ALIKE.match(relative(name)) or "matmul" in name for name in names
    )
    return [call for call in calls if computes or isinstance(source.parents[call], ast.BinOp)]


def _look_up_variables(plan: EditPlan, trace: str) -> None:
    for call in _lookups(plan.source):
        plan.method_to_function(call, f"{trace}.by_name")
