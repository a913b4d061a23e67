"""Brings the private, contrib and duplicate spellings of a TF1 name to one public name."""

import re
from functools import cache

from tfmigrate.analysis.tensorflow.names import catalog

_CELLS = """
    BasicLSTMCell BasicRNNCell DeviceWrapper DropoutWrapper GRUCell LSTMCell LSTMStateTuple MultiRNNCell RNNCell
    ResidualWrapper
"""
_DISTRIBUTIONS = """
    Bernoulli Beta Categorical Dirichlet DirichletMultinomial Distribution Exponential Gamma Laplace Multinomial Normal
    StudentT Uniform kl_divergence
"""
_DATA = """
    AUTOTUNE Counter CsvDataset RandomDataset Reducer SqlDataset TFRecordWriter bucket_by_sequence_length
    choose_from_datasets copy_to_device dense_to_sparse_batch enumerate_dataset get_single_element group_by_reducer
    group_by_window ignore_errors make_batched_features_dataset make_csv_dataset make_saveable_from_iterator
    map_and_batch parallel_interleave parse_example_dataset prefetch_to_device rejection_resample sample_from_datasets
    scan shuffle_and_repeat unbatch unique
"""
# Slim's star imports bring these along.
_IN_SLIM = "array_ops clip_ops control_flow_ops init_ops math_ops nn nn_ops random_ops variable_scope"
_REDUCTIONS = "all any logsumexp max mean min prod sum"
_SEQ2SEQ_MODULES = "attention_wrapper basic_decoder beam_search_decoder decoder helper loss"
EARLY_CELL_MODULES = ("contrib.rnn.core_rnn_cell", "contrib.rnn.python.ops.core_rnn_cell_impl")
_EARLY_WRAPPERS = "EmbeddingWrapper InputProjectionWrapper OutputProjectionWrapper"

