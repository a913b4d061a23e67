"""The parts of `tf.keras` that keep TF 1.15's numbers in a graph. Paths are relative to it: "layers.Dense"."""

import re

HOST = re.compile(r"(datasets|preprocessing|utils)(\.|$)|__version__|backend\.image_data_format$")
MODULES = ("", "activations", "backend", "constraints", "initializers", "layers", "losses", "metrics", "models")
OWN_BASES = ("layers.Layer", "Model", "models.Model")
SEQUENTIAL = ("Sequential", "models.Sequential")
ANY_LAYER = ("name", "dtype", "trainable", "input_shape", "input_dim", "batch_input_shape")


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), value)


def _ranks(stems: str) -> str:
    return " ".join(f"{stem}{rank}D" for stem in stems.split() for rank in (1, 2, 3))


def _options(weights: str) -> str:
    return " ".join(f"{w}_{option}" for w in weights.split() for option in ("initializer", "regularizer", "constraint"))


_AFFINE = f"activation use_bias {_options('kernel bias')} activity_regularizer"
_RECURRENT = f"{_AFFINE} {_options('recurrent')} return_sequences return_state go_backwards unroll"
_GATED = f"units activation recurrent_activation use_bias | {_RECURRENT} implementation"
_NORMALIZING = f"epsilon center scale | {_options('beta gamma')}"
# The parameters that may be given by position, and after the bar those that need their keyword.
_LAYERS = {
    **_each("Add Average Maximum Minimum Multiply Subtract", ""),
    **_each("Concatenate Softmax", "axis"),
    **_each("ELU LeakyReLU", "alpha"),
    **_each(_ranks("Conv Convolution"), f"filters kernel_size strides padding data_format dilation_rate | {_AFFINE}"),
    **_each(_ranks("MaxPool MaxPooling AvgPool AveragePooling"), "pool_size strides padding data_format"),
    **_each(_ranks("GlobalMaxPool GlobalMaxPooling GlobalAvgPool GlobalAveragePooling") + " Flatten", "data_format"),
    **_each(_ranks("ZeroPadding"), "padding"),
    **_each(_ranks("Cropping"), "cropping"),
    "Activation": "activation",
    "BatchNormalization": f"axis momentum {_NORMALIZING} moving_mean_initializer moving_variance_initializer",
    "Bidirectional": "layer merge_mode",
    "Conv2DTranspose": f"filters kernel_size strides padding | data_format {_AFFINE}",
    "Dense": f"units activation use_bias kernel_initializer bias_initializer | {_AFFINE}",
    "DepthwiseConv2D": f"kernel_size strides padding depth_multiplier | {_AFFINE} {_options('depthwise')}",
    "Dropout": "rate noise_shape seed",
    "Embedding": f"input_dim output_dim embeddings_initializer | {_options('embeddings')} input_length mask_zero",
    "GRU": f"{_GATED} reset_after",
    "LSTM": f"{_GATED} unit_forget_bias",
    "Lambda": "function output_shape | arguments",
    "LayerNormalization": f"axis {_NORMALIZING}",
    "PReLU": f"alpha_initializer | {_options('alpha')} shared_axes",
    "Permute": "dims",
    "ReLU": "max_value negative_slope threshold",
    "RepeatVector": "n",
    "Reshape": "target_shape",
    "SeparableConv2D": (
        "filters kernel_size strides padding | depth_multiplier activation use_bias "
        + _options("depthwise pointwise bias")
    ),
    "SimpleRNN": f"units activation use_bias | {_RECURRENT}",
    "TimeDistributed": "layer",
    "UpSampling1D": "size",
    "UpSampling2D": "size data_format interpolation",
}
LAYERS = {**{f"layers.{name}": text for name, text in _LAYERS.items()}, **dict.fromkeys(SEQUENTIAL, "layers name")}
# Their names are part of those of variables.
NAMING_WEIGHTS = re.compile(r".*(Dense|Conv|Embedding|Normalization|PReLU|LSTM|GRU|RNN|Bidirectional|Time|Sequential)")
# Keras 3 hands a mask through these as TF 1.15 did.
MASKING = re.compile(r"layers\.(Embedding|LSTM|GRU|SimpleRNN|Dense|Dropout|GlobalAveragePooling1D)$")
# TensorFlow 2 gave these another meaning under the same name.
CHANGED_IN_TF2 = re.compile(r"layers\.(LSTM|GRU)$|losses\.(cosine|Huber)")
# Of the separate package. An initializer of Keras 3 draws the same values each time that it is called.
CHANGED_IN_KERAS_3 = re.compile(r"initializers\.(?!([Cc]onstant|(de)?serialize|Initializer)$)|.*\.hard_sigmoid$")


