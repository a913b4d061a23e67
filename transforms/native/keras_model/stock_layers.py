"""The layer functions of TensorFlow 1 that a stock Keras class matches number for number."""

import ast
import io
import tokenize
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain.values import Const, Kind, Library, const
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.keras_model.holders import NeedsStore

_PENALTIES = ("kernel_regularizer", "bias_regularizer")
_COMMON = ("activation", "use_bias", "kernel_initializer", "bias_initializer", "trainable", *_PENALTIES)
_CONVOLUTION = ("filters", "kernel_size", "strides", "padding", "data_format", "dilation_rate")
# The Keras class, the parameters that keep their positions, and those that keep only their names.
_CLASSES = {
    "layers.dense": ("Dense", ("units", *_COMMON[:4]), _COMMON),
    "layers.conv1d": ("Conv1D", _CONVOLUTION, _COMMON),
    "layers.conv2d": ("Conv2D", _CONVOLUTION, _COMMON),
    "layers.conv3d": ("Conv3D", _CONVOLUTION, _COMMON),
    "layers.conv2d_transpose": ("Conv2DTranspose", _CONVOLUTION[:4], ("data_format", *_COMMON)),
}
# The same for `contrib`, where the parameters had other names and defaults.
_CONTRIB = {
    "fully_connected": ("Dense", ("num_outputs", "activation_fn"), {}),
    "conv2d": ("Conv2D", ("num_outputs", "kernel_size", "stride", "padding"), {"padding": '"same"'}),
}
_CONTRIB["convolution2d"] = _CONTRIB["conv2d"]
_CONTRIB_NAMES = {
    "stride": "strides",
    "activation_fn": "activation",
    "weights_initializer": "kernel_initializer",
    "biases_initializer": "bias_initializer",
    "weights_regularizer": "kernel_regularizer",
    "biases_regularizer": "bias_regularizer",
    "trainable": "trainable",
}
_POOLING = (("inputs", "kernel_size", "stride", "padding"), {"stride": "2"})
_STATELESS = {
    "max_pool2d": ("max_pooling2d", *_POOLING),
    "avg_pool2d": ("average_pooling2d", *_POOLING),
    "flatten": ("flatten", ("inputs",), {}),
}
_NAMING = ("name", "scope", "reuse")


@dataclass
class StockLayer:
    kind: str
    inputs: ast.expr
    # Each argument of the constructor, with its keyword or "".
    settings: list[tuple[str, ast.expr | str]]
    # The comments between the arguments, by line, if the call was spread over several.
    comments: dict[int, str] | None = None
    # Its weights by their old names, if those were others.
    weights: dict[str, str] = field(default_factory=dict)

    @property
    def expressions(self) -> list[ast.expr]:
        return [value for _, value in self.settings if isinstance(value, ast.expr)]

    def constructor(self, file: File) -> str:
        parts = (
            f"{key}=" * bool(key) + (value if isinstance(value, str) else file.code(value))
            for key, value in self.settings
        )
        if self.comments is None:
            return f"{file.keras}.layers.{self.kind}({', '.join(parts)})"
        waiting, rows = dict(self.comments), []
        for part, (_, value) in zip(parts, self.settings, strict=True):
            end = getattr(value, "end_lineno", 0)
            rows += [waiting.pop(line) for line in list(waiting) if line < end]
            rows.append(f"{part},  {waiting.pop(end, '')}".rstrip())
        body = "".join(f"    {row}\n" for row in [*rows, *waiting.values()])
        return f"{file.keras}.layers.{self.kind}(\n{body})"

    def take_comments(self, file: File, call: ast.Call) -> None:
        """Those that describe the settings go with them."""
        if call.lineno == call.end_lineno:
            return
        inner = {
            line for value in (self.inputs, *self.expressions) for line in range(value.lineno, value.end_lineno or 0)
        }
        source = io.StringIO(ast.get_source_segment(file.text, call))
        found = (token for token in tokenize.generate_tokens(source.readline) if token.type == tokenize.COMMENT)
        comments = {token.start[0] + call.lineno - 1: token.string for token in found}
        self.comments = {line: text for line, text in comments.items() if line not in {*inner, self.inputs.end_lineno}}
        file.moved_comments[file.statement_of(call)] += self.comments.values()


