"""Slim's ways to create, find and restore the variables of the weight store."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import tensorflow as tf

from ..files.checkpoints import Saver
from ..state.variables import name_of
from ..state.weight_store import store
from .arg_scopes import add_arg_scope


@add_arg_scope
def variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Iterable[str] | None = None,
    caching_device: Any = None,
    device: Any = None,
    **options: Any,
) -> Any:
    with tf.device(device or ""):
        return store.get(name, shape, dtype, initializer, regularizer, trainable, collections, **options)


@add_arg_scope
def model_variable(
    name: str,
    shape: Any = None,
    dtype: Any = tf.float32,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Iterable[str] | None = None,
    **options: Any,
) -> Any:
    keys = [*(collections or ()), "variables", "model_variables"]
    return variable(name, shape, dtype, initializer, regularizer, trainable, keys, **options)


def add_model_variable(var: Any) -> None:
    if not any(var is other for other in store.model_variables()):
        store.add_to_collection("model_variables", var)


def get_variables(scope: Any = None, suffix: str | None = None, collection: str = "variables") -> list[Any]:
    """Both `scope` and `suffix` are regular expressions."""
    pattern = getattr(scope, "name", scope)
    if suffix is not None:
        pattern = f"{pattern or ''}.*{suffix}{'' if ':' in suffix else ':'}"
    return store.collection(collection, pattern)


def get_model_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, "model_variables")


def get_local_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, "local_variables")


def get_trainable_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, "trainable_variables")


def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Any]:
    return get_variables(scope, suffix)


def get_variables_by_name(given_name: str, scope: Any = None) -> list[Any]:
    return get_variables(scope, f"/{given_name}:|^{given_name}:")


def get_unique_variable(var_op_name: str) -> Any:
    for found in store.all():
        if name_of(found) == var_op_name:
            return found
    raise ValueError(f"There is no variable {var_op_name}.")


def get_variables_to_restore(include: Iterable[str] | None = None, exclude: Iterable[str] | None = None) -> list[Any]:
    excluded = {id(found) for scope in exclude or () for found in get_variables(scope)}
    included = store.all() if include is None else [found for scope in include for found in get_variables(scope)]
    return [found for found in included if id(found) not in excluded]


def filter_variables(
    var_list: Iterable[Any], include_patterns: Any = None, exclude_patterns: Any = None, reg_search: bool = True
) -> list[Any]:
    def matches(found: Any, patterns: Iterable[str]) -> bool:
        return any((re.search if reg_search else re.match)(pattern, found.name) for pattern in patterns)

    included = (found for found in var_list if include_patterns is None or matches(found, include_patterns))
    return [found for found in included if not matches(found, exclude_patterns or ())]


def assign_from_checkpoint_fn(
    model_path: Any, var_list: Any, ignore_missing_vars: bool = False, reshape_variables: bool = False
) -> Callable[..., None] | None:
    """A function that restores the variables, or None if the checkpoint has none of them. It ignores its argument."""
    by_name = dict(var_list) if isinstance(var_list, Mapping) else {name_of(found): found for found in var_list}
    if not by_name:
        raise ValueError("There are no variables to restore.")
    if ignore_missing_vars:
        reader = tf.train.load_checkpoint(model_path)
        by_name = {name: found for name, found in by_name.items() if reader.has_tensor(name)}
    if not by_name:
        return None
    saver = Saver(by_name, reshape=reshape_variables)
    return lambda _=None: saver.restore(model_path)


def analyze_vars(variables: Iterable[Any], print_info: bool = False) -> tuple[int, int]:
    """The number of elements and of bytes in the variables."""
    lines, elements, memory = ["-" * 9, "Variables: name (type shape) [size]", "-" * 9], 0, 0
    for found in variables:
        count = found.shape.num_elements() or 0
        elements, memory = elements + count, memory + count * found.dtype.size
        shape = "x".join(map(str, found.shape))
        lines.append(f"{found.name} ({found.dtype.name} {shape}) [{count}, bytes: {count * found.dtype.size}]")
    if print_info:
        print(*lines, f"Total size of variables: {elements}", f"Total bytes of variables: {memory}", sep="\n")
    return elements, memory
