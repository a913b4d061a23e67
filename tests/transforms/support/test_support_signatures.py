"""A replacement takes TF 1.15's parameters: by their names, in their places and with their defaults."""

import ast
import inspect
import json
import re

from record_signatures import FILE, replaced
from support_harness import resolve

from tfmigrate.analysis.tensorflow.names.support_names import UNSUPPORTED_ARGUMENTS
from tfmigrate.transforms.support_sources import flat_text, parsed

RECORDED = json.loads(FILE.read_text())
# The graph pass rewrites these calls, or programs get these objects without calling the class.
REWRITTEN = ("iterators.Iterator", "scopes.VariableScope", "serving.simple_save", "training_loops.Scaffold")
# What this test cannot see through, or where a difference has no effect.
EXCUSED = (
    r"layers\.[Ss]eparable\w+ lacks (depth|point)wise_",  # the names are put together from two parts
    r"(queues\.\w+Queue|lookup\.TextFileInitializer|.*streaming_sparse_\w+) lacks",  # handed on to TensorFlow
    r"contrib\.learn\.RunConfig lacks (protocol|session_creation)",  # handed on to the Estimator's
    r"input_queues\.\w+ lacks (cancel_op|summary_name)",  # taken and not needed
    r"tpu_estimator\.CrossShardOptimizer",  # always raises
    r"lookup\.HashTable has shared_name in the place of name",  # neither is used
    r".* has another default for (name|\w+_secs|\w+_op|global_step) ",  # a label, a wait, a mark for "not given"
    r"(layers\.Flatten|serving\.build_signature_def|weight_store\.store\.get_local) has another default",  # for None
)


def named_by(module):
    """The words of a module and of those that it imports from, where `*args` and `**options` end up."""
    modules = {module, *(origin for origin, _ in parsed(module).imported.values())}
    return set(re.findall(r"\w+", "".join(map(flat_text, modules))))


def faults(name, target):
    function = inspect.unwrap(resolve(target))
    module = getattr(function, "__module__", "")
    if not module.startswith("tfmigrate"):  # TensorFlow's own
        return
    makers = (vars(kind).get(key) for kind in getattr(function, "__mro__", ()) for key in ("__init__", "__new__"))
    maker = next(filter(None, makers), None)
    ours = list(inspect.signature(getattr(maker, "__func__", maker or function)).parameters.values())[bool(maker) :]
    kinds, by_name = {each.kind.name for each in ours}, {each.name: each for each in ours}
    placed = [each.name for each in ours if each.kind is each.POSITIONAL_OR_KEYWORD]
    for place, (parameter, _, default) in enumerate(item.partition("=") for item in RECORDED[name].split()):
        if parameter in UNSUPPORTED_ARGUMENTS.get(f"tensorflow.{name}", ()) and not target.startswith(
            ("contrib.", "tf_")
        ):
            continue
        if place < len(placed) and placed[place] != parameter:
            yield f"has {placed[place]} in the place of {parameter}"
            return
        if parameter not in by_name:
            if "VAR_KEYWORD" not in kinds or parameter not in named_by(module.rpartition(".")[2]):
                yield f"lacks {parameter}"
        elif default and by_name[parameter].default not in (ast.literal_eval(default.replace("-inf", "-1e999")), ...):
            yield f"has another default for {parameter} than {default}"


def test_replacements_take_the_parameters_of_tf1():
    pairs = [(name, target) for name, target in replaced() if name in RECORDED and not target.startswith(REWRITTEN)]
    assert len(pairs) > 600
    found = {f"{target} {fault}" for name, target in pairs for fault in faults(name, target)}
    assert sorted(fault for fault in found if not re.match("|".join(EXCUSED), fault)) == []
