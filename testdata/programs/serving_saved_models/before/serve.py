"""Loads the exports in either version, without importing TensorFlow in a way that a rewrite would change."""
import sys

library = sys.modules["tensorflow"]
if library.__version__ < "2":
    library.enable_eager_execution()
load = library.compat.v2.saved_model.load
points, shift = library.constant([[1.0, -2.0]]), library.constant(2)
first, second = load("simple"), load("built")
print(first.signatures["serving_default"](x=points, shift=shift)["scores"].numpy())
print(second.signatures["rank"](points=points, shift=shift)["best"].numpy())
