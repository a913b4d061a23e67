"""TF1 names whose TF2 equivalent cannot be derived, because it is a different object that does the same."""

_GFILE = {
    "Copy": "copy",
    "DeleteRecursively": "rmtree",
    "Exists": "exists",
    "FastGFile": "GFile",
    "Glob": "glob",
    "IsDirectory": "isdir",
    "ListDirectory": "listdir",
    "MakeDirs": "makedirs",
    "MkDir": "mkdir",
    "Remove": "remove",
    "Rename": "rename",
    "Stat": "stat",
    "Walk": "walk",
}

RENAMES = {
    **{f"gfile.{old}": f"io.gfile.{new}" for old, new in _GFILE.items()},
    "CXX11_ABI_FLAG": "sysconfig.CXX11_ABI_FLAG",
    "MONOLITHIC_BUILD": "sysconfig.MONOLITHIC_BUILD",
    "QUANTIZED_DTYPES": "dtypes.QUANTIZED_DTYPES",
    "arg_max": "argmax",
    "arg_min": "argmin",
    "batch_to_space_nd": "batch_to_space",
    "data.experimental.map_and_batch_with_legacy_function": "data.experimental.map_and_batch",
    "config.experimental_run_functions_eagerly": "config.run_functions_eagerly",
    "depth_to_space": "nn.depth_to_space",
    "extract_image_patches": "image.extract_patches",
    "floor_div": "math.floordiv",
    "image.extract_image_patches": "image.extract_patches",
    "load_file_system_library": "load_library",
    "manip.batch_to_space_nd": "batch_to_space",
    "manip.reshape": "reshape",
    "multinomial": "random.categorical",
    "nn.ctc_loss_v2": "nn.ctc_loss",
    "nn.softmax_cross_entropy_with_logits_v2": "nn.softmax_cross_entropy_with_logits",
    "quantize_v2": "quantization.quantize",
    "random.multinomial": "random.categorical",
    "random.stateless_multinomial": "random.stateless_categorical",
    "space_to_depth": "nn.space_to_depth",
    "substr": "strings.substr",
    "train.NewCheckpointReader": "train.load_checkpoint",
}

# Parameters that were renamed for one TF2 function only.
PARAMETERS = {
    "io.gfile.copy": {"oldpath": "src", "newpath": "dst"},
    "io.gfile.exists": {"filename": "path"},
    "io.gfile.glob": {"filename": "pattern"},
    "io.gfile.isdir": {"dirname": "path"},
    "io.gfile.listdir": {"dirname": "path"},
    "io.gfile.makedirs": {"dirname": "path"},
    "io.gfile.mkdir": {"dirname": "path"},
    "io.gfile.remove": {"filename": "path"},
    "io.gfile.rename": {"oldname": "src", "newname": "dst"},
    "io.gfile.rmtree": {"dirname": "path"},
    "io.gfile.stat": {"filename": "path"},
    "io.gfile.walk": {"in_order": "topdown"},
    "batch_to_space": {"block_size": "block_shape"},
    "load_library": {"library_filename": "library_location"},
    "map_fn": {"dtype": "fn_output_signature"},
    "random.categorical": {"output_dtype": "dtype"},
    "random.stateless_categorical": {"output_dtype": "dtype"},
    "train.load_checkpoint": {"filepattern": "ckpt_dir_or_file"},
}

# Support functions that keep TF1's signature and result for every input.
HELPERS = {
    "batch_gather": "ops.batch_gather",
    "clip_by_average_norm": "ops.clip_by_average_norm",
    "colocate_with": "ops.colocate_with",
    **{
        f"contrib.eager.{name}": f"eager.{name}"
        for name in ("Network", "implicit_gradients", "implicit_value_and_gradients")
    },
    "convert_to_tensor_or_indexed_slices": "ops.convert_unless_sparse",
    "convert_to_tensor_or_sparse_tensor": "ops.convert_unless_sparse",
    "div": "ops.div",
    "image.extract_glimpse": "resizing.extract_glimpse",
    "image.resize_image_with_pad": "resizing.resize_image_with_pad",
    "io.tf_record_iterator": "utilities.tf_record_iterator",
    "NodeDef": "devices.NodeDef",
    "nn.ctc_beam_search_decoder": "ctc.ctc_beam_search_decoder",
    "nn.dropout": "ops.dropout",
    "nn.softmax_cross_entropy_with_logits": "ops.softmax_cross_entropy_with_logits",
    "python.framework.smart_cond.smart_cond": "ops.smart_cond",
    "sparse.merge": "ops.sparse_merge",
    "sparse.reduce_max_sparse": "ops.sparse_reduce_max_sparse",
    "sparse.reduce_sum_sparse": "ops.sparse_reduce_sum_sparse",
    "SparseTensorValue": "feeds.SparseValue",
    "strings.split": "ops.split_strings",
    "test.get_temp_dir": "utilities.get_temp_dir",
    **{f"data.get_output_{what}": f"utilities.get_output_{what}" for what in ("classes", "shapes", "types")},
    **{f"logging.{name}": f"utilities.{name}" for name in ("log_every_n", "log_first_n", "log_if")},
    "image.resize": "resizing.resize_images",
    "image.resize_area": "resizing.resize_area",
    "image.resize_bicubic": "resizing.resize_bicubic",
    "image.resize_bilinear": "resizing.resize_bilinear",
    "image.resize_images": "resizing.resize_images",
    "image.resize_nearest_neighbor": "resizing.resize_nearest_neighbor",
    "nn.fused_batch_norm": "ops.fused_batch_norm",
    "Print": "ops.print_and_pass",
    "setdiff1d": "ops.setdiff1d",
    "sparse_to_dense": "ops.sparse_to_dense",
    "string_split": "ops.string_split",
    "where": "ops.where",
}

# Names that stood for a string.
STRINGS = {
    **{f"estimator.ModeKeys.{key}": text for key, text in (("TRAIN", "train"), ("EVAL", "eval"), ("PREDICT", "infer"))},
    **{f"contrib.learn.ModeKeys.{key}": key.lower() for key in ("TRAIN", "EVAL", "INFER")},
    **{f"io.TFRecordCompressionType.{key}": key for key in ("GZIP", "ZLIB")},
    "io.TFRecordCompressionType.NONE": "",
}

# Names that stood for a number.
NUMBERS = {"train.SaverDef.V2": 2}

# Switches between TF1 and TF2 behaviour. Native code has TF2's, so a call of one is deleted.
SWITCHES = (
    "disable_control_flow_v2",
    "disable_eager_execution",
    "disable_resource_variables",
    "disable_tensor_equality",
    "disable_v2_behavior",
    "disable_v2_tensorshape",
    "enable_control_flow_v2",
    "enable_eager_execution",
    "enable_resource_variables",
    "enable_tensor_equality",
    "enable_v2_behavior",
    "enable_v2_tensorshape",
    "experimental.output_all_intermediates",
)
