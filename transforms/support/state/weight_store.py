"""A Keras layer that owns a program's variables, under their TensorFlow 1 names."""

import contextlib
import contextvars
import copy
import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import keras
import tensorflow as tf

from . import initial_values
from .collected import Collections, GraphKeys, OpenRuns
from .initializers import GlorotUniform
from .scopes import Naming, VariableScope, join
from .variables import Weight, create_variable, name_of, reject, unwrap


class Namespace:
    """The variables, names and collections that one TensorFlow 1 graph held."""

    def __init__(self) -> None:
        self.by_name: dict[str, Any] = {}
        self.by_path: dict[str, Any] = {}
        self.weights: list[Any] = []
        self.optimizers: list[Any] = []
        self.layers: dict[str, Any] = {}
        self.iterators: dict[str, Any] = {}
        self.tables: dict[str, Any] = {}
        self.savers = 0  # how many have listed its variables
        self.has_run = False  # whether a training loop has started on it

    @functools.cached_property
    def naming(self) -> Naming:
        return Naming({})

    @functools.cached_property
    def collections(self) -> Collections:
        return Collections(_runs)


class WeightStore(keras.layers.Layer):
    """Creates each variable on first use, without making `tf.function` trace again."""

    def __init__(self) -> None:
        super().__init__(name="weight_store")
        self.owned: dict[int, Any] = {}
        self.space = Namespace()

    def new(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        expected_shape: Any = None,
        import_scope: Any = None,
        constraint: Any = None,
        use_resource: Any = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> Any:
        """A new variable, named by the open name scopes."""
        reject(variable_def=variable_def, import_scope=import_scope)
        if initial_value is None:
            raise ValueError("A variable needs an initial value.")
        name = self.unique_name(name or "Variable")
        if name not in self.space.by_name:  # it is there only when a `repeatable` builder runs again
            draw = initial_values.from_value(initial_value, dtype)
            shape = shape if validate_shape else tf.TensorShape(None)
            self.create(name, draw, trainable, collections, shape=shape, constraint=constraint)
        return self.space.by_name[name]

    def get(
        self,
        name: str,
        shape: Any = None,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        caching_device: Any = None,
        partitioner: Any = None,
        validate_shape: bool = True,
        use_resource: Any = None,
        custom_getter: Any = None,
        constraint: Any = None,
        synchronization: Any = None,
        aggregation: Any = None,
    ) -> Any:
        """The variable of this name in the open variable scope, created if it is not there."""
        reject(partitioner=partitioner)
        scope = self.current_scope()
        if dtype is None and (initializer is None or _is_initializer(initializer)):
            dtype = scope.dtype
        custom_getter = custom_getter or scope.custom_getter
        getter = functools.partial(custom_getter, self._get) if custom_getter else self._get
        return getter(
            name=f"{scope.name}/{name}" if scope.name else name,
            shape=shape,
            dtype=dtype and tf.as_dtype(dtype),
            initializer=scope.initializer if initializer is None else initializer,
            regularizer=scope.regularizer if regularizer is None else regularizer,
            trainable=trainable is None or trainable,
            collections=collections,
            validate_shape=validate_shape,
            constraint=constraint or scope.constraint,
        )

    def get_local(self, *args: Any, collections: Iterable[str] = (), **options: Any) -> Any:
        """Like `get`, for a variable that is neither trained nor saved."""
        options.update(trainable=False, collections=[*(collections or ()), GraphKeys.LOCAL_VARIABLES])
        return self.get(*args, **options)

    def _get(self, name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, **options: Any) -> Any:
        if shape is not None:
            sizes = shape if isinstance(shape, Iterable) else [shape]
            shape = [None if size is None else int(tf.get_static_value(size)) for size in sizes]
        found = self.space.by_path.get(name)
        if found is not None:
            if not found.shape.is_compatible_with(shape):
                raise ValueError(f"Variable {name} has shape {found.shape}, and cannot be shared as {shape}.")
            return found
        if initializer is not None and not _is_initializer(initializer):
            draw = initial_values.from_value(initializer, dtype)
        elif shape is not None and None not in shape:
            dtype = tf.as_dtype(dtype or tf.float32)
            default = GlorotUniform if dtype.is_floating else tf.zeros_initializer
            draw = initial_values.from_initializer(initializer or default, shape, dtype)
        elif callable(initializer) and getattr(initializer, "__name__", "") == "<lambda>":
            draw = initial_values.from_value(initializer)
        else:
            raise ValueError(f"Variable {name} does not exist, and its shape {shape} is not enough to create it.")
        variable = self.space.by_path[name] = self.create(
            name[:-1] if name.endswith("/") else self.space.naming.unique(name),
            draw,
            options.get("trainable"),
            options.get("collections"),
            shape=None if options.get("validate_shape", True) else tf.TensorShape(None),
            constraint=options.get("constraint"),
        )
        if options.get("regularizer"):
            self.regularize(variable, options["regularizer"])
        return variable

    def create(self, name: str, draw: Any, trainable: bool | None, keys: Iterable[str] | None, **options: Any) -> Any:
        keys = [GraphKeys.GLOBAL_VARIABLES] if keys is None else list(keys)
        if trainable is None or trainable:
            keys.append(GraphKeys.TRAINABLE_VARIABLES)
        with tf.init_scope():
            variable = create_variable(draw(), name, GraphKeys.TRAINABLE_VARIABLES in keys, **options)
        variable.draw_initial_value, variable.namespace = draw, self.space
        self.space.by_name[name] = variable
        self.space.weights.append(weight := Weight.of(variable))
        self.owned[id(weight)] = weight
        for key in dict.fromkeys(keys):
            self.space.collections.lasting[key].append(variable)
        return variable

    def adopt(self, kind: Any, /, *args: Any, **options: Any) -> Any:
        """Constructs a Keras layer that keeps its weights in the store."""
        from ..old_keras import keras_layers

        return keras_layers.adopt(kind, args, options)

    def tracer(self) -> Callable[[Callable[[], Any]], Any]:
        """What traces the step that is being defined, and refuses weights that would not be trained or saved."""
        space, savers = self.space, self.space.savers

        def checked(trace: Callable[[], Any]) -> Any:
            known = len(space.weights)
            self._check_trained(concrete := trace())
            if space.savers > savers and (late := [weight for weight in space.weights[known:] if weight.trainable]):
                cure = "Call the step's `get_concrete_function()` before the Saver is made."
                raise RuntimeError(f"{name_of(late[0])} comes too late to be saved. {cure}")
            return concrete

        return checked

    def _check_trained(self, concrete: Any) -> None:
        """Optimizers and savers see only the variables here, so a training step may not read other trainable ones."""
        users = {id(outside): inside.consumers() for outside, inside in concrete.graph.captures}
        is_training = any(re.match("Resource(.*Apply|ScatterSub)", op.type) for ops in users.values() for op in ops)
        for variable in concrete.trainable_variables if is_training else ():
            is_written = any(re.search("Assign|Apply|Scatter", op.type) for op in users.get(id(variable.handle), ()))
            if not is_written and not hasattr(variable, "namespace"):
                raise RuntimeError(
                    f"{variable.name} is not in the weight store, so it would be neither trained nor saved. Make its "
                    "layer with `store.adopt(keras.layers.Dense, 8)`, or a variable with `store.new`, and run "
                    "`tfmigrate rewrite`, which copies that method."
                )

    def regularize(self, variable: Any, regularizer: Any) -> None:
        """Adds `regularizer(variable)` to the regularization losses."""
        self.space.collections.regularized.append((variable, regularizer))

    def initialize(self, variables: Iterable[Any] | None = None) -> None:
        """Starts variables, and the state of optimizers, afresh. The default is all global ones, and all optimizers."""
        listed = [*self.all(), *self.space.optimizers] if variables is None else list(variables)
        variables = [item for item in listed if not isinstance(item, keras.optimizers.Optimizer)]
        for optimizer in (item for item in listed if isinstance(item, keras.optimizers.Optimizer)):
            optimizer.reset()
        order = {id(variable): index for index, variable in enumerate(self.space.by_name.values())}
        initial_values.forget_draws()
        # One variable may start from the value of an earlier one.
        for variable in sorted(map(unwrap, variables), key=lambda variable: order.get(id(variable), len(order))):
            if not hasattr(variable, "draw_initial_value"):
                raise ValueError(f"Variable {name_of(variable)} was not created by the store.")
            variable.assign(variable.draw_initial_value())
        initial_values.forget_draws()

    def reset(self) -> None:
        """Forgets every variable, name and collection. Variables that are held elsewhere keep working."""
        for weight in self.space.weights:
            self.owned.pop(id(weight))
        self.space = Namespace()

    @contextlib.contextmanager
    def using(self, space: Namespace | None = None) -> Iterator[Namespace]:
        """Switches to another set of variables, names and collections: by default, an empty one."""
        outer, self.space = self.space, space or Namespace()
        try:
            yield self.space
        finally:
            self.space = outer

    def scope(
        self,
        name_or_scope: Any,
        default_name: str | None = None,
        values: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Any = None,
        reuse: Any = None,
        dtype: Any = None,
        use_resource: Any = None,
        constraint: Any = None,
        auxiliary_name_scope: bool = True,
    ) -> Any:
        """Opens a variable scope, and a name scope with it."""
        reject(partitioner=partitioner)
        settings = {
            "reuse": reuse or None,
            "initializer": initializer,
            "regularizer": regularizer,
            "custom_getter": custom_getter,
            "constraint": constraint,
            "dtype": dtype,
        }
        given = {key: value for key, value in settings.items() if value is not None}
        return self.space.naming.variable_scope(name_or_scope, default_name, auxiliary_name_scope, given)

    def current_scope(self) -> VariableScope:
        return self.space.naming.scope

    def name_scope(self, name: str | None, default_name: str | None = None, values: Any = None) -> Any:
        return self.space.naming.name_scope(default_name if name is None else name)

    def current_name_scope(self) -> str:
        return self.space.naming.path

    def unique_name(self, name: str) -> str:
        """Takes a name under the open name scopes, numbered if it is in use."""
        return name[:-1] if name.endswith("/") else self.space.naming.unique(join(self.space.naming.path, name))

    def repeatable(self, builder: Callable[..., Any]) -> Any:
        """Wraps a builder so that every call gets the names, and so the variables, of its first call."""
        if inspect.isfunction(builder) and "." in builder.__qualname__.rpartition("<locals>.")[2]:
            return functools.cached_property(lambda owner: self.repeatable(builder.__get__(owner)))  # a method
        start: list[Any] = []
        results: list[Any] = []

        def build(*args: Any, **kwargs: Any) -> Any:
            outer = _single_calls.set((results, itertools.count()))
            try:
                return builder(*args, **kwargs)
            finally:
                _single_calls.reset(outer)

        @functools.wraps(builder)
        def repeat(*args: Any, **kwargs: Any) -> Any:
            if not start:
                naming = self.space.naming
                start.extend(
                    (self.space, dict(naming.used), set(naming.opened), vars(naming.scope).copy(), naming.path)
                )
                return build(*args, **kwargs)
            space, used, opened, scope, path = start
            outer, space.naming = space.naming, Naming(dict(used))
            space.naming.opened, space.naming.scope, space.naming.path = set(opened), VariableScope(**scope), path
            try:
                with self.using(space):
                    return build(*args, **kwargs)
            finally:
                space.naming = outer

        return repeat

    def once(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For a draw or a count in a builder. When the builder runs again, it gets the first result."""

        def call(*args: Any, **kwargs: Any) -> Any:
            if not (building := _single_calls.get()):
                return function(*args, **kwargs)
            results, turn = building[0], next(building[1])
            if turn == len(results):
                results.append(function(*args, **kwargs))
            return copy.deepcopy(results[turn])

        return call

    def first_time(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Like `once`, for a message. The builder's own line makes the call, so a log names that line."""
        is_first: list[bool] = []
        self.once(is_first.append)(True)
        return function if is_first else lambda *args, **kwargs: None

    @contextlib.contextmanager
    def collecting(self, items: dict[str, list[Any]] | None = None) -> Iterator[dict[str, list[Any]]]:
        """Gathers the tensors and updates that are added to collections meanwhile."""
        with _runs.open(items) as gathered:
            yield gathered

    def collect(self, keys: Iterable[str], value: Any) -> None:
        """Adds a result to collections, but only while something is collecting."""
        if _runs.stack:
            self.add_to_collections(keys, value)

    def add_to_collection(self, name: str, value: Any) -> None:
        self.space.collections.add(name, value, self.current_name_scope() + "/")

    def add_to_collections(self, names: Iterable[str], value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def collection(self, key: str, scope: str | None = None) -> list[Any]:
        """The items whose names start with a match of `scope`, a regular expression."""
        return self.space.collections.read(key, scope)

    def clear_collection(self, key: str) -> None:
        self.space.collections.clear(key)

    def trainable(self, scope: str | None = None) -> list[Any]:
        return self.collection(GraphKeys.TRAINABLE_VARIABLES, scope)

    def all(self, scope: str | None = None) -> list[Any]:
        return self.collection(GraphKeys.GLOBAL_VARIABLES, scope)

    def local(self, scope: str | None = None) -> list[Any]:
        return self.collection(GraphKeys.LOCAL_VARIABLES, scope)

    def model_variables(self, scope: str | None = None) -> list[Any]:
        return self.collection(GraphKeys.MODEL_VARIABLES, scope)

    def moving_average_variables(self, scope: str | None = None) -> list[Any]:
        return self.collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)

    def get_global_step(self, graph: Any = None) -> Any:
        reject(graph=graph)
        return next(iter(self.collection(GraphKeys.GLOBAL_STEP)), self.space.by_name.get("global_step"))

    def get_or_create_global_step(self, graph: Any = None) -> Any:
        step = self.get_global_step(graph)
        if step is None:
            keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP]
            step = self.get("global_step", [], tf.int64, tf.zeros_initializer, False, False, keys)
        return step

    def add_optimizer(self, optimizer: Any) -> Any:
        """Has an optimizer keep its state here, named by the scopes that are open now."""
        space, scope, path = self.space, self.current_scope(), self.current_name_scope()

        def create_slot(owner: Any, name: str, draw: Any) -> Any:
            with self.using(space):
                if owner is None:
                    name = space.naming.unique(join(path, name))
                else:
                    name = self.slot_name(name_of(owner), name, scope)
                return space.by_name[name] if name in space.by_name else self.create(name, draw, False, None)

        optimizer.create_slot = create_slot
        if optimizer not in space.optimizers:
            space.optimizers.append(optimizer)
        return optimizer

    def slot_name(self, owner: str, name: str, scope: VariableScope) -> str:
        """Takes a name for state that goes with a variable: `w/Adam`, then `w/Adam_1`."""
        naming, base = self.space.naming, join(scope.name, owner, name)
        while True:
            name = naming.unopened(base)
            naming.opened.add(name)
            # Leaving a scope frees its names, but only a reusing scope shares what is behind them.
            if scope.reuse or name.lower() not in naming.used:
                naming.used[name.lower()] = 1
                return name


def make_template(
    name_: str,
    func_: Callable[..., Any],
    create_scope_now_: bool = False,
    unique_name_: str | None = None,
    custom_getter_: Any = None,
    **fixed: Any,
) -> Callable[..., Any]:
    """Wraps a function so that all its calls share the variables of the first."""

    def template(*args: Any, **kwargs: Any) -> Any:
        scope = attributes["variable_scope"]
        with store.scope(scope or unique_name_, name_, custom_getter=None if scope else custom_getter_) as opened:
            attributes["variable_scope"] = opened
            return func_(*args, **{**fixed, **kwargs})

    attributes = vars(template)
    attributes["variable_scope"] = None
    if create_scope_now_:
        with store.scope(unique_name_, name_, custom_getter=custom_getter_, auxiliary_name_scope=False) as scope:
            attributes["variable_scope"] = scope
    return template


def _is_initializer(value: Any) -> bool:
    return callable(value) or isinstance(value, str)


_runs = OpenRuns()
# What `once` has kept for the builder that is running, and how far this run has come.
_single_calls: contextvars.ContextVar[Any] = contextvars.ContextVar("single_calls", default=None)
store = WeightStore()
