"""Which TensorFlow 1 functions only compute, and which draw random numbers. Any other may do anything."""

import re

from tfmigrate.analysis.tensorflow.domain.values import NONE, Arguments
from tfmigrate.analysis.tensorflow.names import catalog, groups, support_names

_FAMILIES = re.compile(
    r"(bitwise|distributions|dtypes|image|keras|layers|linalg|losses|manip|math|nest|nn|quantization|ragged|sets|signal"
    r"|sparse|spectral|strings)\.|debugging\.(is_|check_numerics)|io\.(decode|encode|parse|(de)?serialize)_"
    r"|random\.stateless_|summary\.merge$|train\.(\w+_decay\w*|piecewise_constant)$|.*\.instance$|.*\.training_ops\."
    r"|python\.ops\.gen_(array|math|nn)_ops\."
)
_AT_THE_TOP = frozenset(
    """
    IndexedSlices RaggedTensor SparseTensor SparseTensorValue TensorArray abs accumulate_n acos acosh add add_n
    angle arg_max arg_min argmax argmin argsort as_string asin asinh atan atan2 atanh batch_gather batch_to_space
    batch_to_space_nd betainc bincount bitcast boolean_mask broadcast_dynamic_shape broadcast_static_shape
    broadcast_to case cast ceil check_numerics cholesky cholesky_solve clip_by_average_norm clip_by_global_norm
    clip_by_norm clip_by_value complex concat cond confusion_matrix conj constant convert_to_tensor
    convert_to_tensor_or_indexed_slices convert_to_tensor_or_sparse_tensor cos cosh count_nonzero cross cumprod
    cumsum decode_base64 decode_compressed decode_csv decode_json_example decode_raw depth_to_space dequantize
    deserialize_many_sparse diag diag_part digamma div div_no_nan divide dynamic_partition dynamic_stitch
    edit_distance einsum encode_base64 ensure_shape equal erf erfc exp expand_dims expm1 extract_image_patches
    extract_volume_patches eye fake_quant_with_min_max_args fake_quant_with_min_max_args_gradient
    fake_quant_with_min_max_vars fake_quant_with_min_max_vars_gradient fake_quant_with_min_max_vars_per_channel
    fake_quant_with_min_max_vars_per_channel_gradient fft fft2d fft3d fill fingerprint floor floor_div floordiv
    floormod foldl foldr gather gather_nd global_norm gradients greater greater_equal guarantee_const hessians
    histogram_fixed_width histogram_fixed_width_bins identity identity_n ifft ifft2d ifft3d igamma igammac imag
    invert_permutation is_finite is_inf is_nan is_non_decreasing is_numeric_tensor is_strictly_increasing is_tensor
    lbeta less less_equal lgamma lin_space linspace log log1p log_sigmoid logical_and logical_not logical_or
    logical_xor map_fn matmul matrix_band_part matrix_determinant matrix_diag matrix_diag_part matrix_inverse
    matrix_set_diag matrix_solve matrix_solve_ls matrix_square_root matrix_transpose matrix_triangular_solve maximum
    meshgrid minimum mod multiply negative norm not_equal one_hot ones ones_like pad parallel_stack parse_example
    parse_single_example parse_single_sequence_example parse_tensor polygamma pow qr quantize quantize_v2
    quantized_concat range rank real realdiv reciprocal reduce_all reduce_any reduce_join reduce_logsumexp
    reduce_max reduce_mean reduce_min reduce_prod reduce_sum regex_replace repeat required_space_to_batch_paddings
    reshape reverse reverse_sequence reverse_v2 rint roll round rsqrt saturate_cast scalar_mul scan scatter_nd
    searchsorted segment_max segment_mean segment_min segment_prod segment_sum self_adjoint_eig self_adjoint_eigvals
    sequence_mask serialize_many_sparse serialize_sparse serialize_tensor setdiff1d shape shape_n sigmoid sign sin
    sinh size slice sort space_to_batch space_to_batch_nd space_to_depth sparse_add sparse_concat
    sparse_fill_empty_rows sparse_mask sparse_matmul sparse_maximum sparse_merge sparse_minimum sparse_reduce_max
    sparse_reduce_max_sparse sparse_reduce_sum sparse_reduce_sum_sparse sparse_reorder sparse_reset_shape
    sparse_reshape sparse_retain sparse_segment_mean sparse_segment_sqrt_n sparse_segment_sum sparse_slice
    sparse_softmax sparse_split sparse_tensor_dense_matmul sparse_tensor_to_dense sparse_to_dense
    sparse_to_indicator sparse_transpose split sqrt square squared_difference squeeze stack stop_gradient
    strided_slice string_join string_split string_strip string_to_hash_bucket string_to_hash_bucket_fast
    string_to_hash_bucket_strong string_to_number substr subtract svd switch_case tan tanh tensor_scatter_add
    tensor_scatter_nd_add tensor_scatter_nd_sub tensor_scatter_nd_update tensor_scatter_sub tensor_scatter_update
    tensordot tile to_bfloat16 to_complex128 to_complex64 to_double to_float to_int32 to_int64 trace transpose
    truediv truncatediv truncatemod tuple unique unique_with_counts unravel_index unsorted_segment_max
    unsorted_segment_mean unsorted_segment_min unsorted_segment_prod unsorted_segment_sqrt_n unsorted_segment_sum
    unstack vectorized_map verify_tensor_all_finite where where_v2 while_loop zeros zeros_like zeta
    """.split()  # noqa: SIM905
)
# For the functions whose TensorFlow 1 signature has no `seed`, or is not on record.
_DRAWING = re.compile(
    r"(?i)random|dropout|nois[ey]|nce_loss|sampl(e|ing)(?!\w*2d)|monotonic|(?<!zeros)(?<!ones)(?<!constant)_initializer\w*\.instance"
)


def draws(name: str) -> bool:
    takes_seed = name in catalog.TF1 and "seed" in catalog.tf1_parameters(name)
    return "stateless_" not in name and (takes_seed or bool(_DRAWING.search(name)))


def is_known(name: str) -> bool:
    """Whether a call of it is known to do nothing but give a tensor, apart from the state that has a model."""
    listed = name in _AT_THE_TOP or name in groups.PER_RUN_OPS or f"tensorflow.{name}" in support_names.LIBRARY_NAMES
    return listed or bool(_FAMILIES.match(name)) or draws(name)


def has_own_seed(name: str, args: Arguments) -> bool:
    parameters = [one for one in catalog.tf1_parameters(name) if one != "self"] if name in catalog.TF1 else []
    parameters = {"shuffle": ["buffer_size", "seed"], "sample": ["sample_shape", "seed"]}.get(name, parameters)
    seed = args.get(parameters.index("seed") if "seed" in parameters else None, "seed")
    return seed not in (None, NONE) and "stateless_" not in name
