"""A Keras layer with the calling rules of `tf.layers`: it casts nothing, and may be built in any trace."""

import contextlib
import copy
import inspect
from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf

from ..state import initial_values
from ..state.initializers import GlorotUniform
from ..state.scopes import snake_case
from ..state.variables import Weight, active_store, create_variable, name_of, reject, required_store, unwrap

InputSpec = keras.layers.InputSpec


class Layer(keras.layers.Layer):
    """Owns its weights. If the program has a weight store, they come from there, under the scope of the first call."""

    _scope: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        # Set up here, because subclasses often do not call `super().__init__`.
        layer = super().__new__(cls)
        del vars(layer)["build"]  # Keras's wrapper would refuse weights that are added later
        keras.layers.Layer.__init__(layer, name=snake_case(cls.__name__))
        vars(layer).update(_base_name=layer.name, _scope=None, _reuse=None, _weight_dtype=None, _build_graph=None)
        vars(layer).update(_own={}, _penalized=[], _activity_penalty=None)
        return layer

    def __init__(
        self,
        trainable: bool = True,
        name: Any = None,
        dtype: Any = None,
        *,
        activity_regularizer: Any = None,
        input_shape: Any = None,
        _reuse: Any = None,
        _scope: Any = None,
    ) -> None:
        self.trainable, self._reuse, self._activity_penalty = bool(trainable), _reuse, activity_regularizer
        self._weight_dtype = dtype and tf.as_dtype(dtype).name
        if name:
            self._base_name = getattr(name, "name", name)
            self.name = self._base_name.replace("/", ".")
        if _scope:
            self._choose_scope(_scope)

    def __setattr__(self, name: str, value: Any) -> None:
        # Keras would put a copy in place of a container.
        (object.__setattr__ if tf.nest.is_nested(value) else keras.layers.Layer.__setattr__)(self, name, value)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """A layer with the same settings. Those that are layers are copied too."""
        twin = Layer.__new__(type(self))
        internal = vars(twin).keys() - {"name", "_base_name", "_reuse", "_weight_dtype", "_trainable"}
        reject(copying_a_built_layer=self.built)
        for key in vars(self).keys() - internal:
            value = vars(self)[key]
            if _layers_in(value):
                value = tf.nest.map_structure(lambda item: copy.deepcopy(item, memo), value)
            setattr(twin, key, value)
        return twin

    @property
    def dtype(self) -> Any:
        """The type of the weights: the one given, else that of the first input."""
        return self._weight_dtype

    @property
    def scope_name(self) -> str:
        return str(self._scope.name if self._scope else self._base_name)

    @property
    def weights(self) -> list[Any]:
        """With a weight store these are its `tf.Variable`s, the trainable ones first. Without, they are Keras's."""
        if active_store() is None:
            return list(super().weights)
        inner = (variable for layer in self._layers for variable in layer.weights)
        whole = map(unwrap, [*super().weights, *self._own.values(), *inner])
        found = {id(part): part for item in whole for part in getattr(item, "_variable_list", [item])}  # partitions
        return sorted(found.values(), key=lambda variable: not variable.trainable)

    @property
    def variables(self) -> list[Any]:
        return list(super().variables) if active_store() is None else self.weights

    @property
    def losses(self) -> list[Any]:
        penalties = [regularizer(variable) for variable, regularizer in self._penalized]
        inner = [loss for layer in self._layers for loss in layer.losses]
        return [penalty for penalty in penalties if penalty is not None] + inner

    def named_weights(self) -> dict[str, Any]:
        """The weights by their names in a checkpoint, without this layer's scope."""
        return dict(self._own)

    def build(self, input_shape: Any) -> None:
        """Subclasses create their weights here."""
        pass

    def add_weight(
        self,
        name: str,
        shape: Any = (),
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
        use_resource: Any = None,
        partitioner: Any = None,
    ) -> Any:
        """The `tf.Variable` of this name, created on first use."""
        reject(partitioner=partitioner)
        if name in self._own:
            return self._own[name]
        dtype = tf.as_dtype(dtype or self.dtype or tf.float32)
        trainable = self.trainable and (trainable is None or trainable)
        store = active_store()
        if store is None:
            initializer = initializer or (GlorotUniform if dtype.is_floating else tf.zeros_initializer)
            with tf.init_scope():
                value = initial_values.from_initializer(initializer, [int(size) for size in shape], dtype)()
            variable = create_variable(value, f"{self._base_name}/{name}", trainable, constraint=constraint)
        else:
            count = len(store.all())
            with self._entered(None, self._reuse):
                variable = store.get(name, shape, dtype, initializer, trainable=trainable, constraint=constraint)
            if regularizer and len(store.all()) > count:
                store.regularize(variable, regularizer)
        if regularizer:
            self._penalized.append((variable, regularizer))
        self._own[name] = variable
        if store is None or hasattr(variable, "keras_view"):  # the variables of a graph have none
            self._track_variable(Weight.of(variable))
        return variable

    def add_variable(self, *args: Any, **options: Any) -> Any:
        return self.add_weight(*args, **options)

    def apply(self, *args: Any, **kwargs: Any) -> Any:
        return self(*args, **kwargs)

    def __call__(self, inputs: Any, *args: Any, scope: Any = None, **kwargs: Any) -> Any:
        inputs = tf.nest.map_structure(lambda item: tf.constant(item) if hasattr(item, "flat") else item, inputs)
        with self._entered(scope, self.built or self._reuse) as opened:
            if opened and "scope" in inspect.signature(self.call).parameters:
                kwargs["scope"] = opened
            first = not self.built
            if first or self._holds_stale_tensors():
                self._build_for(inputs)
            outputs = self.call(inputs, *args, **kwargs)
        if first:
            self._tracker.track(_layers_in([value for key, value in vars(self).items() if key != "_layers"]))
        if self._activity_penalty:
            penalty = self._activity_penalty(outputs) / tf.cast(tf.shape(outputs)[0], outputs.dtype)
            required_store("An activity regularizer").collect(["regularization_losses"], penalty)
        return outputs

    def _build_for(self, inputs: Any) -> None:
        tensors = [item for item in tf.nest.flatten(inputs) if tf.is_tensor(item)]
        self._weight_dtype = self.dtype or (tensors[0].dtype.name if tensors else None)
        before = dict(vars(self))
        self.build(tf.nest.map_structure(lambda item: getattr(item, "shape", None), inputs))
        self.built = True
        made = tf.nest.flatten([value for key, value in vars(self).items() if before.get(key) is not value])
        if computed := [item for item in made if isinstance(item, tf.Tensor)]:
            self._build_graph = computed[0].graph if tf.is_symbolic_tensor(computed[0]) else "eager"

    def _holds_stale_tensors(self) -> bool:
        """What `build` computed from the weights is good only in the trace that ran it."""
        if self._build_graph is None:
            return False
        graph = None if tf.executing_eagerly() else tf.constant(0).graph
        while graph is not None and graph is not self._build_graph:
            graph = getattr(graph, "outer_graph", None)
        return graph is None

    def _choose_scope(self, scope: Any) -> None:
        if self._scope is None and (store := active_store()) is not None:
            with store.scope(scope or (self._base_name if self._reuse else None), self._base_name) as opened:
                self._scope = opened

    @contextlib.contextmanager
    def _entered(self, scope: Any, reuse: Any) -> Iterator[Any]:
        self._choose_scope(scope)
        if self._scope is None:
            yield None
            return
        store = active_store()
        count = len(store.space.weights)
        with (
            store.scope(self._scope, reuse=reuse, auxiliary_name_scope=False) as opened,
            store.name_scope(opened.original_name_scope),
        ):
            yield opened
        # Whatever was created meanwhile, with `get_variable` for one, is this layer's too.
        for weight in store.space.weights[count:]:
            if name_of(weight).startswith(f"{opened.name}/"):
                self._track_variable(weight)


def _layers_in(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | dict):
        return [layer for item in (value.values() if isinstance(value, dict) else value) for layer in _layers_in(item)]
    return [value] if isinstance(value, keras.layers.Layer) else []