def stock_layer(name: str, call: ast.Call) -> StockLayer:
    keywords = {keyword.arg or "**": keyword.value for keyword in call.keywords if keyword.arg not in _NAMING}
    inputs = call.args[0] if call.args else keywords.pop("inputs", None)
    positional = call.args[1:]
    if inputs is None or any(isinstance(arg, ast.Starred) for arg in call.args):
        raise NeedsStore
    if name.startswith(("contrib.layers.", "contrib.slim.")) and name.rpartition(".")[2] in _CONTRIB:
        return _of_contrib(name.rpartition(".")[2], inputs, positional, keywords)
    kind, by_position, by_name = _CLASSES.get(name, ("", (), ()))
    if not kind or len(positional) > len(by_position) or keywords.keys() - {*by_position, *by_name}:
        raise NeedsStore
    unset = {key for key, value in keywords.items() if key.endswith("initializer") and _is_none(value)}
    return StockLayer(
        kind, inputs, [*(("", v) for v in positional), *((k, v) for k, v in keywords.items() if k not in unset)]
    )


def check_settings(facts: ProgramIndex, call: ast.Call) -> None:
    """Keras calls an initializer with other arguments, and takes only a `bool` for `trainable`."""
    given = [("initializer", value) for value in call.args[4:] if facts.callee(call) == "layers.dense"]
    for key, value in (*given, *((keyword.arg or "", keyword.value) for keyword in call.keywords)):
        values = [const(value.value)] if isinstance(value, ast.Constant) else facts.values(value)
        if key.endswith("initializer") and not all(isinstance(one, Library | Const) for one in values):
            raise NeedsStore
        if key == "trainable" and not all(getattr(one, "type", None) is bool for one in values):
            raise NeedsStore


def _of_contrib(name: str, inputs: ast.expr, positional: list[ast.expr], keywords: dict[str, ast.expr]) -> StockLayer:
    kind, by_position, defaults = _CONTRIB[name]
    if len(positional) > len(by_position) or keywords.keys() - {*by_position, *_CONTRIB_NAMES}:
        raise NeedsStore
    if "biases_initializer" in keywords and not isinstance(keywords["biases_initializer"], ast.Call):
        raise NeedsStore
    names = {**_CONTRIB_NAMES, "num_outputs": "units" if kind == "Dense" else "filters"}
    given = {*by_position[: len(positional)], *keywords}
    settings: list[tuple[str, ast.expr | str]] = [("", value) for value in positional]
    settings += [(names.get(key, key), value) for key, value in keywords.items() if not _is_none(value)]
    settings += [
        (names.get(key, key), code) for key, code in {**defaults, "activation_fn": '"relu"'}.items() if key not in given
    ]
    return StockLayer(kind, inputs, settings, weights={"weights": "kernel", "biases": "bias"})


def respell_stateless(facts: ProgramIndex, files: Files) -> None:
    """`contrib`'s layers all go through the store. Those without weights have twins in `tf.layers` that do not."""
    for call, node in {node.expr: node for node in facts.of_kind(Kind.TENSOR)}.items():
        package, _, name = facts.callee(call).rpartition(".")
        if package in ("contrib.layers", "contrib.slim") and name in _STATELESS and isinstance(call, ast.Call):
            file, (twin, parameters, defaults) = files[node.visit.frame.path], _STATELESS[name]
            given = {key: value for index, key in enumerate(parameters) if (value := argument(call, index, key))}
            scope = argument(call, None, "scope")
            if len(given) + bool(scope) < len(call.args) + len(call.keywords):
                raise NeedsStore
            file.gone.update(filter(None, [scope]))
            holes = [given.get(key) or defaults[key] for key in parameters if key in given or key in defaults]
            file.replace(call, f"{file.tf}.layers.{twin}({', '.join(f'{{{i}}}' for i in range(len(holes)))})", *holes)


def _is_none(expr: ast.expr) -> bool:
    return isinstance(expr, ast.Constant) and expr.value is None
