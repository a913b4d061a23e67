"""What the engine does not do. A program that needs any of it keeps its Sessions."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.traced.index import Index, Origin

_NAMES = {
    r"train\.(Server|WorkerSessionCreator|SyncReplicasOptimizer)\b|contrib\.tpu\.(rewrite|initialize_system)": (
        "runs the graph on several processes"
    ),
    r"train\.Session(Manager|Creator)\b|.*DebugWrapperSession$|Session\.|python\.client\.session\.\w*Session$": (
        "makes or wraps Sessions itself"
    ),
    r".*keras\.backend\.(\w+\.)?([gs]et_session|clear_session|function|eval|(batch_)?[gs]et_value)$": (
        "runs the graph in the Session of Keras"
    ),
    r"(get|delete)_session_(handle|tensor)$": "keeps tensors in a Session",
    r"lite\.\w+\.from_(session|frozen_graph|saved_model)$": "opens a Session",
}
_MODELS = re.compile(r"keras\.(models\.|Model$|Sequential$|applications\.)")
_RUN_A_MODEL = re.compile(r"(fit|predict|evaluate)(_generator|_classes|_proba)?$|\w+_on_batch$|(load|save)_weights$")
_IN_OLD_CONTROL_FLOW = re.compile(r"[\w./-]+/(Exit|Merge|Switch|TensorArrayReadV3)(_\d+)?:\d+")
_RUN_A_LAYER = ("get_weights", "set_weights")
# They open Sessions of their own, or build in a graph of their own choice.
_FRAMEWORKS = ("tflearn", "tensorlayer", "edward", "tensorpack", "gpflow", "stable_baselines", "horovod", "cleverhans")


def refusals(index: Index) -> Iterator[Blocked]:
    references = [use for source in index.files.values() for use in source.references.values()]
    for use in references:
        name = use.name.removeprefix("tensorflow.")
        for pattern, what in _NAMES.items() if index.tf_name(use.node) or name.startswith("keras.") else ():
            if re.match(pattern, name):
                yield index.blocked(use.node, f"`{ast.unparse(use.node)}` {what}")
        if "compat.v2.summary." in use.spelled:
            yield index.blocked(use.node, f"`{ast.unparse(use.node)}` puts a summary of TensorFlow 2 in a graph")
        if name.partition(".")[0] in _FRAMEWORKS and index.library(use.node):
            yield index.blocked(use.node, f"`{ast.unparse(use.node)}` belongs to a library that needs a Session")
        if name in ("Session", "InteractiveSession") and isinstance(index.parent(use.node), ast.ClassDef):
            yield index.blocked(use.node, "this class extends Session")
    making = {
        outer for use in references if "placeholder" in use.name for outer in index.source(use.node).ancestors(use.node)
    }
    for decorator in (one for function in index.nodes(ast.FunctionDef) for one in function.decorator_list):
        if not making.isdisjoint(index.targets(decorator.func if isinstance(decorator, ast.Call) else decorator)):
            yield index.blocked(decorator, "this decorator makes placeholders, and a definition stands in no record")
    is_building = any(use.name.endswith(".placeholder") for use in references)
    for text in index.nodes(ast.Constant) if is_building else ():
        if isinstance(text.value, str) and _IN_OLD_CONTROL_FLOW.fullmatch(text.value):
            yield index.blocked(text, f"only old control flow makes a tensor with the name `{text.value}`")
    has_models = any(_MODELS.search(use.name) for use in references)
    has_layers = has_models or any("keras.layers." in use.name for use in references)
    for call in index.nodes(ast.Call):
        if isinstance(call.func, ast.Attribute) and not index.targets(call.func) and not index.library(call.func):
            method, receiver = call.func.attr, call.func.value
            is_run = has_models and _RUN_A_MODEL.match(method) or has_layers and method in _RUN_A_LAYER
            if is_run and index.origin(receiver) is not Origin.FOREIGN:
                yield index.blocked(call, f"Keras runs `{method}` in a Session of its own")
            if method == "__enter__" and ast.unparse(receiver).endswith("as_default()"):
                yield index.blocked(call, "this block is entered and never left")
        if any(
            k.arg in ("is_chief", "session_manager", "session_wrapper") and literal(k.value) is not True
            for k in call.keywords
        ):
            yield index.blocked(call, "this may wait for another process to start the variables")
        if any(keyword.arg in ("timeout_in_ms", "operation_timeout_in_ms") for keyword in call.keywords):
            yield index.blocked(call, "a step cannot be given a time limit")
