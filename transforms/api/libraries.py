"""The TF1 names that a support module replaces, and what a caller has to know about each. Data only."""

from collections.abc import Iterable


def _same(prefixes: str, module: str, members: str) -> dict[str, str]:
    """Members that keep their names, under each of the TF1 prefixes."""
    return {f"{prefix}.{member}": f"{module}.{member}" for prefix in prefixes.split() for member in members.split()}


def _aliases(module: str, **members: str) -> dict[str, str]:
    """Each member of a support module, with the TF1 names that it stands for."""
    return {name: f"{module}.{member}" for member, names in members.items() for name in names.split()}


_OPTIMIZERS = """
    GradientDescent Momentum Adam RMSProp Adagrad Adadelta Ftrl ProximalGradientDescent ProximalAdagrad AdagradDA
"""
_SCHEDULES = """
    exponential_decay natural_exp_decay inverse_time_decay piecewise_constant polynomial_decay cosine_decay
    cosine_decay_restarts linear_cosine_decay noisy_linear_cosine_decay
"""
_LOSSES = """
    absolute_difference add_loss compute_weighted_loss cosine_distance hinge_loss huber_loss log_loss
    mean_pairwise_squared_error mean_squared_error sigmoid_cross_entropy softmax_cross_entropy
    sparse_softmax_cross_entropy
"""
_LOSS_READERS = "get_losses get_regularization_loss get_regularization_losses get_total_loss"
_SUMMARIES = "scalar histogram image audio text"
_CONTRIB_LAYERS = "contrib.layers contrib.slim"
_CONTRIB_FRAMEWORK = "contrib.framework contrib.slim"
_MNIST = "examples.tutorials.mnist.input_data contrib.learn.datasets.mnist contrib.learn.python.learn.datasets.mnist"

_NAMES = {
    **_aliases(
        "weight_store.store",
        new="Variable",
        get="get_variable",
        get_local="get_local_variable",
        scope="variable_scope",
        current_scope="get_variable_scope",
        name_scope="name_scope keras.backend.name_scope",
        current_name_scope="contrib.framework.get_name_scope",
        trainable="trainable_variables",
        all="global_variables all_variables",
        local="local_variables",
        model_variables="model_variables",
        moving_average_variables="moving_average_variables",
        collection="get_collection",
        add_to_collection="add_to_collection",
        add_to_collections="add_to_collections",
        reset="reset_default_graph",
        get_global_step="train.get_global_step contrib.framework.get_global_step contrib.slim.get_global_step",
        get_or_create_global_step="""
            train.get_or_create_global_step contrib.framework.get_or_create_global_step
            contrib.slim.get_or_create_global_step train.create_global_step contrib.framework.create_global_step
            contrib.slim.create_global_step
        """,
    ),
    "make_template": "weight_store.make_template",
    "AUTO_REUSE": "scopes.AUTO_REUSE",
    "VariableScope": "scopes.VariableScope",
    "GraphKeys": "collected.GraphKeys",
    **{f"train.{name}Optimizer": f"optimizers.{name}" for name in _OPTIMIZERS.split()},
    **_same("train", "schedules", _SCHEDULES),
    "train.piecewise_constant_decay": "schedules.piecewise_constant",
    "train.ExponentialMovingAverage": "averages.ExponentialMovingAverage",
    "python.training.moving_averages.assign_moving_average": "averages.assign_moving_average",
    **_same("train", "checkpoints", "Saver checkpoint_exists init_from_checkpoint"),
    **_same(_MNIST, "mnist", "read_data_sets DataSet load_mnist"),
    **_same("contrib.learn.datasets.base contrib.learn.python.learn.datasets.base", "mnist", "Datasets"),
    **_aliases(
        "initializers",
        Constant="constant_initializer initializers.constant",
        RandomUniform="random_uniform_initializer initializers.random_uniform",
        RandomNormal="random_normal_initializer initializers.random_normal",
        TruncatedNormal="truncated_normal_initializer initializers.truncated_normal",
        VarianceScaling="variance_scaling_initializer initializers.variance_scaling",
        GlorotUniform="glorot_uniform_initializer initializers.glorot_uniform",
        GlorotNormal="glorot_normal_initializer initializers.glorot_normal",
        UniformUnitScaling="uniform_unit_scaling_initializer initializers.uniform_unit_scaling",
        Orthogonal="orthogonal_initializer initializers.orthogonal",
        Identity="initializers.identity",
        xavier_initializer="contrib.layers.xavier_initializer_conv2d contrib.slim.xavier_initializer_conv2d",
    ),
    **_same("initializers", "initializers", "he_normal he_uniform lecun_normal lecun_uniform"),
    **_same(_CONTRIB_LAYERS, "initializers", "xavier_initializer variance_scaling_initializer"),
    **_same(_CONTRIB_LAYERS, "regularizers", "l1_regularizer l2_regularizer l1_l2_regularizer sum_regularizer"),
    **_same(_CONTRIB_LAYERS, "regularizers", "apply_regularization"),
    "no_regularizer": "regularizers.no_regularizer",
    **_same("losses", "losses", f"Reduction {_LOSSES} {_LOSS_READERS}"),
    **_same("summary", "summaries", f"{_SUMMARIES} merge merge_all FileWriter Summary Event"),
    **_aliases(
        "summaries",
        Summary="Summary core.framework.summary_pb2.Summary",
        SummaryMetadata="SummaryMetadata",
        HistogramProto="HistogramProto",
        Event="Event",
        summary_iterator="train.summary_iterator",
    ),
}

