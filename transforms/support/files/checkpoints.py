"""Checkpoints that hold variables by name, in the format that TensorFlow 1 reads and writes."""

import contextlib
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..maths.old_ops import in_a_folder
from ..state.variables import name_of, reject, required_store, unwrap


class Saver:
    """Saves and restores variables.

    `var_list` is a list of variables, or a dict from names to variables and from name prefixes to layers.
    `optimizers` adds their state. As a dict, it gives each one's name scope, or (variable scope, name scope).
    """

    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: Any = None,
        builder: Any = None,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
        *,
        optimizers: Any = (),
    ) -> None:
        reject(saver_def=saver_def, builder=builder, defer_build=defer_build, write_version=write_version != 2)
        self._optimizers = dict(optimizers) if isinstance(optimizers, Mapping) else dict.fromkeys(optimizers, "")
        if var_list is None:
            store = required_store("A Saver without `var_list`")
            var_list = store.all()
            store.space.savers += 1
            for optimizer in store.space.optimizers:
                if not any(slot.in_store for slot in optimizer.slots.values()):
                    self._optimizers.setdefault(optimizer, "")
        self._sources = dict(var_list) if isinstance(var_list, Mapping) else _by_name(var_list)
        if not self._sources and not allow_empty:
            raise ValueError("No variables to save.")
        self._reshape, self._relative_paths = reshape, save_relative_paths
        self._step_format = "{}-{:08d}" if pad_step_number else "{}-{:d}"
        self._max_to_keep, self._keep_every = max_to_keep, keep_checkpoint_every_n_hours * 3600
        self._next_kept_time = time.time_ns() / 1e9 + self._keep_every
        self._save_times: dict[str, float] = {}

    @property
    def last_checkpoints(self) -> list[str]:
        return list(self._save_times)

    def recover_last_checkpoints(self, checkpoint_paths: Iterable[str]) -> None:
        """Counts earlier checkpoints towards `max_to_keep`."""
        found = list(filter(checkpoint_exists, checkpoint_paths))
        self._save_times = dict(zip(found, get_checkpoint_mtimes(found), strict=True))

    def save(
        self,
        save_path: Any,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
        strip_default_attrs: bool = False,
        save_debug_info: bool = False,
    ) -> str | None:
        """Writes a checkpoint, and returns the path to restore it from. There is no graph for a `.meta` file."""
        path = os.fspath(save_path)
        state_file = os.path.join(os.path.dirname(path), latest_filename or "checkpoint")
        if global_step is not None:
            path = self._step_format.format(path, int(np.asarray(unwrap(global_step)).item()))
        if path == state_file:
            raise ValueError(f"{path} is the file that lists the checkpoints. Save under another name.")
        variables = self._variables()
        if not variables:
            return None
        tensors = [tf.convert_to_tensor(variable) for variable in variables.values()]
        tf.raw_ops.SaveV2(
            prefix=path, tensor_names=list(variables), shape_and_slices=[""] * len(tensors), tensors=tensors
        )
        if write_state:
            self._record(path, state_file, meta_graph_suffix)
        return str(path)

    def restore(self, save_path: Any) -> None:
        """Loads every variable, or raises and changes none."""
        if save_path is None or not checkpoint_exists(in_a_folder(save_path)):
            raise ValueError(f"The passed save_path is not a valid checkpoint: {save_path}")
        path = os.fspath(save_path)
        self._build_optimizers(path)
        variables = self._variables()
        found = zip(variables.items(), _read(path, variables), strict=True)
        values = [_fitted(name, value, variable, self._reshape) for (name, variable), value in found]
        for variable, value in zip(variables.values(), values, strict=True):
            variable.assign(value)

    def _record(self, path: str, state_file: str, meta_suffix: str) -> None:
        expired = None
        if self._max_to_keep:
            self._save_times.pop(path, None)
            self._save_times[path] = time.time_ns() / 1e9
            if len(self._save_times) > self._max_to_keep:
                expired = self.last_checkpoints[0]
                if self._save_times.pop(expired) > self._next_kept_time:
                    self._next_kept_time += self._keep_every
                    expired = None
        _write_state(state_file, path, self.last_checkpoints or [path], self._relative_paths)
        if expired is not None:
            remove_checkpoint(expired, meta_graph_suffix=meta_suffix)

    def _model_variables(self) -> dict[str, Any]:
        return {name: variable for key, source in self._sources.items() for name, variable in _expand(key, source)}

    def _variables(self) -> dict[str, Any]:
        variables = self._model_variables()
        names = {id(variable): name for name, variable in variables.items()}
        for optimizer, scopes in self._optimizers.items():
            for slot in optimizer.slots.values():
                if slot.in_store:
                    variables[name_of(slot.variable)] = slot.variable
                elif slot.owner is None or id(slot.owner) in names:
                    name = base = _slot_name(scopes, names.get(id(slot.owner)), slot.name)
                    number = 0
                    while name in variables:
                        number += 1
                        name = f"{base}_{number}"
                    variables[name] = slot.variable
        return variables

    def _build_optimizers(self, path: str) -> None:
        """An optimizer that has not run yet takes on the variables that the checkpoint has state for."""
        for optimizer, scopes in self._optimizers.items():
            if optimizer.built or not optimizer.slot_starts:
                continue
            if sum(other.slot_name == optimizer.slot_name for other in self._optimizers) > 1:
                raise ValueError(f"Call `build(variables)` on each {optimizer.slot_name} optimizer before restoring.")
            owners = []
            for name, variable in self._model_variables().items():
                with contextlib.suppress(tf.errors.NotFoundError):
                    _read(path, {_slot_name(scopes, name, optimizer.slot_name): variable})
                    owners.append(variable)
            if not owners:
                raise tf.errors.NotFoundError(None, None, f"The checkpoint has no state for {optimizer.slot_name}.")
            optimizer.build(owners)


