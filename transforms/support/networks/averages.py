"""Exponential moving averages of variables and tensors."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from ..state.updates import Update
from ..state.variables import name_of, reject, unwrap
from ..state.weight_store import store
from .layer_ops import choose, normalize_batch


def move_towards(average: Any, value: Any, decay: Any) -> Any:
    average = unwrap(average)
    return average.assign_sub((average - value) * tf.cast(tf.convert_to_tensor(1.0 - decay), average.dtype))


def assign_moving_average(
    variable: Any, value: Any, decay: Any, zero_debias: bool = True, name: str | None = None
) -> Update:
    """With `zero_debias`, two more variables make up for the average having started at zero."""
    if not zero_debias:
        return Update(lambda value, decay: move_towards(variable, value, decay), value, decay)
    target = unwrap(variable)
    with store.scope(name_of(target)) as scope:
        suffixes = (f"_{number}" if number else "" for number in itertools.count())
        taken = set(map(name_of, store.all()))
        suffix = next(end for end in suffixes if scope.reuse or f"{scope.name}/biased{end}" not in taken)
        biased = store.get(f"biased{suffix}", target.shape, target.dtype, tf.zeros_initializer, trainable=False)
        count = store.get(f"local_step{suffix}", [], target.dtype, tf.zeros_initializer, trainable=False)

    def debias(value: Any, decay: Any) -> Any:
        kept = 1 - tf.cast(tf.convert_to_tensor(1.0 - decay), target.dtype)
        return target.assign(move_towards(biased, value, decay) / (1 - kept ** count.assign_add(1)))

    return Update(debias, value, decay)


def moving_statistics(
    weights: dict[str, Any], mean: Any, variance: Any, decay: Any, training: Any, zero_debias: bool = False
) -> list[Update]:
    """The updates of a batch normalization. They change nothing unless `training` is true."""

    def when_training(average: Any, value: Any, zero_debias: bool) -> Update:
        update = assign_moving_average(average, value, decay, zero_debias)
        action = update.action

        def move(training: Any, *values: Any) -> Any:
            return choose(training, lambda: tf.identity(action(*values)), average.read_value)

        return Update(move, training, *update.values)

    if not tf.is_tensor(training) and not training:
        return []
    return [
        when_training(weights["moving_mean"], mean, zero_debias),
        when_training(weights["moving_variance"], variance, False),
    ]


def renormalize(
    inputs: Any,
    axis: Any,
    weights: dict[str, Any],
    epsilon: float,
    training: Any,
    adjustment: Any,
    limits: dict[str, Any],
    renorm_decay: Any,
    decay: Any,
    moves: Any,
) -> tuple[Any, list[Update]]:
    """Batch normalization that is corrected towards averages of its own: the outputs, and the update."""

    def correction(mean: Any, variance: Any) -> Any:
        usual, most = tf.maximum(weights["renorm_stddev"], epsilon**0.5), limits.get("dmax", math.inf)
        factor = tf.clip_by_value(
            tf.sqrt(variance + epsilon) / usual, limits.get("rmin", 0), limits.get("rmax", math.inf)
        )
        return tf.stop_gradient(factor), tf.stop_gradient(
            tf.clip_by_value((mean - weights["renorm_mean"]) / usual, -most, most)
        )

    def move(moves: Any, mean: Any, deviation: Any, outputs: Any) -> Any:
        def all_of_them() -> Any:
            targets = {"renorm_mean": mean, "renorm_stddev": deviation, "moving_mean": mean, "moving_stddev": deviation}
            moved = [move_towards(weights[k], v, renorm_decay if "renorm" in k else decay) for k, v in targets.items()]
            with tf.control_dependencies(moved):
                return tf.identity(weights["moving_variance"].assign(tf.nn.relu(moved[-1] ** 2 - epsilon)))

        with tf.control_dependencies([outputs]):  # they read the old averages
            return choose(moves, all_of_them, weights["moving_variance"].read_value)

    outputs, mean, variance = normalize_batch(inputs, axis, weights, epsilon, training, None, adjustment, correction)
    return outputs, [Update(move, moves, mean, tf.sqrt(variance + epsilon), outputs)]


class ExponentialMovingAverage:
    """The average of a variable starts at its initial value, that of a tensor at zero."""

    def __init__(
        self, decay: Any, num_updates: Any = None, zero_debias: bool = False, name: str = "ExponentialMovingAverage"
    ) -> None:
        reject(zero_debias=zero_debias)
        self.decay, self.num_updates, self.name = decay, num_updates, name
        self._averages: dict[Any, Any] = {}

    def apply(self, var_list: Iterable[Any] | None = None) -> Update:
        """Creates the averages now, and returns the update that moves them."""
        sources = [unwrap(item) for item in (store.trainable() if var_list is None else var_list)]
        averages = [self._average_for(source) for source in sources]
        # Variables are read when the update runs, so it sees the training step before it.
        inputs = [self.decay, self.num_updates, *sources]
        computed = {index: item for index, item in enumerate(inputs) if isinstance(item, tf.Tensor)}
        lasting = {index: item for index, item in enumerate(inputs) if index not in computed}

        def move(computed: dict[int, Any]) -> None:
            decay, count, *values = (item for _, item in sorted({**lasting, **computed}.items()))
            decay = tf.convert_to_tensor(decay)
            if count is not None:
                count = tf.cast(count, tf.float32)
                decay = tf.minimum(decay, (1 + count) / (10 + count))
            for average, value in zip(averages, values, strict=True):
                move_towards(average, value, decay)

        return Update(move, computed)

    def _average_for(self, source: Any) -> Any:
        if source.ref() not in self._averages:
            if isinstance(source, tf.Variable):
                start, label = source, name_of(source)
                store.add_to_collection("moving_average_variables", source)
            else:
                start = tf.zeros(source.shape, source.dtype)
                label = name_of(source) if tf.is_symbolic_tensor(source) else "tensor"
            name = store.slot_name(label, self.name, store.current_scope())
            self._averages[source.ref()] = store.new(start, trainable=False, name=name + "/")
        return self._averages[source.ref()]

    def average(self, var: Any) -> Any:
        return self._averages.get(unwrap(var).ref())

    def average_name(self, var: Any) -> str:
        average = self.average(var)
        return f"{name_of(var)}/{self.name}" if average is None else name_of(average)

    def variables_to_restore(self, moving_avg_variables: Iterable[Any] | None = None) -> dict[str, Any]:
        """For a `Saver` that loads the saved averages into the variables themselves."""
        if moving_avg_variables is None:
            moving_avg_variables = store.trainable() + store.moving_average_variables()
        by_name = {self.average_name(variable): unwrap(variable) for variable in moving_avg_variables}
        averaged = {id(variable) for variable in by_name.values()}
        return {name_of(variable): variable for variable in store.all() if id(variable) not in averaged} | by_name
