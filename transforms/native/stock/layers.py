"""Pooling and flattening. Keras's layers give the same numbers in float32, so there is nothing to note."""

from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.native.stock.files import Program

_POOLING = ("inputs", "pool_size", "strides", "padding", "data_format", "name")
# The Keras class, and the function's parameters.
STOCK = {
    **{f"layers.max_pooling{rank}d": (f"MaxPooling{rank}D", _POOLING) for rank in "123"},
    **{f"layers.average_pooling{rank}d": (f"AveragePooling{rank}D", _POOLING) for rank in "123"},
    "layers.flatten": ("Flatten", ("inputs", "name")),
}


def replace(program: Program) -> None:
    if program.has_other_floats:
        return
    for place in program.calls(lambda name: name.removeprefix("tensorflow.") in STOCK):
        plan, (stock, parameters) = place.file.plan, STOCK[place.name]
        given = Arguments(place.call, parameters)
        inputs, fits = given.get("inputs"), given.complete and len(place.call.args) <= len(parameters)
        # A comment between the arguments would have no place in the new call.
        if not inputs or not fits or place.call.lineno != place.call.end_lineno:
            continue
        settings = {name: given.get(name) or "" for name in given.given if name not in ("inputs", "name")}
        holes = (f"{name}=" * (not given.is_positional(name)) + f"{{{i}}}" for i, name in enumerate(settings, 2))
        layer = plan.spell(f"keras.layers.{stock}", place.reference)
        plan.replace_call(place.reference, f"{{0}}({', '.join(holes)})({{1}})", layer, inputs, *settings.values())