def checkpoint_exists(checkpoint_prefix: Any) -> bool:
    path = os.fspath(checkpoint_prefix)
    return bool(tf.io.gfile.exists(f"{path}.index") or tf.io.gfile.glob(f"{path}.index") or tf.io.gfile.glob(path))


def _write_state(state_file: str, latest: str, kept: list[str], relative_paths: bool) -> None:
    def line(field: str, listed: str) -> str:
        is_local = "://" not in listed
        if is_local and (relative_paths or not os.path.isabs(listed)):
            listed = os.path.relpath(listed, os.path.dirname(state_file) or ".")
        return f"{field}: {json.dumps(listed, ensure_ascii=False)}\n"

    lines = [line("all_model_checkpoint_paths", listed) for listed in kept]
    _write_text(state_file, line("model_checkpoint_path", latest) + "".join(lines))


def update_checkpoint_state(
    save_dir: Any,
    model_checkpoint_path: str,
    all_model_checkpoint_paths: Iterable[str] | None = None,
    latest_filename: str | None = None,
    all_model_checkpoint_timestamps: Any = None,
    last_preserved_timestamp: Any = None,
) -> None:
    reject(timestamps=all_model_checkpoint_timestamps or last_preserved_timestamp)
    kept = list(all_model_checkpoint_paths or ())
    kept += [] if kept[-1:] == [model_checkpoint_path] else [model_checkpoint_path]
    _write_state(os.path.join(save_dir, latest_filename or "checkpoint"), model_checkpoint_path, kept, False)


def remove_checkpoint(
    checkpoint_prefix: str, checkpoint_format_version: int = 2, meta_graph_suffix: str = "meta"
) -> None:
    for ending in ("index", "data-00000-of-00001", meta_graph_suffix):
        if tf.io.gfile.exists(f"{checkpoint_prefix}.{ending}"):
            tf.io.gfile.remove(f"{checkpoint_prefix}.{ending}")


def get_checkpoint_mtimes(checkpoint_prefixes: Iterable[str]) -> list[float]:
    """Of those that exist."""
    return [
        tf.io.gfile.stat(f"{path}.index").mtime_nsec / 1e9 for path in filter(checkpoint_exists, checkpoint_prefixes)
    ]


def init_from_checkpoint(ckpt_dir_or_file: Any, assignment_map: Mapping[str, Any]) -> None:
    """Makes saved values the initial values of variables. A key that ends in "/" maps a whole scope."""
    reader = tf.train.load_checkpoint(os.fspath(ckpt_dir_or_file))
    by_path = required_store("Initializing from a checkpoint").space.by_path
    for saved, target in assignment_map.items():
        if not isinstance(target, str):
            pairs = {saved: unwrap(target)}
        elif target in by_path:
            pairs = {saved: by_path[target]}
        elif saved.endswith("/"):
            scope = target[: target.rfind("/") + 1].lstrip("/")
            inside = (path for path in by_path if path.startswith(scope))
            pairs = {saved.lstrip("/") + path.removeprefix(scope): by_path[path] for path in inside}
        else:
            raise ValueError(f"There is no variable {target} to load {saved} into.")
        for name, variable in pairs.items():
            with tf.init_scope():
                variable.assign(value := _fitted(name, tf.convert_to_tensor(reader.get_tensor(name)), variable, False))
            variable.draw_initial_value = lambda value=value: value


