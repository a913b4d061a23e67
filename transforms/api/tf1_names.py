"""Decides what becomes of each use of a TF1 name in native code."""

import ast
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.graph_names import GRAPH_NAMES
from tfmigrate.analysis.tensorflow.names.meaning import exists_in_tf2, has_tf1_meaning, is_private, relative
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical, public_name, spellings
from tfmigrate.analysis.tensorflow.names.support_names import LIBRARY_NAMES, UNSUPPORTED_ARGUMENTS
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api import changed_results, early_cells, gone_names, renames
from tfmigrate.transforms.api.advice import advice_for
from tfmigrate.transforms.api.graph_mode import is_stand_in, loads_other_data, runs_in_compat
from tfmigrate.transforms.api.rules import (
    arithmetic,
    control_flow,
    flags,
    kernels,
    log_calls,
    neural,
    placement,
    structure,
    update_kernels,
)
from tfmigrate.transforms.api.rules.registry import MOSTLY_UNCHANGED, RULES
from tfmigrate.transforms.api.signatures import check_unseen_arguments, fit, refuse
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.blocks import with_comments_of
from tfmigrate.transforms.editing.importer import is_root
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries import moved_names

# Importing these signs their rules up.
RULE_MODULES = (arithmetic, control_flow, flags, kernels, neural, placement, structure, update_kernels)
LEFT_BY_GRAPH_PASS = "TFM201"
# TF2 has these too. The graph pass deals with the arguments that it lacks.
_SHARED_WITH_GRAPH_PASS = ("Variable", "name_scope", "gradients", "group", "control_dependencies")
# TF2 has something else under each of these names.
_NAMESAKES = (
    *("data.Iterator", "distribute.experimental.ParameterServerStrategy", "distribute.experimental.TPUStrategy"),
    *("lite.TFLiteConverter", "nn.ctc_loss", "saved_model.load", "saved_model.loader.load"),
    *("summary.audio", "summary.histogram", "summary.image", "summary.scalar", "summary.text"),
    "test.compute_gradient",
)
_SAME_IN_A_GRAPH = ("lookup.", "queue.", "train.ExponentialMovingAverage")
# Their rules change only the name, so it does not matter where they get their arguments.
_SAME_ARGUMENTS = {
    "py_func": "numpy_function",
    "set_random_seed": "random.set_seed",
    "random.set_random_seed": "random.set_seed",
}
# Worth renaming in TF2 code too.
_DEPRECATED = ("config.experimental_run_functions_eagerly",)
_GRAPH_MODE_METHODS = ("make_initializable_iterator", "make_one_shot_iterator", "test_session", "cached_session")


class Way(Enum):
    GRAPH = auto()
    SUPPORT = auto()
    FLAGS = auto()
    LOGGING = auto()
    RULE = auto()
    KERNEL = auto()
    STRING = auto()
    NUMBER = auto()
    SWITCH = auto()
    TF2 = auto()
    COMPAT = auto()
    REMOVED = auto()


@dataclass(frozen=True)
class Fate:
    way: Way
    # The TF1 name that decided it, which may be a prefix or another spelling of the one asked about.
    name: str
    # Relative to tf_support for SUPPORT, to tensorflow for TF2. It includes any trailing attributes.
    target: str = ""


@cache
def fate_of(name: str) -> Fate:
    """`name` is a public TF1 name, relative to the package."""
    names = spellings(name)
    if any(catalog.longest_prefix(f"tensorflow.{spelling}", GRAPH_NAMES) for spelling in names):
        return Fate(Way.GRAPH, name)
    for spelling in names:
        prefix = relative(catalog.longest_prefix(f"tensorflow.{spelling}", LIBRARY_NAMES) or "")
        if prefix and not catalog.longest_prefix(name, (*_SHARED_WITH_GRAPH_PASS, "keras")):
            return Fate(Way.SUPPORT, prefix, LIBRARY_NAMES[f"tensorflow.{prefix}"] + spelling.removeprefix(prefix))
    if package_of(name) == "flags":
        return Fate(Way.FLAGS, name)
    if package_of(name) == "logging" and relative(name) in log_calls.MEMBERS:
        return Fate(Way.LOGGING, name)
    if kernels.private_kernel(name):
        return Fate(Way.KERNEL, name)
    if ruled := next((spelling for spelling in names if spelling in RULES), None):
        return Fate(Way.RULE, ruled)
    if name in renames.SWITCHES:
        return Fate(Way.SWITCH, name)
    for spelling in names:
        if spelling in renames.STRINGS:
            return Fate(Way.STRING, spelling, renames.STRINGS[spelling])
        if spelling in renames.NUMBERS:
            return Fate(Way.NUMBER, spelling, str(renames.NUMBERS[spelling]))
        if helped := catalog.longest_prefix(spelling, renames.HELPERS):
            return Fate(Way.SUPPORT, helped, renames.HELPERS[helped] + spelling.removeprefix(helped))
    known = catalog.longest_prefix(name, catalog.TF1)
    if known is None:
        return Fate(Way.TF2, name, name) if exists_in_tf2(name) else _unavailable(name)
    successor = renames.RENAMES.get(known) or catalog.TF1[known].successor
    if successor and known not in _NAMESAKES:
        return Fate(Way.TF2, known, successor + name.removeprefix(known))
    return _unavailable(name)


