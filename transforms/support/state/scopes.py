"""The two kinds of scope that name variables: variable scopes for `get`, name scopes for `new`."""

import contextlib
import dataclasses
import re
import threading
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

from .variables import active_store

AUTO_REUSE = "AUTO_REUSE"


def join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


def snake_case(name: str) -> str:
    """The default name for the layers of a class."""
    words = re.sub(r"(?<=.)(?=[A-Z][a-z0-9])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return "private" + words if words.startswith("_") else words


@dataclasses.dataclass(eq=False)
class VariableScope:
    """A prefix for variable names, with defaults for the variables under it."""

    reuse: Any = False
    name: str = ""
    original_name_scope: str = ""
    initializer: Any = None
    regularizer: Any = None
    custom_getter: Any = None
    constraint: Any = None
    dtype: Any = tf.float32

    def reuse_variables(self) -> None:
        self.reuse = True

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def set_dtype(self, dtype: Any) -> None:
        self.dtype = dtype

    def get_collection(self, name: str) -> Any:
        return active_store().collection(name, self.name + "/")

    def trainable_variables(self) -> Any:
        return self.get_collection("trainable_variables")

    def global_variables(self) -> Any:
        return self.get_collection("variables")

    def local_variables(self) -> Any:
        return self.get_collection("local_variables")


class Naming(threading.local):
    """The open scopes of each thread, and the counts that number repeated names."""

    def __init__(self, used: dict[str, int]) -> None:
        self.used = used
        self.opened: set[str] = set()
        self.scope = VariableScope()
        self.path = ""

    def unique(self, name: str) -> str:
        """Takes `name`, or `name_1` and so on. Case does not tell names apart."""
        key = name.lower()
        number = self.used.get(key, 0)
        self.used[key] = number + 1
        if not number:
            return name
        while f"{key}_{number}" in self.used:
            number += 1
        self.used[f"{key}_{number}"] = 1
        return f"{name}_{number}"

    def unopened(self, name: str) -> str:
        """The first of `name`, `name_1` and so on that is not yet a variable scope."""
        candidate, number = name, 0
        while candidate in self.opened:
            number += 1
            candidate = f"{name}_{number}"
        return candidate

    @contextlib.contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        outer = self.path
        if name:
            self.path = name[:-1] if name.endswith("/") else self.unique(join(outer, name))
        else:
            self.path = ""
        prefix = self.path and self.path + "/"
        try:
            # No op name may start with "_". Such a scope stood inside one that a library had opened.
            with tf.name_scope(f"inner/{prefix}" if prefix.startswith("_") else prefix):
                yield prefix
        finally:
            self.path = outer

    @contextlib.contextmanager
    def variable_scope(
        self, target: Any, default_name: str | None, opens_name_scope: bool, settings: dict[str, Any]
    ) -> Iterator[VariableScope]:
        outer = self.scope
        reentered = isinstance(target, VariableScope)
        if reentered:
            base, name, label = target, target.name, target.name.rpartition("/")[2]
        elif target is not None:
            base, name, label = outer, f"{outer.name}/{target}" if outer.name else target, target
        elif default_name is not None:
            base, name, label = outer, self.unopened(join(outer.name, default_name)), default_name
        else:
            raise TypeError("A scope needs a name or a default name.")
        if base.custom_getter and "custom_getter" in settings:
            settings["custom_getter"] = _chain(settings["custom_getter"], base.custom_getter)
        self.opened.add(name)
        before = set(self.opened) if reentered else None
        with self.name_scope(label) if label and opens_name_scope else contextlib.nullcontext():
            if not reentered:
                settings["original_name_scope"] = self.path and self.path + "/"
            self.scope = dataclasses.replace(base, name=name, **settings)
            try:
                yield self.scope
            finally:
                self.scope = outer
                # Default names inside a scope start again when it is next opened.
                self.opened = before or {other for other in self.opened if not other.startswith(name + "/")}


def _chain(inner: Any, outer: Any) -> Any:
    return lambda getter, *args, **kwargs: inner(lambda *a, **k: outer(getter, *a, **k), *args, **kwargs)


def name_scope(name: str | None) -> Any:
    """The store's name scope, or nothing in a program without a store."""
    store = active_store()
    return contextlib.nullcontext() if store is None else store.name_scope(name)


def variable_scope(name: Any, default_name: str | None = None, **settings: Any) -> Any:
    """The store's variable scope, or nothing in a program without a store."""
    store = active_store()
    return contextlib.nullcontext() if store is None else store.scope(name, default_name, **settings)