def warm_start(
    ckpt_to_initialize_from: Any,
    vars_to_warm_start: Any = ".*",
    var_name_to_vocab_info: Any = None,
    var_name_to_prev_var_name: Mapping[str, str] | None = None,
) -> None:
    """Starts variables from a checkpoint: trainable ones that match a pattern, or any that a list has or matches."""
    reject(var_name_to_vocab_info=var_name_to_vocab_info)
    store, earlier_names = required_store("A warm start"), var_name_to_prev_var_name or {}
    if isinstance(vars_to_warm_start, list):
        chosen = tf.nest.flatten([store.all(item) if isinstance(item, str) else item for item in vars_to_warm_start])
    else:
        chosen = store.trainable(vars_to_warm_start) if vars_to_warm_start else []
    if unused := earlier_names.keys() - set(map(name_of, chosen)):
        raise ValueError(f"{sorted(unused)} have earlier names, but are not among the variables to start.")
    path = os.fspath(ckpt_to_initialize_from)
    path = exported if checkpoint_exists(exported := f"{path}/variables/variables") else path
    for variable in chosen:
        init_from_checkpoint(path, {earlier_names.get(name_of(variable), name_of(variable)): variable})


def name_in(table: Mapping[str, Any], variable: Any) -> str:
    """The name that a table, such as a Saver takes, has for a variable."""
    named = (pair for key, source in table.items() for pair in _expand(key, source))
    return next(name for name, other in named if other is unwrap(variable))


def _by_name(variables: Iterable[Any]) -> dict[str, Any]:
    by_name: dict[str, Any] = {}
    for variable in map(unwrap, variables):
        if by_name.setdefault(name_of(variable), variable) is not variable:
            raise ValueError(f"Two variables are named {name_of(variable)}. Pass a dict that names each one.")
    return by_name


def _expand(name: str, source: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(source, keras.layers.Layer):
        yield name, unwrap(source)
    elif not source.built:
        raise ValueError(f"The layer for {name} has no weights yet. Build it before saving or restoring.")
    elif hasattr(source, "named_weights"):
        yield from ((f"{name}/{path}", variable) for path, variable in source.named_weights().items())
    else:
        yield from ((f"{name}/{path}", variable) for path, variable in _layer_weights(source).items())


def _layer_weights(layer: Any) -> dict[str, Any]:
    weights = {weight.name: weight.value for weight in layer.weights}
    if len(weights) < len(layer.weights):
        raise ValueError(f"Weights of {layer.name} share a name. Give each of its inner layers a prefix.")
    return weights


def _slot_name(scopes: Any, owner: str | None, name: str) -> str:
    variable_scope, name_scope = ("", scopes) if isinstance(scopes, str) else scopes
    parts = (name_scope, name) if owner is None else (variable_scope, owner, name)
    return "/".join(part.strip("/") for part in parts if part)


def _read(path: str, variables: dict[str, Any]) -> Any:
    """Raises for a name that is missing, or has another type."""
    dtypes = [variable.dtype for variable in variables.values()]
    slices = [""] * len(dtypes)
    return dtypes and tf.raw_ops.RestoreV2(
        prefix=path, tensor_names=[*variables], shape_and_slices=slices, dtypes=dtypes
    )


def _fitted(name: str, value: Any, variable: Any, reshape: bool) -> Any:
    if reshape and value.shape.num_elements() == variable.shape.num_elements():
        value = tf.reshape(value, variable.shape)
    if value.dtype != variable.dtype or not variable.shape.is_compatible_with(value.shape):
        saved, wanted = (f"{item.dtype.name} {item.shape}" for item in (value, variable))
        raise tf.errors.InvalidArgumentError(None, None, f"{name} is {saved} in the checkpoint, but {wanted} here.")
    return value


def _write_text(path: str, text: str) -> None:
    with tf.io.gfile.GFile(f"{path}.tmp", "w") as file:
        file.write(text)
    tf.io.gfile.rename(f"{path}.tmp", path, overwrite=True)