# A TF1 name, and the member of the support package that takes the same arguments.
LIBRARY_NAMES: dict[str, str] = {f"tensorflow.{name}": target for name, target in _NAMES.items()}


def _names_of(module: str, members: str = "") -> frozenset[str]:
    """The TF1 names for these members of a support module, or for all of its members."""
    wanted = {f"{module}.{member}" for member in members.split()}
    found = LIBRARY_NAMES.items()
    return frozenset(name for name, to in found if (to in wanted if wanted else to.startswith(f"{module}.")))


def _each(names: Iterable[str], values: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(sorted(names), tuple(values.split()))


# Calling these, or the objects that they return, may create variables.
STATEFUL_NAMES: frozenset[str] = frozenset().union(
    _names_of("weight_store.store", "new get get_local get_or_create_global_step"),
    _names_of("weight_store", "make_template"),
    _names_of("optimizers"),
    _names_of("averages"),
)

# These work only on the weight store, so a program that uses one must keep all its variables there.
NEEDS_STORE: frozenset[str] = frozenset().union(
    _names_of("weight_store"),
    _names_of("averages"),
    _names_of("checkpoints", "init_from_checkpoint"),
    _names_of("losses", _LOSS_READERS),
    _names_of("summaries", "merge_all"),
)

# The collections that a call adds tensors or updates to, unless an argument names others.
COLLECTS: dict[str, tuple[str, ...]] = {
    **_each(_names_of("losses", _LOSSES), "losses"),
    **_each(_names_of("summaries", _SUMMARIES), "summaries"),
    **_each(_names_of("regularizers", "apply_regularization"), "regularization_losses"),
}

# These also work in a graph of tf.compat.v1.
GRAPH_MODE_SAFE: frozenset[str] = frozenset().union(
    _names_of("mnist"),
    _names_of("initializers"),
    _names_of("regularizers") - _names_of("regularizers", "apply_regularization"),
)

_UNSUPPORTED = {
    **_each(_names_of("weight_store.store", "new"), "variable_def import_scope"),
    **_each(_names_of("weight_store.store", "get get_local scope"), "partitioner"),
    **_each(_names_of("weight_store.store", "get_global_step get_or_create_global_step"), "graph"),
    **_each(_names_of("averages", "ExponentialMovingAverage"), "zero_debias"),
    **_each(_names_of("checkpoints", "Saver"), "saver_def builder defer_build"),
    **_each(_names_of("summaries", "FileWriter"), "session"),
}

# Arguments that raise when they are given anything but their default.
UNSUPPORTED_ARGUMENTS: dict[str, set[str]] = {name: set(keywords) for name, keywords in _UNSUPPORTED.items()}
