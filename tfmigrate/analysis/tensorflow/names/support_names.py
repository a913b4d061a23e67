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
_SUMMARIES = "scalar histogram image audio text tensor_summary"
_CONTRIB_LAYERS = """
    contrib.layers contrib.slim contrib.slim.layers contrib.layers.python.layers contrib.layers.python.layers.layers
"""
_INITIALIZERS = f"{_CONTRIB_LAYERS} contrib.layers.python.layers.initializers contrib.slim.initializers"
_REGULARIZERS = f"{_CONTRIB_LAYERS} contrib.layers.python.layers.regularizers"
_CONTRIB_FRAMEWORK = "contrib.framework contrib.slim contrib.framework.python.ops"
_LAYER_FUNCTIONS = """
    dense conv1d conv2d conv3d conv2d_transpose conv3d_transpose separable_conv1d separable_conv2d batch_normalization
"""
_LAYER_CLASSES = """
    Dense Conv1D Conv2D Conv3D Conv2DTranspose Conv3DTranspose SeparableConv1D SeparableConv2D BatchNormalization
"""
_SLIM_WEIGHTED = """
    fully_connected linear relu relu6 elu convolution conv1d conv2d conv3d conv2d_transpose conv3d_transpose
    separable_conv2d
    bias_add batch_norm layer_norm instance_norm group_norm embed_sequence repeat stack
"""
_SLIM_PLAIN = "max_pool2d avg_pool2d max_pool3d avg_pool3d dropout flatten one_hot_encoding softmax unit_norm maxout"
_SLIM_VARIABLES = """
    variable model_variable add_model_variable get_variables get_model_variables get_local_variables
    get_trainable_variables get_variables_by_suffix get_variables_by_name get_unique_variable get_variables_to_restore
    filter_variables assign_from_checkpoint_fn
"""
_SLIM_LOSSES = """
    compute_weighted_loss absolute_difference mean_squared_error log_loss sigmoid_cross_entropy softmax_cross_entropy
    sparse_softmax_cross_entropy
"""
_CELLS = "nn.rnn_cell contrib.rnn python.ops.rnn_cell python.ops.rnn_cell_impl contrib.rnn.python.ops.core_rnn_cell"
_DRIVERS = "dynamic_rnn static_rnn bidirectional_dynamic_rnn static_bidirectional_rnn"
_LEGACY_MODELS = """
    rnn_decoder basic_rnn_seq2seq tied_rnn_seq2seq attention_decoder embedding_rnn_decoder embedding_attention_decoder
    embedding_rnn_seq2seq embedding_attention_seq2seq model_with_buckets
"""
_SEQ2SEQ = """
    sequence_loss tile_batch Helper TrainingHelper ScheduledEmbeddingTrainingHelper InferenceHelper CustomHelper
    GreedyEmbeddingHelper SampleEmbeddingHelper BasicDecoder BasicDecoderOutput dynamic_decode
"""
_CRF = "crf_unary_score crf_binary_score crf_sequence_score crf_log_norm crf_log_likelihood crf_decode viterbi_decode"
_METRICS = """
    mean mean_tensor accuracy mean_absolute_error mean_squared_error root_mean_squared_error percentage_below
    true_positives true_negatives false_positives false_negatives precision recall precision_at_thresholds
    recall_at_thresholds auc mean_iou mean_per_class_accuracy mean_relative_error mean_cosine_distance
    true_positives_at_thresholds true_negatives_at_thresholds false_positives_at_thresholds
    false_negatives_at_thresholds sensitivity_at_specificity specificity_at_sensitivity
"""
_RANKING = "precision_at_k precision_at_top_k recall_at_k recall_at_top_k average_precision_at_k"
_STREAMING = "streaming_accuracy streaming_precision streaming_recall streaming_auc streaming_mean_squared_error"
_DISTRIBUTIONS = "Normal Laplace Uniform Bernoulli Categorical Gamma Exponential Dirichlet Beta StudentT Multinomial"
_MORE_DISTRIBUTIONS = """
    MultivariateNormalDiag MultivariateNormalTriL MultivariateNormalFullCovariance OneHotCategorical
    RelaxedOneHotCategorical Poisson
"""
_OWN_DISTRIBUTIONS = "distributions contrib.distributions python.ops.distributions.distribution"
_TRAIN_OPS = "create_train_op slim_train_op optimize_loss"
_QUEUES = "input_producer string_input_producer range_input_producer slice_input_producer batch shuffle_batch"
_READERS = "IdentityReader WholeFileReader TextLineReader FixedLengthRecordReader TFRecordReader"
_MNIST = "examples.tutorials.mnist.input_data contrib.learn.datasets.mnist contrib.learn.python.learn.datasets.mnist"

