"""A replacement takes TF 1.15's parameters, by their names, in their places and with their defaults, and reads them."""

import ast
import dis
import inspect
import json
import re

import pytest
from record_signatures import FILE, replaced
from support_harness import resolve

from tfmigrate import pipeline
from tfmigrate.analysis.tensorflow.names.support_names import UNSUPPORTED_ARGUMENTS
from tfmigrate.core.findings import Status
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

# The parameters that a replacement may take and never read, and why that cannot show in a number.
WITHOUT_EFFECT = {
    "labels of ops": "name scope values",
    "placement, order of execution and waits": """
        aggregation_method caching_device capacity clear_devices colocate_gradients_with_ops flush_secs gate_gradients
        max_queue max_wait_secs num_threads queue_capacity ready_for_local_init_op ready_op recovery_wait_secs
        restore_sequentially session_config sharded startup_delay_steps stop_grace_period_secs use_locking use_resource
    """,
    "checks that a program which ran has passed": """
        allow_nan_stats check_inner_dims_defined conv_dims conv_ndims dtype element_shape expected_shape input_shape
        input_size lookup_key_dtype support_reverse validate_args
    """,
    "unused in TF 1.15 too": "_ estimator initializer initializers size target_column test_with_fake_data",
    "only beside an option that steps down": """
        aggregation kmc2_chain_length norm_gain norm_shift renorm_clipping renorm_momentum
    """,
    "they step down": "shared_name synchronization",
    "the same values by another way": "mean_close_to_zero use_dynamic_rnn loss_reduction checkpoint_format_version",
    "files of graphs, which native code does not write": "filename graph graph_def",
    "timing decided the order in TF 1.15": "min_after_dequeue",
    "TPUs and clusters": """
        batch_axis eval_on_tpu export_saved_model_api_version export_to_cpu export_to_tpu
        check_interval_secs checkpoint_and_export continuous_eval_throttle_secs delay_workers_by_global_step
        eval_delay_secs gpu_memory_fraction local_eval_frequency log_device_placement num_cores opt
        train_steps_per_iteration wait_after_file_check_secs
    """,
}


def named_by(module):
    """The words of a module and of those that it imports from, where `*args` and `**options` end up."""
    modules = {module, *(origin for origin, _ in parsed(module).imported.values())}
    return set(re.findall(r"\w+", "".join(map(flat_text, modules))))


def unread_by(function):
    code = getattr(function, "__code__", None)
    if code is None or "locals" in code.co_names:
        return set()
    loaded = {step.argval for step in dis.get_instructions(code) if step.opname.startswith("LOAD_FAST")}
    return set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) - loaded - set(code.co_cellvars)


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
    unread = unread_by(getattr(maker, "__func__", maker or function))
    for place, (parameter, _, default) in enumerate(item.partition("=") for item in RECORDED[name].split()):
        if parameter in UNSUPPORTED_ARGUMENTS.get(f"tensorflow.{name}", ()) and not target.startswith(
            ("contrib.", "tf_")
        ):
            continue
        if place < len(placed) and placed[place] != parameter:
            yield f"has {placed[place]} in the place of {parameter}"
            return
        if parameter in unread and parameter not in " ".join(WITHOUT_EFFECT.values()).split():
            yield f"ignores {parameter}"
        if parameter not in by_name:
            if "VAR_KEYWORD" not in kinds or parameter not in named_by(module.rpartition(".")[2]):
                yield f"lacks {parameter}"
        elif default and by_name[parameter].default not in (ast.literal_eval(default.replace("-inf", "-1e999")), ...):
            yield f"has another default for {parameter} than {default}"


def test_replacements_take_the_parameters_of_tf1():
    pairs = [(name, target) for name, target in replaced() if name in RECORDED and not target.startswith(REWRITTEN)]
    assert len(pairs) > 600
    found = {f"{target} {fault}" for name, target in pairs for fault in faults(name, target)}
    assert not "\n".join(sorted(fault for fault in found if not re.match("|".join(EXCUSED), fault)))


@pytest.mark.parametrize(
    ("line", "keyword"),
    [
        ("tf.get_variable('w', [4], partitioner=split)", "partitioner"),
        ("functools.partial(tf.get_variable, partitioner=split)('w', [4])", "partitioner"),
        ("tf.get_variable('w', [4], **{'partitioner': split})", "partitioner"),
        ("tf.layers.batch_normalization(tf.ones([4, 2]), **dict(virtual_batch_size=2))", "virtual_batch_size"),
        ("tf.layers.Layer().add_weight('w', [4], partitioner=split)", "partitioner"),
        ("tf.Variable(1.0, synchronization=tf.VariableSynchronization.ON_READ)", "synchronization"),
        ("tf.data.Dataset.range(2).make_initializable_iterator(shared_name='rows')", "shared_name"),
        ("tf.train.Supervisor(is_chief=len(sys.argv) == 1)", "is_chief"),
    ],
)
def test_an_unsupported_option_is_found_before_the_program_runs(line, keyword):
    opening = "import functools, sys\nimport tensorflow as tf\nsplit = lambda shape, dtype: [2]\n"
    text = f"{opening}{line}\ntf.Session().run([])\n"
    (program,) = pipeline.migrate({"main.py": text}, pipeline.Options())
    assert program.status in (Status.TRACED, Status.COMPAT)
    assert any(finding.line == 4 and keyword in finding.cause for finding in program.findings)
