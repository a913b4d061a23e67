"""Initializers that serve one variable. A Keras initializer gives the same values each time that it is called."""

import ast

from tfmigrate.analysis.tensorflow.names.support_names import LIBRARY_NAMES
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.native.stock.files import STORE, Place, Program

# For each support class: Keras's, and TF1's parameters with their defaults.
STOCK: dict[str, tuple[str, dict[str, str]]] = {
    "initializers.GlorotNormal": ("GlorotNormal", {}),
    "initializers.GlorotUniform": ("GlorotUniform", {}),
    "initializers.RandomNormal": ("RandomNormal", {"mean": "", "stddev": "1.0"}),
    "initializers.RandomUniform": ("RandomUniform", {"minval": "0.0", "maxval": "1.0"}),
    "initializers.TruncatedNormal": ("TruncatedNormal", {"mean": "", "stddev": "1.0"}),
    "initializers.xavier_initializer": ("GlorotUniform", {}),
}
_ONE_EACH = ("tensorflow.layers.", "keras.layers.", "tensorflow.get_variable", f"{STORE}.get")
_EFFECT = (
    "The distribution is the same, but `tf.random.set_seed` does not fix the draws: `keras.utils.set_random_seed` does."
)


def replace(program: Program) -> None:
    for place in program.calls(lambda name: LIBRARY_NAMES.get(name) in STOCK):
        stock, defaults = STOCK[LIBRARY_NAMES[place.reference.name]]
        given = Arguments(place.call, defaults)
        fits = given.complete and given.given.keys() <= defaults.keys() and len(place.call.args) <= len(defaults)
        if fits and _serves_one_variable(place):
            arguments = place.file.plan.arguments(place.call, defaults)
            for parameter, default in defaults.items():
                if default and parameter not in arguments:
                    arguments.add(parameter, default)
            place.file.plan.respell(place.reference, f"keras.initializers.{stock}")
            program.moved(place, f"initializers.{stock}", _EFFECT)


def _serves_one_variable(place: Place) -> bool:
    source = place.file.source
    keyword = source.parents[place.call]
    if not isinstance(keyword, ast.keyword) or not (keyword.arg or "").endswith("initializer"):
        return False
    user = source.parents[keyword]
    return source.callee(user).startswith(_ONE_EACH) or getattr(getattr(user, "func", None), "attr", "") == "add_weight"
