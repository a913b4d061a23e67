"""`tf.contrib.framework`."""

from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1
from tensorflow.python.framework import smart_cond as smart
from tensorflow.python.util import deprecation, nest

from ..networks.arg_scopes import add_arg_scope, arg_scope, arg_scope_func_key, current_arg_scope, has_arg_scope
from ..networks.model_variables import (
    add_model_variable,
    filter_variables,
    get_local_variables,
    get_model_variables,
    get_trainable_variables,
    get_unique_variable,
    get_variables,
    get_variables_by_name,
    get_variables_by_suffix,
    get_variables_to_restore,
    model_variable,
    variable,
)
from ..state import graph_store

assert_global_step = v1.train.assert_global_step
create_global_step = v1.train.create_global_step
get_global_step = v1.train.get_global_step
get_or_create_global_step = v1.train.get_or_create_global_step
deprecated = deprecation.deprecated
deprecated_arg_values = deprecation.deprecated_arg_values
deprecated_args = deprecation.deprecated_args
smart_case = smart.smart_case
smart_cond = smart.smart_cond
smart_constant_value = smart.smart_constant_value


def get_name_scope() -> str:
    return str(v1.get_default_graph().get_name_scope())


def get_variable_full_name(var: Any) -> str:
    """That of the whole, for a part of a partitioned variable."""
    return str(var._save_slice_info.full_name if var._save_slice_info else var.op.name)


def local_variable(initial_value: Any, validate_shape: bool = True, name: Any = None, use_resource: Any = None) -> Any:
    options = {"validate_shape": validate_shape, "name": name, "use_resource": use_resource}
    return v1.Variable(initial_value, trainable=False, collections=[v1.GraphKeys.LOCAL_VARIABLES], **options)


def global_variable(initial_value: Any, validate_shape: bool = True, name: Any = None, use_resource: Any = None) -> Any:
    return v1.Variable(initial_value, False, validate_shape=validate_shape, name=name, use_resource=use_resource)


def with_shape(expected_shape: Any, tensor: Any) -> Any:
    return tf.ensure_shape(tensor, tf.get_static_value(tf.convert_to_tensor(expected_shape)))


def with_same_shape(expected_tensor: Any, tensor: Any) -> Any:
    return tf.ensure_shape(tensor, tf.convert_to_tensor(expected_tensor).shape)


def _assignments(pairs: list[tuple[Any, Any]]) -> tuple[Any, dict[Any, Any]]:
    holders = [v1.placeholder(target.dtype.base_dtype, target.shape) for target, _ in pairs]
    steps = [target.assign(holder) for (target, _), holder in zip(pairs, holders, strict=True)]
    return tf.group(steps), {holder: value for (_, value), holder in zip(pairs, holders, strict=True)}


def assign_from_values(var_names_to_values: Mapping[str, Any]) -> tuple[Any, dict[Any, Any]]:
    """An op, and the values to feed it."""

    def named(name: str) -> Any:
        found = v1.global_variables(name)
        return found[0] if len(found) == 1 else get_unique_variable(name)

    pairs = [(named(name), value) for name, value in var_names_to_values.items()]
    return _assignments([(target, value.reshape(target.shape.as_list())) for target, value in pairs])


def assign_from_values_fn(var_names_to_values: Mapping[str, Any]) -> Callable[[Any], Any]:
    step, values = assign_from_values(var_names_to_values)
    return lambda runner: runner.run(step, values)


def _in_checkpoint(path: Any, var_list: Any, ignore_missing: bool) -> Any:
    """The variables by their names there."""
    named = dict(var_list) if isinstance(var_list, Mapping) else {}
    for part in () if named else var_list:
        named.setdefault(get_variable_full_name(part), []).append(part)
    reader = tf.train.load_checkpoint(path) if ignore_missing else None
    return {name: parts for name, parts in named.items() if not reader or reader.has_tensor(name)}


def assign_from_checkpoint(
    model_path: Any, var_list: Any, ignore_missing_vars: bool = False
) -> tuple[Any, dict[Any, Any]]:
    """An op, and the values to feed it."""
    reader, pairs = tf.train.load_checkpoint(model_path), []
    for name, parts in _in_checkpoint(model_path, var_list, ignore_missing_vars).items():
        if not reader.has_tensor(name):
            raise ValueError(f"The checkpoint has no variable {name}.")
        for part in tf.nest.flatten(parts):
            value, cut = reader.get_tensor(name), part._save_slice_info
            if cut:
                value = value[tuple(slice(at, at + size) for at, size in zip(cut.var_offset, part.shape, strict=True))]
            if not part.shape.is_compatible_with(value.shape):
                raise ValueError(f"The checkpoint has {name} with the shape {value.shape}, not {part.shape}.")
            pairs.append((part, value))
    return _assignments(pairs)


def assign_from_checkpoint_fn(
    model_path: Any, var_list: Any, ignore_missing_vars: bool = False, reshape_variables: bool = False
) -> Callable[[Any], None] | None:
    """A function that restores the variables, or None if the checkpoint has none of them."""
    if not var_list:
        raise ValueError("There are no variables to restore.")
    if not (named := _in_checkpoint(model_path, var_list, ignore_missing_vars)):
        return None
    whole = {
        name: parts[0] for name, parts in named.items() if isinstance(parts, list) and not parts[0]._save_slice_info
    }
    saver = v1.train.Saver(named | whole, reshape=reshape_variables)
    return lambda runner: saver.restore(runner, model_path)
