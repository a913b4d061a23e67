"""Groups of TensorFlow 1 names that the analysis treats alike. All are without the leading "tensorflow."."""

import re

# They return plain Python values, whatever they are given.
HOST_CALLS = re.compile(
    r"(app\.)?flags\.|logging\.|gfile\.|io\.gfile\.|python_io\.|io\.TFRecord|test\.|compat\.(as_|forward)|errors\."
    r"|train\.(latest_checkpoint|(get|update)_checkpoint_\w+|remove_checkpoint|checkpoint_exists|list_variables|load_|NewCheckpointReader"
    r"|summary_iterator|Example|Feature|\w+List|SequenceExample)|keras\.(datasets|utils|preprocessing)\."
    r"|examples\.|contrib\.learn\.(datasets|preprocessing|python)|contrib\.training\.HParams|config\.|get_logger"
    r"|(random\.)?set_(random_)?seed|disable_|enable_|executing_eagerly|Summary|summary\.(Summary|FileWriter)"
    r"|make_ndarray|make_tensor_proto|python\.client\.device_lib|train\.Coordinator|contrib\.crf\.viterbi_decode"
)
# They describe something and change nothing.
DESCRIPTIONS = re.compile(
    r".*(_initializer|_initializer_conv2d|_regularizer)$|(keras\.)?(initializers|regularizers|constraints)\."
    r"|TensorShape|TensorSpec|Dimension|dimension_value|as_dtype|DType|(io\.)?(FixedLen|VarLen)\w*Feature|.*InputSpec$"
    r"|train\.replica_device_setter"
)
ENTERING_EAGER_MODE = ("enable_eager_execution", "enable_v2_behavior")
LEAVING_EAGER_MODE = ("disable_eager_execution", "disable_v2_behavior")
DEBUGGERS = frozenset({"python.debug.LocalCLIDebugWrapperSession", "python.debug.TensorBoardDebugWrapperSession"})
# These belong to the separate `keras` package.
KERAS_SESSION_SETTERS = frozenset({"keras.backend.set_session", "keras.backend.tensorflow_backend.set_session"})
INITIALIZING_OPS = frozenset(
    {
        *("global_variables_initializer", "initialize_all_variables", "initializers.global_variables"),
        *("local_variables_initializer", "initialize_local_variables", "initializers.local_variables"),
        *("variables_initializer", "initialize_variables", "initializers.variables"),
        *("tables_initializer", "initialize_all_tables"),
    }
)
# They run Python or have an effect at every run, so they are never constant.
PER_RUN_OPS = frozenset({"py_func", "py_function", "numpy_function", "Print", "timestamp", "read_file", "io.read_file"})
# They cannot be captured from outside a trace.
TRACED_OPS = frozenset({"TensorArray"})
PYTHON_CALLBACK_OPS = frozenset({"py_func", "py_function", "numpy_function"})
ASSIGNING_OPS = re.compile(r"assign(_add|_sub)?$|scatter_(update|add|sub|mul|div|min|max|nd_update|nd_add|nd_sub)$")
CHECKING_OPS = re.compile(r"Assert$|print$|(debugging\.)?assert_|debugging\.Assert")
# A trace runs them whether or not it needs their result.
RAISING_OPS = re.compile(r"(debugging\.)?(Assert$|assert_|check_numerics|verify_tensor_all_finite)")
# They raise while the graph is built, and leave nothing to run.
STATIC_CHECKS = re.compile(r"(debugging\.)?assert_(same_float_dtype|proper_iterable|integer|type)$")
# They return a flat list or tuple of tensors.
LIST_OPS = re.compile(
    r"(.*\.)?(split|unstack|moments|weighted_moments|top_k|gradients|hessians|unique|unique_with_counts|meshgrid|svd"
    r"|qr|self_adjoint_eig|eigh|dynamic_partition|tuple|shape_n|identity_n|decode_csv|fused_batch_norm"
    r"|max_pool_with_argmax|setdiff1d|sufficient_statistics|normalize_moments|lu)$"
)
# They may return any structure.
NESTED_OPS = re.compile(
    r"(.*\.)?(cond|case|while_loop|map_fn|scan|foldl|foldr|py_func|py_function|numpy_function|SparseTensor\w*"
    r"|IndexedSlices|LSTMStateTuple|parse_\w*example|ctc_\w+_decoder|raw_rnn|rnn_decoder|crf_\w+|dynamic_decode)$"
    r"|(.*\.)?nest\.|sparse[._](?!.*(dense|softmax|segment))"
)
RNN_DRIVERS = re.compile(r".*\.(dynamic_rnn|static_rnn|\w*bidirectional\w*rnn)$")
LAYER_CLASSES = re.compile(r".*\.(\w+Cell|\w+Wrapper)$|(keras\.)?layers\.[A-Z]|keras\.(models\.)?Sequential$")
SPARSE_GRADIENT_OPS = re.compile(r"(.*\.)?(gather|gather_nd|embedding_lookup\w*|nce_loss|sampled_softmax_loss)$")
_DATASET_MAKERS = """
    map_and_batch parallel_interleave shuffle_and_repeat prefetch_to_device ignore_errors unbatch CsvDataset Counter
    group_by_window bucket_by_sequence_length dense_to_sparse_batch enumerate_dataset unique take_while
"""
# They hold state or start work that no lowering handles yet.
UNSUPPORTED = re.compile(
    rf"data\.experimental(?!\.({'|'.join(_DATASET_MAKERS.split())})$)|contrib\.data\.|.*PriorityQueue$"
    r"|saved_model\.(load|main_op|get_tensor|(signature_def_utils\.)?(classification|regression)_)|train\.(add_queue_runner|.*QueueRunner)"
    r"|import_graph_def|.*lookup\..*Mutable"
    r"|graph_util\.|train\.(batch_join|import_meta_graph|export_meta_graph|Server|ClusterSpec)"
    r"|train\.warm_start|report_uninitialized_variables|is_variable_initialized|GradientTape|function$"
    r"|.*\.assign_from_checkpoint\w*$"
)
COLLECTION_KEYS = {
    "TRAINABLE_VARIABLES": "trainable_variables",
    "GLOBAL_VARIABLES": "variables",
    "VARIABLES": "variables",
    "LOCAL_VARIABLES": "local_variables",
    "MODEL_VARIABLES": "model_variables",
}
VARIABLE_LISTS = {
    "trainable_variables": "trainable_variables",
    "global_variables": "variables",
    "all_variables": "variables",
    "local_variables": "local_variables",
    "model_variables": "model_variables",
    "get_variables": "variables",
    "get_model_variables": "model_variables",
    "get_trainable_variables": "trainable_variables",
    "get_variables_to_restore": "variables",
}
