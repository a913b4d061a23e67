"""Makes what lies outside TensorFlow the same on both sides: seeds, clocks and the order of sets."""

from __future__ import annotations

import argparse
import builtins
import io
import itertools
import os
import random
import shutil
import sys
import threading
import time
from typing import Any, Callable, Collection, Iterator

import numpy as np

from .places import Places


class _AnySet(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, set)


class SteadySet(set, metaclass=_AnySet):  # type: ignore[type-arg]
    """Stands in for `set`: each version of Python orders strings by another hash, which would reorder a vocabulary."""

    def __iter__(self) -> Iterator[Any]:
        items = list(super().__iter__())
        return iter(
            items if all(isinstance(item, (int, float, np.number)) for item in items) else sorted(items, key=str)
        )


def pin_seeds(seeded_by_old_side: Collection[str]) -> set[str]:
    """Starts numpy and `random` alike. The program's own seeds still count. Returns those it seeds, as it does."""
    seeded: set[str] = set()

    def pin(name: str, module: Any) -> None:
        real = module.seed

        def seed(seed: Any = None, *_: Any, **__: Any) -> None:
            # keras.utils.set_random_seed also seeds these. If the old side left them to chance, any stream is right.
            from_keras = sys._getframe(1).f_globals.get("__name__", "").startswith("keras.")
            if seed is not None and (not from_keras or name in seeded_by_old_side):
                seeded.add(name)
                real(seed)

        real(0)
        module.seed = seed

    pin("numpy", np.random)
    pin("random", random)
    _pin_unseeded_generators()
    # Keras takes its layers' seeds from `random`, and must not move the program's stream by that.
    private = random.Random(0)
    for name, module in list(sys.modules.items()):
        if name.startswith(("keras.src.", "tf_keras.src.")) and not name.endswith("rng_utils"):
            for alias in ("random", "python_random"):
                if vars(module).get(alias) is random:
                    setattr(module, alias, private)
    return seeded


def _pin_unseeded_generators() -> None:
    # numpy asks this function for entropy whenever a generator is made without a seed.
    entropy = random.Random(1)
    for name in ("numpy.random.bit_generator", "numpy.random._bit_generator"):
        if name in sys.modules:
            sys.modules[name].randbits = entropy.getrandbits  # type: ignore[attr-defined]


def pin_clocks(places: Places) -> None:
    """The program's own code sees one second pass for each look at a clock, and does not wait."""
    ticks = itertools.count(1)

    def steady(real: Callable[[], float]) -> Callable[[], float]:
        return lambda: float(next(ticks)) if places.path_of(sys._getframe(1).f_code.co_filename) else real()

    for name in ("time", "clock", "monotonic", "perf_counter", "process_time"):
        if hasattr(time, name):
            setattr(time, name, steady(getattr(time, name)))
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(min(seconds, 0.001) if on_main_thread() else seconds)  # type: ignore[type-var,unused-ignore]
    # Python 3.9 stopped sorting these when it prints them.
    argparse.Namespace._get_kwargs = lambda self: sorted(vars(self).items())  # type: ignore[method-assign]


def on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def copy_on_write(root: str) -> None:
    """Large files are links to the user's own. Opening one to write swaps the link for a copy first."""
    real = builtins.open

    def guarded(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if set(mode) & set("wa+") and not isinstance(file, int):
            path = os.path.abspath(os.fsdecode(file))
            if path.startswith(root + os.sep) and os.path.islink(path) and not os.path.realpath(path).startswith(root):
                source = os.path.realpath(path)
                os.unlink(path)
                if "w" not in mode:
                    shutil.copyfile(source, path)
        return real(file, mode, *args, **kwargs)

    builtins.open = io.open = guarded