def _moved(module: str, home: str, names: str) -> dict[str, str]:
    """Each name is `old` or `old=new`."""
    pairs = (name.partition("=") for name in names.split())
    return {f"{module}.{old}": f"{home}.{new or old}" for old, _, new in pairs}


_LOSSES = """
    mean_squared_error mse=mean_squared_error MSE=mean_squared_error mean_absolute_error mae=mean_absolute_error
    MAE=mean_absolute_error mean_absolute_percentage_error mape=mean_absolute_percentage_error hinge squared_hinge
    mean_squared_logarithmic_error msle=mean_squared_logarithmic_error poisson kullback_leibler_divergence
    kld=kullback_leibler_divergence KLD=kullback_leibler_divergence binary_crossentropy categorical_crossentropy
    sparse_categorical_crossentropy
"""
_LOSS_CLASSES = """
    MeanSquaredError MeanAbsoluteError KLDivergence Huber BinaryCrossentropy CategoricalCrossentropy
    SparseCategoricalCrossentropy
"""
_BACKEND = """
    epsilon floatx int_shape ndim sum prod max min mean var std argmax argmin sqrt pow clip l2_normalize expand_dims
    squeeze reshape flatten transpose permute_dimensions concatenate stack dot batch_dot relu elu hard_sigmoid softmax
    binary_crossentropy categorical_crossentropy sparse_categorical_crossentropy
"""
_PLAIN_OPS = """
    abs square exp log=math.log sign round sin cos tanh sigmoid maximum minimum equal not_equal greater greater_equal
    less less_equal cast softplus=nn.softplus softsign=nn.softsign stop_gradient
"""
_INITIALIZERS = """
    Constant constant=Constant Identity identity=Identity Orthogonal orthogonal=Orthogonal VarianceScaling he_normal
    he_uniform lecun_normal lecun_uniform glorot_normal=GlorotNormal glorot_uniform=GlorotUniform
"""
_SMALL_DRAWS = """
    RandomNormal random_normal=RandomNormal normal=RandomNormal RandomUniform random_uniform=RandomUniform
    uniform=RandomUniform TruncatedNormal truncated_normal=TruncatedNormal
"""
# What takes the place of a name: a member of a support module, or one of "tf".
SUCCESSORS = {
    **_moved("activations", "keras_backend", "linear relu elu hard_sigmoid softmax=softmax_activation"),
    **_moved("activations", "tf.nn", "tanh sigmoid selu softplus softsign"),
    **_moved("activations", "keras_arguments", "get=activation"),
    **_moved("backend", "keras_backend", _BACKEND),
    **_moved("backend", "keras_layers", "set_learning_phase"),
    **_moved("backend", "tf", f"{_PLAIN_OPS} shape zeros_like ones_like"),
    **_moved("initializers", "initializers", _INITIALIZERS),
    **_moved("initializers", "keras_weights", _SMALL_DRAWS),
    **_moved("layers", "keras_layers", "add average concatenate maximum minimum multiply subtract"),
    **_moved("losses", "keras_losses", f"{_LOSSES} {_LOSS_CLASSES} logcosh cosine_similarity"),
    **_moved("metrics", "keras_losses", f"{_LOSSES} binary_accuracy categorical_accuracy"),
    **_moved("regularizers", "keras_weights", "L1L2 l1 l2 l1_l2"),
    **dict.fromkeys(SEQUENTIAL, "keras_layers.Sequential"),
}
# Keras 3's own mean the same.
UNCHANGED = re.compile(
    r"initializers\.([Zz]eros|[Oo]nes|get)$|regularizers(\.get)?$|layers\.InputSpec$"
    r"|constraints\.(get|MaxNorm|MinMaxNorm|NonNeg|UnitNorm|max_norm|min_max_norm|non_neg|unit_norm)$"
)


def is_known(path: str) -> bool:
    listed = path in SUCCESSORS or path in LAYERS or path in MODULES or path in OWN_BASES
    return listed or bool(HOST.match(path) or UNCHANGED.match(path))
