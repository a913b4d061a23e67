"""Makes what lies outside TensorFlow the same on both sides: seeds, clocks, identifiers and the order of sets."""

from __future__ import annotations

import argparse
import builtins
import datetime
import itertools
import random
import sys
import threading
import time
import timeit
import types
import uuid
from functools import partial
from typing import Any, Callable, Collection, Iterator

import numpy as np

from ..records.places import Places

_SOME_DAY = 1_500_000_000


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


def pin_identifiers(places: Places) -> None:
    """Those that the program's own code asks for, and often prints or names its files with: UUIDs and threads'."""
    entropy = random.Random(2)

    def steady(real: Callable[..., uuid.UUID]) -> Callable[..., uuid.UUID]:
        def made(*args: Any, **kwargs: Any) -> uuid.UUID:
            is_programs = places.path_of(sys._getframe(1).f_code.co_filename)
            return uuid.UUID(int=entropy.getrandbits(128), version=4) if is_programs else real(*args, **kwargs)

        return partial(made)

    for name in ("uuid1", "uuid4"):
        setattr(uuid, name, steady(getattr(uuid, name)))
    numbers: dict[int, int] = {}

    def numbered(real: Callable[..., Any]) -> Callable[..., Any]:
        def ident(*thread: Any) -> Any:
            found = real(*thread)
            is_programs = found and places.path_of(sys._getframe(1).f_code.co_filename)
            return numbers.setdefault(found, len(numbers) + 1) if is_programs else found

        return partial(ident)

    threading.Thread.ident = property(numbered(vars(threading.Thread)["ident"].fget))  # type: ignore[assignment]
    threading.get_ident = numbered(threading.get_ident)


def pin_clocks(places: Places) -> None:
    """The program's own code sees one second pass for each look at a clock, and does not wait."""
    ticks = itertools.count(1)

    def steady(real: Callable[[], float]) -> Callable[[], float]:
        # Like the real clock and unlike a function, a partial does not become a method when a class holds it.
        return partial(lambda: float(next(ticks)) if places.path_of(sys._getframe(1).f_code.co_filename) else real())

    for name in ("time", "clock", "monotonic", "perf_counter", "process_time"):
        if hasattr(time, name):
            setattr(time, name, steady(getattr(time, name)))
    timeit.default_timer = time.perf_counter
    sleep = time.sleep
    main = threading.main_thread()
    time.sleep = lambda seconds: sleep(min(seconds, 0.001) if threading.current_thread() is main else seconds)  # type: ignore[type-var,unused-ignore]
    # Python 3.9 stopped sorting these when it prints them.
    argparse.Namespace._get_kwargs = lambda self: sorted(vars(self).items())  # type: ignore[method-assign]


def pin_dates(places: Places) -> None:
    """The program's own code sees one date, which it often puts into the names of files."""
    ticks, real_import = itertools.count(_SOME_DAY), builtins.__import__

    def is_programs() -> bool:
        return bool(places.path_of(sys._getframe(2).f_code.co_filename))

    def at_some_day(real: Any, arguments: int, moment: Any) -> Any:
        return partial(lambda *given: real(*given, *[moment] * (len(given) == arguments and is_programs())))

    time.strftime = at_some_day(time.strftime, 1, time.gmtime(_SOME_DAY))
    time.asctime = at_some_day(time.asctime, 0, time.gmtime(_SOME_DAY))
    for name in ("localtime", "gmtime", "ctime"):
        setattr(time, name, at_some_day(getattr(time, name), 0, _SOME_DAY))

    class AnyMoment(type):
        def __instancecheck__(cls, instance: Any) -> bool:
            return isinstance(instance, datetime.datetime)

    def now(tz: Any = None) -> Any:
        return datetime.datetime.fromtimestamp(next(ticks), tz)

    members = {"__new__": lambda _, *args, **kwargs: datetime.datetime(*args, **kwargs)}
    members.update(dict.fromkeys(("now", "today", "utcnow"), staticmethod(now)))
    steady = types.ModuleType("datetime")
    vars(steady).update(vars(datetime), datetime=AnyMoment("datetime", (datetime.datetime,), members))

    # Compiled libraries need the real class, so only the program is given the other.
    def import_steady(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        found = real_import(name, globals, *args, **kwargs)
        return steady if found is datetime and places.path_of((globals or {}).get("__file__") or "<none>") else found

    builtins.__import__ = import_steady