_ESTIMATOR = "Estimator EstimatorSpec ModeKeys RunConfig WarmStartSettings TrainSpec EvalSpec train_and_evaluate"
_EXPORTS = """
    ServingInputReceiver TensorServingInputReceiver build_raw_serving_input_receiver_fn PredictOutput RegressionOutput
    build_parsing_serving_input_receiver_fn ClassificationOutput
"""
_TPU_ESTIMATOR = "TPUEstimator TPUEstimatorSpec RunConfig TPUConfig InputPipelineConfig"
_EARLY_STOPPING = """
    make_early_stopping_hook stop_if_higher_hook stop_if_lower_hook stop_if_no_increase_hook stop_if_no_decrease_hook
"""
_TABLES = """
    HashTable KeyValueTensorInitializer TextFileInitializer TextFileIndex index_table_from_file index_table_from_tensor
    index_to_string_table_from_file index_to_string_table_from_tensor
"""
_IMAGE_TRANSFORMS = """
    transform rotate translate angles_to_projective_transforms translations_to_projective_transforms compose_transforms
    flat_transforms_to_matrices matrices_to_flat_transforms
"""
_HOOKS = "StopAtStepHook CheckpointSaverHook StepCounterHook SummarySaverHook NanTensorHook LoggingTensorHook"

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
        collection="get_collection get_collection_ref",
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
    "train.Optimizer": "own_optimizers.Optimizer",
    **_same("train", "schedules", _SCHEDULES),
    "train.piecewise_constant_decay": "schedules.piecewise_constant",
    "train.ExponentialMovingAverage": "averages.ExponentialMovingAverage",
    "python.training.moving_averages.assign_moving_average": "averages.assign_moving_average",
    **_same("train", "checkpoints", "Saver checkpoint_exists init_from_checkpoint warm_start"),
    **_same(_MNIST, "mnist", "read_data_sets DataSet load_mnist extract_images extract_labels dense_to_one_hot"),
    **_same("contrib.learn.datasets contrib.learn.python.learn.datasets", "mnist", "load_dataset"),
    **_same("contrib.learn.datasets.base contrib.learn.python.learn.datasets.base", "mnist", "Datasets maybe_download"),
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
    ),
    **{f"{prefix}.xavier_initializer_conv2d": "initializers.xavier_initializer" for prefix in _INITIALIZERS.split()},
    **_same("initializers", "initializers", "he_normal he_uniform lecun_normal lecun_uniform"),
    **_same(_INITIALIZERS, "initializers", "xavier_initializer variance_scaling_initializer"),
    **_same(_REGULARIZERS, "regularizers", "l1_regularizer l2_regularizer l1_l2_regularizer sum_regularizer"),
    **_same(_REGULARIZERS, "regularizers", "apply_regularization"),
    "no_regularizer": "regularizers.no_regularizer",
    **_same("losses", "losses", f"Reduction {_LOSSES} {_LOSS_READERS}"),
    **_same("summary", "summaries", f"{_SUMMARIES} merge merge_all FileWriter FileWriterCache Summary Event"),
    **_aliases(
        "summaries",
        Summary="Summary core.framework.summary_pb2.Summary",
        SummaryMetadata="SummaryMetadata",
        HistogramProto="HistogramProto",
        Event="Event",
        summary_iterator="train.summary_iterator",
    ),
    **_same("layers", "layers", f"{_LAYER_FUNCTIONS} {_LAYER_CLASSES} dropout flatten Dropout Flatten"),
    **_same("layers python.layers.base", "layers", "Layer InputSpec"),
    **_same("python.layers.core", "layers", "dense Dense dropout Dropout flatten Flatten"),
    **_same("python.layers.normalization", "layers", "batch_normalization BatchNormalization"),
    **{f"layers.{kind}_pooling{rank}d": f"layers.{kind}_pooling" for kind in ("max", "average") for rank in "123"},
    **{f"layers.{kind}Pooling{rank}D": f"layers.{kind}Pooling" for kind in ("Max", "Average") for rank in "123"},
    **_same(_CONTRIB_LAYERS, "slim", f"{_SLIM_WEIGHTED} {_SLIM_PLAIN}"),
    **{
        f"{prefix}.{member.replace('conv', 'convolution')}": f"slim.{member}"
        for prefix in _CONTRIB_LAYERS.split()
        for member in ("conv1d", "conv2d", "conv3d", "conv2d_transpose", "conv3d_transpose", "separable_conv2d")
    },
    **_same(
        "contrib.slim.utils contrib.layers.utils contrib.layers.python.layers.utils",
        "slim",
        "collect_named_outputs convert_collection_to_dict",
    ),
    **_same(_CONTRIB_FRAMEWORK, "arg_scopes", "arg_scope add_arg_scope has_arg_scope current_arg_scope"),
    **_same(f"{_CONTRIB_FRAMEWORK} contrib.framework.python.ops.variables", "model_variables", _SLIM_VARIABLES),
    **_same("contrib.losses contrib.slim.losses", "slim_losses", f"{_SLIM_LOSSES} hinge_loss"),
    **_same(
        "contrib.losses contrib.slim.losses", "losses", "add_loss get_losses get_regularization_losses get_total_loss"
    ),
    **_same("contrib.training contrib.slim.learning", "train_ops", "clip_gradient_norms multiply_gradients"),
    **_same("contrib.layers contrib.slim", "train_ops", "optimize_loss"),
    "contrib.training.create_train_op": "train_ops.create_train_op",
    "contrib.slim.learning.create_train_op": "train_ops.slim_train_op",
    "contrib.opt.ScipyOptimizerInterface": "scipy_optimizer.ScipyOptimizerInterface",
    **{f"contrib.opt.{name}Optimizer": f"adam_variants.{name}" for name in ("LazyAdam", "Nadam")},
    **_same(
        "contrib.learn.preprocessing contrib.learn.python.learn.preprocessing",
        "vocabulary",
        "VocabularyProcessor CategoricalVocabulary tokenizer",
    ),
    **_same("data", "iterators", "Iterator make_one_shot_iterator make_initializable_iterator"),
    **_same("train", "input_queues", _QUEUES),
    **{name: f"input_queues.{name}" for name in _READERS.split()},
    "contrib.training.HParams": "hparams.HParams",
    **_same(_CELLS, "cells", "RNNCell BasicRNNCell GRUCell BasicLSTMCell LSTMCell LSTMStateTuple"),
    **_same("contrib.rnn python.ops.rnn_cell_impl", "cells", "LayerRNNCell"),
    "python.ops.rnn_cell_impl._LayerRNNCell": "cells.LayerRNNCell",
    **_same("contrib.rnn", "contrib_cells", "LSTMBlockCell LSTMBlockFusedCell TimeReversedFusedRNN NASCell"),
    **_same("contrib.rnn", "contrib_cells", "LayerNormBasicLSTMCell ConvLSTMCell Conv2DLSTMCell"),
    **_same("contrib.rnn", "contrib_cells", "GRUBlockCell GRUBlockCellV2 SRUCell IndRNNCell"),
    **_same("contrib.cudnn_rnn", "contrib_cells", "CudnnCompatibleLSTMCell CudnnCompatibleGRUCell"),
    **_same("contrib.rnn", "cell_wrappers", "HighwayWrapper AttentionCellWrapper"),
    "contrib.slim.model_analyzer.analyze_vars": "model_variables.analyze_vars",
    **_same(_CELLS, "cell_wrappers", "MultiRNNCell DropoutWrapper ResidualWrapper DeviceWrapper"),
    **_same(
        "contrib.rnn contrib.rnn.python.ops.core_rnn_cell",
        "cell_wrappers",
        "InputProjectionWrapper OutputProjectionWrapper EmbeddingWrapper",
    ),
    **_aliases("cell_wrappers", linear="contrib.rnn.python.ops.core_rnn_cell._linear python.ops.rnn_cell_impl._linear"),
    **_aliases(
        "cell_wrappers",
        linear_of_tf_0="nn.rnn_cell._linear python.ops.rnn_cell._linear",
        linear_of_tf_1_0="contrib.rnn.python.ops.core_rnn_cell_impl._linear",
    ),
    **_same("nn python.ops.rnn", "rnn", _DRIVERS),
    **_same("contrib.rnn", "rnn", "static_rnn static_bidirectional_rnn"),
    **_same("contrib.rnn", "rnn", "stack_bidirectional_rnn stack_bidirectional_dynamic_rnn"),
    **_same(
        "contrib.legacy_seq2seq contrib.legacy_seq2seq.python.ops.seq2seq",
        "legacy_seq2seq",
        f"{_LEGACY_MODELS} sequence_loss sequence_loss_by_example",
    ),
    **_same("contrib.seq2seq", "seq2seq", _SEQ2SEQ),
    **_same("contrib.seq2seq", "attention", "LuongAttention BahdanauAttention AttentionWrapper AttentionWrapperState"),
    **_same("contrib.crf", "crf", _CRF),
    "nn.ctc_loss": "ctc.ctc_loss",
    **_same("metrics", "metrics", _METRICS),
    **_same("metrics", "ranking_metrics", _RANKING),
    **{f"metrics.sparse_{name}": f"ranking_metrics.{name}" for name in ("precision_at_k", "average_precision_at_k")},
    **_same("contrib.metrics contrib.slim.metrics", "metrics", _STREAMING),
    **_aliases(
        "metrics",
        mean="contrib.metrics.streaming_mean contrib.slim.metrics.streaming_mean",
        batch_accuracy="contrib.metrics.accuracy contrib.slim.metrics.accuracy",
    ),
    **_same("distributions contrib.distributions", "distributions", f"{_DISTRIBUTIONS} kl_divergence"),
    **_same("contrib.distributions", "distributions", f"{_MORE_DISTRIBUTIONS} percentile fill_triangular"),
    **_same("estimator", "estimator", _ESTIMATOR),
    **_same("estimator", "canned", "DNNClassifier DNNRegressor LinearClassifier LinearRegressor"),
    **_same(
        "contrib.factorization contrib.factorization.python.ops.clustering_ops",
        "kmeans",
        "KMeans SQUARED_EUCLIDEAN_DISTANCE COSINE_DISTANCE RANDOM_INIT KMEANS_PLUS_PLUS_INIT",
    ),
    **_same("estimator.inputs", "estimator_inputs", "numpy_input_fn pandas_input_fn"),
    **_same("estimator.export", "exports", _EXPORTS),
    **_same("estimator", "exports", "FinalExporter LatestExporter BestExporter"),
    **_same("estimator.experimental", "early_stopping", _EARLY_STOPPING),
    **_same("estimator.tpu contrib.tpu", "tpu_estimator", _TPU_ESTIMATOR),
    **_same("contrib.tpu tpu", "tpu_estimator", "CrossShardOptimizer"),
    **_same("train estimator", "hooks", f"{_HOOKS} SecondOrStepTimer NanLossDuringTrainingError"),
    **_aliases(
        "training_loops",
        monitored_training="train.MonitoredTrainingSession",
        Loop="train.MonitoredSession",
        single_loop="train.SingularMonitoredSession",
        Start="train.ChiefSessionCreator",
        Scaffold="train.Scaffold",
        Supervisor="train.Supervisor",
        train="contrib.slim.learning.train",
    ),
    **_same("contrib.lookup", "lookup", f"{_TABLES} string_to_index index_to_string"),
    **_same("contrib.image", "image_transforms", _IMAGE_TRANSFORMS),
    **_same("saved_model", "serving", "simple_save"),
    **_same("saved_model saved_model.signature_def_utils", "serving", "build_signature_def predict_signature_def"),
    **_aliases("serving", SavedModelBuilder="saved_model.Builder saved_model.builder.SavedModelBuilder"),
    **_same("train", "checkpoints", "update_checkpoint_state remove_checkpoint get_checkpoint_mtimes"),
    **_same("contrib.estimator", "early_stopping", _EARLY_STOPPING),
    **_same("python.ops.lookup_ops", "lookup", _TABLES),
    **_same("lookup", "lookup", "KeyValueTensorInitializer TextFileInitializer StaticVocabularyTable"),
    "lookup.StaticHashTable": "lookup.HashTable",
    **_same("queue", "queues", "FIFOQueue PaddingFIFOQueue RandomShuffleQueue"),
    **_same(_OWN_DISTRIBUTIONS, "own_distributions", "Distribution FULLY_REPARAMETERIZED NOT_REPARAMETERIZED"),
    **_same("distributions python.ops.distributions.kullback_leibler", "distributions", "RegisterKL kl_divergence"),
    **{f"python.ops.distributions.{name.lower()}.{name}": f"distributions.{name}" for name in _DISTRIBUTIONS.split()},
    "python.ops.control_flow_ops.with_dependencies": "updates.with_dependencies",
    "nn.raw_rnn": "rnn.raw_rnn",
}

