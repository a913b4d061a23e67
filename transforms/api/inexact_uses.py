"""Uses of a TF1 name that its native replacement would get wrong. Each sends the program down a rung."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.analysis.tensorflow.names.support_names import UNSUPPORTED_ARGUMENTS
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.support_sources import parsed

Use = tuple[ast.AST, str]

_ADVICE = "The program keeps TensorFlow's own code for it. To be native, write it another way."
# The analysis follows what a call adds to its usual collection, and to no other.
_USUAL_COLLECTIONS = {
    "activity_regularizer": "",
    "loss_collection": "LOSSES",
    "metrics_collections": "",
    "outputs_collections": "",
    "updates_collections": "UPDATE_OPS",
}
_VARIABLES = ("tensorflow.Variable", "tensorflow.get_variable")
_SAVER = "as_saver_def export_meta_graph saver_def set_last_checkpoints set_last_checkpoints_with_time"
_SCOPE = "caching_device set_caching_device set_custom_getter set_partitioner set_use_resource"
# By a part of a TF1 name, the attributes that what it makes had, and that its replacement lacks.
_MISSING_ATTRIBUTES = {
    "Saver": _SAVER.split(),
    "variable_scope": _SCOPE.split(),
    "input_producer": ["dequeue_many", "dequeue_up_to", "enqueue", "enqueue_many", "size"],
}
# By a part of a TF1 name, the names beside which its replacement does not work.
_NOT_TOGETHER = {
    r"train\.(shuffle_)?batch$": r"VarLenFeature$|SparseTensor$",
    r"Reader$": r"Queue$",
    r"\.data\.": r"[Rr]agged",
}
# By a part of a TF1 name, the keywords that the methods of what it makes would refuse or pass over.
_KEYWORDS = {
    r"Layer$|Cell$": "partitioner",
    r"\.Variable$|get_(local_)?variable$": "synchronization",
    r"Estimator$|Exporter$|Classifier$|Regressor$": "as_text experimental_mode",
    r"Supervisor$|MonitoredTrainingSession$|learning\.train$": "is_chief",
    r"\.data\.|HashTable$|batch$|_producer$": "shared_name",
}


def check(plan: EditPlan) -> None:
    source = plan.source
    uses = [use for use in source.references.values() if package_of(use.name) == "tensorflow"]
    if not uses or not (plan.assume_tf1 or source.uses_compat):
        return
    found = [*_named_collections(source), *_lists_of_variables(source), *_in_company(source, uses)]
    found += _keywords_out_of_sight(source, uses)
    found += [each for use in uses for each in _of_one_use(source, use, relative(use.name))]
    for node, cause in found:
        plan.report(node, "TFM204", cause, _ADVICE, Status.COMPAT)


def _is_usual(value: ast.expr, key: str) -> bool:
    text = ast.unparse(value)
    return text in ("None", "[]") or bool(key) and (text.endswith(f"GraphKeys.{key}") or text == repr(key.lower()))


def _keywords(source: Source) -> list[tuple[str | None, ast.expr]]:
    """Wherever they stand, since `arg_scope`, `partial` and `**options` hand them on."""
    pairs = [(keyword.arg, keyword.value) for call in source.nodes(ast.Call) for keyword in call.keywords]
    pairs += [
        (str(literal(key)), value) for d in source.nodes(ast.Dict) for key, value in zip(d.keys, d.values, strict=True)
    ]
    return pairs


def _keywords_out_of_sight(source: Source, uses: list[Reference]) -> Iterator[Use]:
    """The unsupported ones, where they are not given in a plain call of the TF1 name."""
    names = {use.name for use in uses}
    refused = {
        keyword
        for pattern, keywords in _KEYWORDS.items()
        if any(re.search(pattern, name) for name in names)
        for keyword in keywords.split()
    }
    for use in (use for use in uses if use.name in UNSUPPORTED_ARGUMENTS):
        refused |= set() if use.call and Arguments(use.call).complete else UNSUPPORTED_ARGUMENTS[use.name]
    for name, value in _keywords(source) if refused else ():
        if name in refused and literal(value) not in ((True,) if name == "is_chief" else (None, False)):
            yield value, f"The native replacements do not support `{name}`"


def _named_collections(source: Source) -> Iterator[Use]:
    for name, value in _keywords(source):
        if name in _USUAL_COLLECTIONS and not _is_usual(value, _USUAL_COLLECTIONS[name]):
            holder = source.parents[source.parents[value]]
            if name != "activity_regularizer" or not source.callee(holder).startswith(("tensorflow.keras", "keras")):
                yield value, f"`{name}` adds to a collection in a way that native code does not follow"


def _lists_of_variables(source: Source) -> Iterator[Use]:
    for call in source.method_calls("minimize", "compute_gradients"):
        given = source.definition(Arguments(call).get("var_list"))
        if isinstance(given, ast.Dict | ast.DictComp) or source.callee(given) in _VARIABLES:
            yield call, "`var_list` is not a list"


def _in_company(source: Source, uses: list[Reference]) -> Iterator[Use]:
    for part, attributes in _MISSING_ATTRIBUTES.items():
        if any(use.name.endswith(part) for use in uses):
            for node in (node for node in source.nodes(ast.Attribute) if node.attr in attributes):
                if node.attr != "size" or source.callee(source.definition(node.value)).endswith(part):
                    yield node, f"The native replacement for `{part}` has no `{node.attr}`"
    for pattern, other in _NOT_TOGETHER.items():
        use = next((use for use in uses if re.search(pattern, use.name) and "Checkpoint" not in use.name), None)
        if use and (beside := next((use for use in uses if re.search(other, use.name)), None)):
            yield use.node, f"The native `{ast.unparse(use.node)}` does not work with `{ast.unparse(beside.node)}`"


def _of_one_use(source: Source, use: Reference, name: str) -> Iterator[Use]:
    written = f"`{ast.unparse(use.node)}`"
    if name.startswith("GraphKeys.") and not re.search(
        rf"\b{name.split('.')[1]}\b", "".join(parsed("collected").lines)
    ):
        yield use.node, f"Native code does not keep the collection {written}"
    if not use.call:
        return
    arguments, parent = Arguments(use.call, catalog.tf1_parameters(name)), source.parents[use.call]
    if name == "get_variable" and _is_tried(source, use.node):
        yield use.node, f"{written} is expected to raise, and in native code it finds or creates the variable"
    elif name.endswith(("zeros_initializer", "ones_initializer", "initializers.zeros", "initializers.ones")):
        is_called = getattr(parent, "func", None) is use.call or isinstance(parent, ast.Assign)
        if is_called and "dtype" in arguments:
            yield use.node, f"{written} is given a type, which TF2's does not keep"
    elif name == "train.Saver" and not re.search("2$", ast.unparse(arguments.get("write_version") or ast.Constant(2))):
        yield use.node, f"{written} may write the first format of checkpoints"
    elif package_of(name) == "layers":
        yield from ((use.node, f"{written} {reason}") for reason in _of_a_layer(source, use.call, arguments))
    elif package_of(name) in ("losses", "metrics", "summary"):
        usual = {**_USUAL_COLLECTIONS, "collections": "SUMMARIES", "key": "SUMMARIES", "updates_collections": ""}
        usual |= {"scope": ""} if ".get_" in name else {}
        for parameter, key in usual.items():
            if (value := arguments.get(parameter)) and not _is_usual(value, key):
                yield value, f"{written} is given `{parameter}`, which native code does not follow"


def _is_tried(source: Source, node: ast.AST) -> bool:
    handlers = (
        handler for parent in source.ancestors(node) if isinstance(parent, ast.Try) for handler in parent.handlers
    )
    return any(not handler.type or re.search("ValueError|Exception", ast.unparse(handler.type)) for handler in handlers)


def _of_a_layer(source: Source, call: ast.Call, arguments: Arguments) -> Iterator[str]:
    """Keras would take these in another sense."""
    if literal(arguments.get("bias_initializer")) is None and literal(arguments.get("use_bias")) is not False:
        yield "has no `bias_initializer`, which meant that of the variable scope"
    if (activation := arguments.get("activation")) and "hard_sigmoid" in ast.unparse(activation):
        yield "uses `hard_sigmoid`, which has another slope in Keras 3"
    if any(isinstance(literal(arguments.get(name)), str) for name in arguments.given if name.endswith("regularizer")):
        yield "is given a regularizer by name"
    if isinstance(axis := source.definition(arguments.get("axis")), ast.List | ast.Tuple) and len(axis.elts) > 1:
        yield "normalizes over several axes"
    if "momentum" in arguments and len(call.args) > 14:
        yield "is given `training` by position"
    size = source.definition(arguments.get("filters", "units"))
    if size and not isinstance(size, ast.Call) and any(isinstance(node, ast.Div) for node in ast.walk(size)):
        yield "is given a size that is a float"