def _unavailable(name: str) -> Fate:
    return Fate(Way.COMPAT if runs_in_compat(name) else Way.REMOVED, name)


def retire_imports(plan: EditPlan) -> None:
    moved_names.claim(plan)
    plan.importer.retire(lambda binding: is_stale(plan, binding), lambda binding: _successor(plan, binding))


def _leave_keras_2(plan: EditPlan) -> None:
    """Takes out what an earlier fallback put in for its layers and cells."""
    references = plan.source.references.values()
    if not (calls := list(filter(is_stand_in, references))):
        return
    for reference in calls:
        plan.remove_call(reference)
    for reference in (r for r in references if r.spelled == "os.environ"):
        statement = plan.source.statement_of(reference.node)
        if ast.unparse(statement) == "os.environ['TF_USE_LEGACY_KERAS'] = '1'":
            plan.replaced.add(reference)
            plan.edit_statement(statement, lambda old: with_comments_of(old, []))


def migrate_names(plan: EditPlan) -> None:
    _leave_keras_2(plan)
    for reference in plan.source.references.values():
        if package_of(reference.spelled) != "tensorflow" or reference in plan.replaced or reference in plan.settled:
            continue
        if is_root(reference.binding) and canonical(reference.spelled) == "tensorflow":
            plan.respell(reference, "tensorflow")
        elif has_tf1_meaning(plan.source, reference, plan.assume_tf1) or relative(reference.name) in _DEPRECATED:
            _migrate(plan, reference)
        elif plan.had_graph and reference.name in LIBRARY_NAMES:
            _migrate_shared(plan, reference)
    gone_names.report_fenced(plan)
    update_kernels.compare_graphs(plan)
    for attribute in plan.source.nodes(ast.Attribute) if plan.assume_tf1 or plan.source.uses_compat else ():
        if attribute.attr in _GRAPH_MODE_METHODS and attribute not in plan.source.references:
            advice = "Iterate over a dataset itself, and call ops directly."
            plan.report(attribute, LEFT_BY_GRAPH_PASS, f"`{attribute.attr}` needs a TF1 graph", advice, Status.COMPAT)


def is_stale(plan: EditPlan, binding: Binding) -> bool:
    if package_of(binding.target) != "tensorflow":
        return False
    name = relative(binding.target)
    if is_private(name):
        return (plan.assume_tf1 or plan.source.uses_compat) and not (
            binding.local == "*" and is_private(relative(public_name(binding.target)))
        )
    tf1_module = plan.assume_tf1 and catalog.TF1_MODULES.get(name) is False
    if isinstance(binding.statement, ast.Assign) or binding.local == "*":
        return tf1_module or not exists_in_tf2(name)
    return tf1_module or not exists_in_tf2(name) or (plan.assume_tf1 and fate_of(name).target != name)


def _successor(plan: EditPlan, binding: Binding) -> str | None:
    fate = fate_of(relative(public_name(binding.target)))
    if binding.local == "*":
        return None
    if fate.way is Way.FLAGS:
        return flags.successor(plan, public_name(binding.target))
    if fate.way is Way.SUPPORT:
        return f"{SUPPORT}.{fate.target}" if fate.target.count(".") < 2 else None
    return support_module(relative(public_name(binding.target)))


@cache
def support_module(name: str) -> str | None:
    """The support module that has a whole TF1 module's members under their own names."""
    prefix = f"tensorflow.{name}."
    members = {old.removeprefix(prefix): new for old, new in LIBRARY_NAMES.items() if old.startswith(prefix)}
    modules = {new.removesuffix(f".{member}") for member, new in members.items()}
    return f"{SUPPORT}.{modules.pop()}" if len(modules) == 1 and "." not in min(modules) else None


def _migrate(plan: EditPlan, reference: Reference) -> None:
    name = relative(reference.name)
    fate = Fate(Way.REMOVED, name) if loads_other_data(reference) else fate_of(name)
    early_cells.check(plan, reference)
    if changed_results.keep_result(plan, reference):
        return
    if fate.way is Way.SUPPORT:
        plan.respell(reference, f"{SUPPORT}.{fate.target}")
        _check_support_arguments(plan, reference, fate.name)
        if package_of(fate.target) == "canned" and not (plan.assume_tf1 or reference.through_compat):
            advice = "If this is TF1 code, take the class from `tf.compat.v1.estimator`, and rewrite again."
            refuse(plan, reference, "had other defaults in TF2, and nothing shows that this is TF1 code", advice)
        if package_of(fate.target) == "schedules" and plan.source.enables_eager:
            advice = "Use the class from `keras.optimizers.schedules`."
            refuse(plan, reference, "gave a function under eager execution, and its replacement gives a value", advice)
    elif fate.way is Way.FLAGS:
        flags.migrate(plan, reference)
    elif fate.way is Way.LOGGING:
        log_calls.migrate(plan, reference)
    elif fate.way is Way.RULE:
        _apply_rule(plan, reference, fate.name)
    elif fate.way is Way.KERNEL and reference.call and Arguments(reference.call).complete:
        kernels.call_private_kernel(plan, reference, reference.call)
    elif fate.way is Way.STRING:
        plan.substitute(reference, f'"{fate.target}"')
    elif fate.way is Way.NUMBER:
        plan.substitute(reference, fate.target)
    elif fate.way is Way.TF2:
        _rename(plan, reference, fate)
    elif fate.way is not Way.SWITCH or not plan.remove_call(reference):
        _leave(plan, reference, fate)