# Each pair names one object, or a module whose members are the same objects.
SAME_AS = {
    **{f"contrib.rnn.{cell}": f"nn.rnn_cell.{cell}" for cell in _CELLS.split()},
    "contrib.linalg.LinearOperatorTriL": "linalg.LinearOperatorLowerTriangular",
    **{f"contrib.distributions.{name}": f"distributions.{name}" for name in _DISTRIBUTIONS.split()},
    **{f"python.ops.math_ops.reduce_{kind}": f"reduce_{kind}" for kind in _REDUCTIONS.split()},
    **{
        f"{module}.{cell}": f"contrib.rnn.{cell}"
        for module in EARLY_CELL_MODULES
        for cell in f"{_CELLS} {_EARLY_WRAPPERS}".split()
    },
    **{f"contrib.rnn.python.ops.{module}": "contrib.rnn" for module in ("core_rnn", "gru_ops", "lstm_ops", "rnn")},
    **{f"contrib.seq2seq.python.ops.{module}": "contrib.seq2seq" for module in _SEQ2SEQ_MODULES.split()},
    "contrib.crf.python.ops.crf": "contrib.crf",
    "contrib.lookup.lookup_ops": "contrib.lookup",
    "contrib.rnn.python.ops.rnn_cell": "contrib.rnn",
    "core.protobuf.saver_pb2.SaverDef": "train.SaverDef",
    "python.ops.constant_op.constant": "constant",
    "app.flags": "flags",
    "contrib.cluster_resolver": "distribute.cluster_resolver",
    **{f"contrib.data.{name}": f"data.experimental.{name}" for name in _DATA.split()},
    "contrib.eager.GradientTape": "GradientTape",
    "contrib.eager.Checkpoint": "train.Checkpoint",
    "contrib.eager.Variable": "Variable",
    "contrib.eager.enable_eager_execution": "enable_eager_execution",
    "contrib.eager.executing_eagerly": "executing_eagerly",
    "contrib.eager.in_eager_mode": "executing_eagerly",
    "contrib.eager.py_func": "py_function",
    "contrib.eager.python.tfe": "contrib.eager",
    "contrib.framework.argsort": "argsort",
    "contrib.framework.get_global_step": "train.get_global_step",
    "contrib.framework.get_or_create_global_step": "train.get_or_create_global_step",
    "contrib.framework.init_from_checkpoint": "train.init_from_checkpoint",
    "contrib.framework.is_tensor": "is_tensor",
    "contrib.framework.list_variables": "train.list_variables",
    "contrib.framework.load_checkpoint": "train.load_checkpoint",
    "contrib.framework.load_variable": "train.load_variable",
    "contrib.framework.nest": "nest",
    "contrib.framework.python.ops": "contrib.framework",
    "contrib.framework.smart_cond": "python.framework.smart_cond.smart_cond",
    "contrib.framework.nest.is_sequence": "nest.is_nested",
    "contrib.framework.sort": "sort",
    "contrib.keras": "keras",
    "contrib.keras.api.keras": "keras",
    "contrib.keras.python.keras": "keras",
    "contrib.layers.safe_embedding_lookup_sparse": "nn.safe_embedding_lookup_sparse",
    "contrib.layers.python.layers": "contrib.layers",
    "contrib.layers.python.layers.initializers": "contrib.layers",
    "contrib.layers.python.layers.layers": "contrib.layers",
    "contrib.layers.python.layers.regularizers": "contrib.layers",
    "contrib.learn.python.learn.datasets.mnist": "examples.tutorials.mnist.input_data",
    "contrib.rnn.static_bidirectional_rnn": "nn.static_bidirectional_rnn",
    "contrib.rnn.static_rnn": "nn.static_rnn",
    "contrib.rnn.static_state_saving_rnn": "nn.static_state_saving_rnn",
    "contrib.lite": "lite",
    "contrib.nn.conv1d_transpose": "nn.conv1d_transpose",
    "contrib.signal": "signal",
    **{f"contrib.slim.{module}": f"python.ops.{module}" for module in _IN_SLIM.split()},
    "contrib.tpu.python.tpu.tpu_config": "contrib.tpu",
    "contrib.tpu.python.tpu.tpu_estimator": "contrib.tpu",
    "contrib.util.constant_value": "get_static_value",
    "contrib.util.make_ndarray": "make_ndarray",
    "contrib.util.make_tensor_proto": "make_tensor_proto",
    "core.example.example_pb2": "train",
    "core.example.feature_pb2": "train",
    "core.framework.graph_pb2.GraphDef": "GraphDef",
    "core.framework.summary_pb2.Summary": "Summary",
    "core.protobuf.config_pb2.ConfigProto": "ConfigProto",
    "core.util.event_pb2.Event": "Event",
    "python.framework.ops.colocate_with": "colocate_with",
    "python.framework.constant_op.constant": "constant",
    "python.ops.variables.Variable": "Variable",
    "python.keras": "keras",
    "python.keras._impl.keras": "keras",
    "python.layers.utils.smart_cond": "python.framework.smart_cond.smart_cond",
    "python.util.nest.is_sequence": "nest.is_nested",
    "python.ops.variable_scope.AUTO_REUSE": "AUTO_REUSE",
    "python.platform.app": "app",
    "python.platform.flags": "flags",
    "python.platform.gfile": "gfile",
    "python.platform.tf_logging": "logging",
    "python.pywrap_tensorflow.NewCheckpointReader": "train.NewCheckpointReader",
}


@cache
def public_name(name: str) -> str:
    """Turns "tensorflow.python.ops.math_ops.log" into "tensorflow.log". Other packages' names stay as they are."""
    package, _, name = canonical(name).partition(".")
    if package == "tf_slim":
        return public_name(f"tensorflow.contrib.slim.{name}".rstrip("."))
    if package != "tensorflow" or not name:
        return f"{package}.{name}" if name else package
    for table in (SAME_AS, catalog.INTERNAL):
        if prefix := catalog.longest_prefix(name, table):
            return public_name(f"{package}.{table[prefix]}{name.removeprefix(prefix)}")
    return f"{package}.{name}"


@cache
def spellings(name: str) -> tuple[str, ...]:
    """A public name, relative to the package, and then every other name of the same object."""
    known = catalog.longest_prefix(name, catalog.TF1)
    aliases = [alias + name.removeprefix(known) for alias in catalog.TF1[known].aliases] if known else []
    names = [name, *aliases]
    return (*names, *(old for old, new in SAME_AS.items() if new in names))


_V1_ROOT = re.compile(r"tensorflow(\._api\.v1|(\._api\.v2)?(\.compat\.v2)?\.compat\.v1)+(?=\.|$)")


@cache
def canonical(name: str) -> str:
    """Spells `tensorflow.compat.v1.x` as `tensorflow.x`."""
    root = _V1_ROOT.match(name)
    return "tensorflow" + name[root.end() :] if root else name