# A TF1 name, and the member of the support package that takes the same arguments.
LIBRARY_NAMES: dict[str, str] = {f"tensorflow.{name}": target for name, target in _NAMES.items()}
_BY_MODULE: dict[str, list[tuple[str, str]]] = {}
for _name, _target in LIBRARY_NAMES.items():
    _BY_MODULE.setdefault(_target.partition(".")[0], []).append((_name, _target))


def _names_of(module: str, members: str = "") -> frozenset[str]:
    """The TF1 names for these members of a support module, or for all of its members."""
    wanted = {f"{module}.{member}" for member in members.split()}
    found = _BY_MODULE.get(module.partition(".")[0], ())
    return frozenset(name for name, to in found if (to in wanted if wanted else to.startswith(f"{module}.")))


def _each(names: Iterable[str], values: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(sorted(names), tuple(values.split()))


_RUNNING_METRICS = _names_of("metrics", f"{_METRICS} {_STREAMING}") | _names_of("ranking_metrics")
_LOOPS = frozenset().union(
    _names_of("estimator", "Estimator EstimatorSpec train_and_evaluate"),
    _names_of("tpu_estimator", "TPUEstimator TPUEstimatorSpec"),
    _names_of("hooks", _HOOKS),
    *map(_names_of, ("canned", "estimator_inputs", "exports", "early_stopping", "training_loops")),
)

# Calling these, or the objects that they return, may create variables.
STATEFUL_NAMES: frozenset[str] = frozenset().union(
    _names_of("weight_store.store", "new get get_local get_or_create_global_step"),
    _names_of("weight_store", "make_template"),
    _names_of("optimizers"),
    *map(_names_of, ("adam_variants", "iterators", "input_queues", "queues", "lookup", "own_optimizers")),
    _names_of("averages"),
    _names_of("layers", f"{_LAYER_FUNCTIONS} {_LAYER_CLASSES} Layer"),
    _names_of("slim", _SLIM_WEIGHTED),
    _names_of("model_variables", "variable model_variable"),
    _names_of("cells") - _names_of("cells", "LSTMStateTuple"),
    _names_of("contrib_cells"),
    _names_of("cell_wrappers"),
    _names_of("rnn"),
    _names_of("legacy_seq2seq", _LEGACY_MODELS),
    _names_of("seq2seq", "BasicDecoder dynamic_decode"),
    _names_of("attention") - _names_of("attention", "AttentionWrapperState"),
    _names_of("crf", "crf_log_likelihood"),
    _RUNNING_METRICS,
    _names_of("train_ops", _TRAIN_OPS),
    _names_of("serving"),
    _names_of("kmeans", "KMeans"),
    _LOOPS,
)

# These work only on the weight store, so a program that uses one must keep all its variables there.
NEEDS_STORE: frozenset[str] = frozenset().union(
    _names_of("weight_store"),
    _names_of("averages"),
    _names_of("checkpoints", "init_from_checkpoint warm_start"),
    _names_of("losses", _LOSS_READERS),
    _names_of("kmeans", "KMeans"),
    *map(
        _names_of,
        ("slim", "model_variables", "attention", "iterators", "input_queues", "queues", "lookup", "own_optimizers"),
    ),
    _names_of("layers", f"{_LAYER_FUNCTIONS} BatchNormalization"),
    _names_of("cell_wrappers", "linear linear_of_tf_0 linear_of_tf_1_0 HighwayWrapper AttentionCellWrapper"),
    _names_of("legacy_seq2seq", _LEGACY_MODELS),
    _names_of("crf", "crf_log_likelihood"),
    _RUNNING_METRICS,
    _names_of("train_ops", _TRAIN_OPS),
    _LOOPS,
)

# The collections that a call adds tensors or updates to, unless an argument names others.
COLLECTS: dict[str, tuple[str, ...]] = {
    **_each(_names_of("losses", _LOSSES), "losses"),
    **_each(_names_of("summaries", _SUMMARIES), "summaries"),
    **_each(_names_of("regularizers", "apply_regularization"), "regularization_losses"),
    **_each(_names_of("slim_losses", _SLIM_LOSSES), "losses"),
    **_each(
        _names_of("layers", "batch_normalization BatchNormalization") | _names_of("slim", "batch_norm"), "update_ops"
    ),
    **_each(_names_of("train_ops", "create_train_op slim_train_op"), "train_op"),
    **_each(_names_of("train_ops", "optimize_loss"), "summaries"),
}

_UNSUPPORTED = {
    **_each(_names_of("weight_store.store", "new"), "variable_def import_scope"),
    **_each(_names_of("weight_store.store", "get get_local scope"), "partitioner"),
    **_each(_names_of("weight_store.store", "get_global_step get_or_create_global_step"), "graph"),
    **_each(_names_of("averages", "ExponentialMovingAverage"), "zero_debias"),
    **_each(_names_of("checkpoints", "Saver"), "saver_def builder defer_build"),
    **_each(
        _names_of("checkpoints", "update_checkpoint_state"), "all_model_checkpoint_timestamps last_preserved_timestamp"
    ),
    **_each(_names_of("checkpoints", "warm_start"), "var_name_to_vocab_info"),
    **_each(_names_of("tpu_estimator", "TPUEstimatorSpec"), "host_call"),
    **_each(_names_of("summaries", "FileWriter"), "session"),
    **_each(_names_of("layers", "batch_normalization BatchNormalization"), "renorm virtual_batch_size adjustment"),
    **_each(_names_of("model_variables", "variable model_variable"), "partitioner"),
    **_each(_names_of("cells", "LSTMCell"), "num_unit_shards num_proj_shards"),
    **_each(_names_of("cell_wrappers", "DropoutWrapper"), "dropout_state_filter_visitor"),
    **_each(_names_of("distributions", f"{_DISTRIBUTIONS} {_MORE_DISTRIBUTIONS}"), "validate_args"),
    **_each(_names_of("train_ops", "create_train_op slim_train_op"), "summarize_gradients"),
    **_each(_names_of("scipy_optimizer"), "var_to_bounds"),
    **_each(_names_of("input_queues", "FixedLengthRecordReader"), "hop_bytes"),
    **_each(_names_of("hparams"), "hparam_def"),
    **_each(_names_of("lookup", "index_table_from_file index_table_from_tensor"), "hasher_spec"),
    **_each(
        _names_of("estimator", "RunConfig") | _names_of("tpu_estimator", "RunConfig"),
        "train_distribute eval_distribute device_fn experimental_distribute session_creation_timeout_secs",
    ),
    **_each(_names_of("canned", "DNNClassifier DNNRegressor"), "input_layer_partitioner"),
    **_each(_names_of("canned", "LinearClassifier LinearRegressor"), "partitioner"),
    **_each(_names_of("estimator", "WarmStartSettings"), "var_name_to_vocab_info"),
    **_each(_names_of("tpu_estimator", "TPUEstimator"), "embedding_config_spec export_saved_model_api_version"),
    **_each(_names_of("exports", "ServingInputReceiver TensorServingInputReceiver"), "receiver_tensors_alternatives"),
    **_each(_names_of("hooks", "CheckpointSaverHook"), "listeners"),
    **_each(_names_of("training_loops", "Supervisor"), "init_feed_dict session_manager local_init_run_options"),
    **_each(
        _names_of("training_loops", "train"),
        "train_step_fn train_step_kwargs init_feed_dict sync_optimizer session_wrapper trace_every_n_steps",
    ),
}

# Arguments that raise when they are given anything but their default.
UNSUPPORTED_ARGUMENTS: dict[str, set[str]] = {name: set(keywords) for name, keywords in _UNSUPPORTED.items()}