def _migrate_shared(plan: EditPlan, reference: Reference) -> None:
    """A name that TF2 has too, in a file that may be for either. The graph pass takes it for TF1's."""
    name = relative(reference.name)
    if name.startswith(_SAME_IN_A_GRAPH):
        _migrate(plan, reference)
    elif fate_of(name).way is Way.SUPPORT and not name.endswith("_initializer"):
        cause = f"`tf.{name}` differs between TensorFlow 1 and 2, and this file may be for either"
        advice = "Take it from `tf.compat.v1` if that is what it meant."
        plan.report(reference.node, "TFM202", cause, advice, Status.COMPAT)


def _check_support_arguments(plan: EditPlan, reference: Reference, name: str) -> None:
    if not reference.call or f"tensorflow.{name}" not in UNSUPPORTED_ARGUMENTS:
        return
    defaults = catalog.tf1_parameters(name)
    arguments = Arguments(reference.call, defaults)
    for parameter in sorted(UNSUPPORTED_ARGUMENTS[f"tensorflow.{name}"]):
        if (value := arguments.get(parameter)) and ast.unparse(value) != (defaults.get(parameter) or "None"):
            reason = f"is given `{parameter}`, which its native replacement does not support"
            refuse(plan, reference, reason, f"Leave `{parameter}` out if the program can do without it.")


def _apply_rule(plan: EditPlan, reference: Reference, name: str) -> None:
    successor = catalog.TF1[name].successor if name in catalog.TF1 else None
    arguments = plan.arguments(reference.call, catalog.tf1_parameters(name)) if reference.call else None
    if arguments and (arguments.complete or name in MOSTLY_UNCHANGED):
        if target := RULES[name](plan, reference, arguments):
            fit(plan, reference, arguments, target)
    elif name in renames.HELPERS:
        plan.respell(reference, f"{SUPPORT}.{renames.HELPERS[name]}")
    elif name in MOSTLY_UNCHANGED and successor:
        plan.respell(reference, f"tensorflow.{successor}")
    elif name in arithmetic.CASTS:
        arithmetic.cast_function(plan, reference, name)
    elif name in _SAME_ARGUMENTS:
        plan.respell(reference, f"tensorflow.{_SAME_ARGUMENTS[name]}")
    else:
        if not is_private(name):
            plan.respell(reference, f"tensorflow.compat.v1.{name}")
        refuse(plan, reference, "gets its arguments elsewhere, and they need changes", "Call it directly.")


def _rename(plan: EditPlan, reference: Reference, fate: Fate) -> None:
    if fate.name != relative(reference.name) or fate.name not in catalog.TF1:
        plan.respell(reference, f"tensorflow.{fate.target}")
        return
    earlier = len(plan.findings)
    if reference.call:
        arguments = plan.arguments(reference.call, catalog.tf1_parameters(fate.name))
        fit(plan, reference, arguments, fate.target)
    else:
        plan.respell(reference, f"tensorflow.{fate.target}")
    if fate.name in _SHARED_WITH_GRAPH_PASS:
        plan.findings[earlier:] = [replace(f, code=LEFT_BY_GRAPH_PASS) for f in plan.findings[earlier:]]
    elif not reference.call or not arguments.complete:
        check_unseen_arguments(plan, reference, fate.name, fate.target)


def _leave(plan: EditPlan, reference: Reference, fate: Fate) -> None:
    name, written = fate.name, ast.unparse(reference.node)
    if fate.way is Way.REMOVED and gone_names.fence_off(plan, reference):
        return
    if not is_private(name):
        in_compat = fate.way is not Way.REMOVED and package_of(name) != "contrib"
        plan.respell(reference, f"tensorflow.compat.v1.{name}" if in_compat else f"tensorflow.{name}")
    if fate.way is Way.GRAPH:
        advice = "Build the model in a `tf.function`, with its inputs as parameters and its variables outside it."
        plan.report(reference.node, LEFT_BY_GRAPH_PASS, f"`{written}` needs a TF1 graph", advice, Status.COMPAT)
    elif fate.way is Way.REMOVED:
        gone_names.report_removed(plan, reference)
    elif is_private(name):
        advice = advice_for(name) or ""
        plan.report(reference.node, "TFM205", f"`{written}` is private to TensorFlow", advice, Status.COMPAT)
    else:
        advice = advice_for(name) or "Name each member where it is used, instead of passing the module around."
        plan.report(reference.node, "TFM202", f"`tf.{name}` has no native rewrite", advice, Status.COMPAT)
