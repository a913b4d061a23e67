"""Building code is recorded once. Steps are cut out of the record, as Keras cuts models out of a functional graph."""

import collections
import contextlib
import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import keras
import tensorflow as tf

from ..steps.additions import no_summaries_in_records
from .trace_runner import Runner
from .trace_store import Feed, Store, element, spec_of, taken_apart

F = TypeVar("F", bound=Callable[..., Any])


class _Thread(threading.local):
    def __init__(self) -> None:
        # Holds the default record open.
        self.recording: contextlib.ExitStack | None = None
        # Takes the place of TensorFlow's default graph.
        self.record: tf.Graph | None = None
        self.defaults: list[Weights] = []
        # While there are any, TensorFlow's own code finds the last of them too.
        self.lending = contextlib.ExitStack()


_thread = _Thread()
_newest: list["Weights"] = []


@contextlib.contextmanager
def recording() -> Iterator[None]:
    """A block in which operations are recorded, not run. Steps run at once even here."""
    if not tf.executing_eagerly():
        yield
        return
    outer = _thread.recording
    with no_summaries_in_records(), contextlib.ExitStack() as _thread.recording:
        _thread.recording.enter_context(current_record().as_default())
        try:
            yield
        finally:
            _thread.recording = outer


def recorded(builder: F) -> F:
    """Runs a function under `recording()`."""
    wrapper = recording()(builder)
    wrapper.__signature__ = inspect.signature(builder)  # type: ignore[attr-defined]
    return wrapper


def current_record() -> tf.Graph:
    return (_thread.record if tf.executing_eagerly() else None) or tf.compat.v1.get_default_graph()


@contextlib.contextmanager
def switching_to(record: tf.Graph | None) -> Iterator[None]:
    """Closes the default record for a moment, and opens this one, or TensorFlow's default graph, in its place."""
    if _thread.recording:
        _thread.recording.close()
    try:
        yield
        _thread.record = record
    finally:
        if _thread.recording:
            _thread.recording.enter_context(current_record().as_default())


def reset() -> None:
    """Starts an empty default record."""
    with switching_to(None):
        tf.compat.v1.reset_default_graph()


def input(dtype: Any, shape: Any = None, name: str | None = None) -> tf.Tensor:
    """A value that steps take as an argument."""
    return tf.compat.v1.placeholder(dtype, shape, name)


def optional_input(input: Any, shape: Any, name: str | None = None) -> tf.Tensor:
    """An input with the value that it has in the steps that do not take it."""
    return tf.compat.v1.placeholder_with_default(input, shape, name)


def sparse_input(dtype: Any, shape: Any = None, name: str | None = None) -> tf.SparseTensor:
    return tf.compat.v1.sparse_placeholder(dtype, shape, name)


def dimension(size: Any) -> Any:
    """A size as TensorFlow 1 gave it: never None, and neither equal nor unequal to anything while it is unknown."""
    return tf.compat.v1.Dimension(size)


def by_name(record: tf.Graph, name: str) -> Any:
    """The recorded tensor or variable."""
    tensor = element(record, name)
    variables = record.get_collection("variables") + record.get_collection("local_variables")
    return next((v for v in variables if v.name == tensor.name), tensor) if tensor.dtype == tf.resource else tensor


class Weights(keras.layers.Layer):
    """Owns the values of a record's variables, and the state of its iterators, queues and tables.

    Steps that name no owner use the one whose `with` block they are in, or else the newest for their record.
    """

    def __init__(self, graph: tf.Graph | None = None, config: Any = None) -> None:
        super().__init__(autocast=False)
        self.built, self.owned = True, []  # type: ignore[var-annotated]
        self.store = Store(graph or current_record(), self.owned.append)
        self.config, self.closed = config, False
        self._blocks: collections.deque[contextlib.ExitStack] = collections.deque()
        self._closing = contextlib.ExitStack()
        if config:
            _configure(config)
        self._earlier: Callable[[], Any] = weakref.ref(getattr(self.graph, "newest_weights", self))
        self._become_newest()

    @property
    def graph(self) -> tf.Graph:
        return self.store.graph

    @property
    def graph_def(self) -> Any:
        return self.graph.as_graph_def(add_shapes=True)

    def list_devices(self) -> list[Any]:
        return list(tf.config.list_logical_devices())

    def function(self, inputs: Any, outputs: Any) -> "Step":
        return Step(inputs, outputs, self)

    def evaluate(self, outputs: Any) -> Any:
        return self.execute(outputs, (), True)

    def initialize(self) -> None:
        with self.graph.as_default():
            self.evaluate(tf.compat.v1.global_variables_initializer())

    def execute(self, outputs: Any, feed: Feed, as_numpy: bool) -> Any:
        return self.store.execute(outputs, feed, as_numpy)

    @contextlib.contextmanager
    def as_default(self) -> Iterator["Weights"]:
        self._offer()
        try:
            yield self
        finally:
            self._withdraw()

    def make_default(self) -> "Weights":
        """Until `close`, these are the default weights, and their record is the default one."""
        self._offer()
        if self.graph is not current_record():
            with switching_to(self.graph):
                self._closing.callback(self._switch_back, current_record())
        return self

    def _switch_back(self, replaced: tf.Graph) -> None:
        if _thread.record is self.graph:
            with switching_to(replaced):
                pass

    def close(self) -> None:
        self.closed = True
        self.store.close()
        self._withdraw()
        if (earlier := self._earlier()) and not earlier.closed and self.graph.newest_weights is self:
            earlier._become_newest()
        self._closing.close()

    def _become_newest(self) -> None:
        self.graph.newest_weights = self
        _newest[:] = [self]

    def _offer(self) -> None:
        if not _thread.defaults:
            _thread.lending.enter_context(Runner(weights).lent())
        _thread.defaults.append(self)

    def _withdraw(self) -> None:
        if places := [index for index, each in enumerate(_thread.defaults) if each is self]:
            del _thread.defaults[places[-1]]
        if not _thread.defaults:
            _thread.lending.close()

    def __enter__(self) -> "Weights":
        block = contextlib.ExitStack()
        block.callback(self.close)
        block.enter_context(no_summaries_in_records())
        block.enter_context(self.graph.as_default())
        self._blocks.append(block)
        self._offer()
        return self

    def __exit__(self, *error: Any) -> Any:
        self._blocks.pop().close()


def interactive(graph: tf.Graph | None = None, config: Any = None) -> Weights:
    """New weights that are the default ones until they are closed."""
    return Weights(graph, config).make_default()


def _configure(config: Any) -> None:
    """What a `ConfigProto` set for the whole process. As in TensorFlow 1, it counts only before the first step."""
    with contextlib.suppress(RuntimeError):
        gpus = tf.config.list_physical_devices("GPU")
        for gpu in gpus if config.gpu_options.allow_growth else ():
            tf.config.experimental.set_memory_growth(gpu, True)
        if listed := config.gpu_options.visible_device_list:
            gpus = [gpus[int(index)] for index in listed.split(",") if gpus]
        if listed or "GPU" in config.device_count:
            tf.config.set_visible_devices(gpus[: config.device_count.get("GPU")], "GPU")
        if config.intra_op_parallelism_threads > 0:
            tf.config.threading.set_intra_op_parallelism_threads(config.intra_op_parallelism_threads)


def default_weights() -> Weights | None:
    """Those whose `with` block this is in, or that were made the default."""
    return _thread.defaults[-1] if _thread.defaults else None


def weights(record: tf.Graph | None = None) -> Weights:
    """The weights that steps use when they name none."""
    for each in reversed(_thread.defaults):
        if record is None or each.graph is record:
            return each
    if record is None:
        return _newest[0] if _newest else Weights()
    return getattr(record, "newest_weights", None) or Weights(record)


def runner(owner: Any = None) -> Any:
    """What to give a `compat.v1` function that works on variables."""
    owner = weights() if owner is None else owner
    return Runner(lambda: owner) if isinstance(owner, Weights) else owner


def _record_of(outputs: Any) -> tf.Graph | None:
    return next((leaf.graph for leaf in _parts(outputs) if hasattr(leaf, "graph")), None)


class Step(tf.Module):
    """A function from some recorded tensors to others. It runs only what its outputs need.

    With `dict` for its inputs, it takes one dictionary from recorded tensors to their values.
    """

    def __init__(self, inputs: Any, outputs: Any, owner: Weights | None = None) -> None:
        self.__dict__.update(inputs=inputs, outputs=outputs, owner=owner)  # as they are, and not tracked

    @tf.autograph.experimental.do_not_convert
    def __call__(self, *values: Any) -> Any:
        return self.weights.execute(self.outputs, self._feed(values), False)

    def numpy(self, *values: Any) -> Any:
        """Runs the step, and gives arrays in place of tensors."""
        return self.weights.execute(self.outputs, self._feed(values), True)

    @property
    def weights(self) -> Weights:
        return self.owner or weights(self._record)

    @functools.cached_property
    def _record(self) -> tf.Graph | None:
        return _record_of(self.outputs)

    @property
    def trainable_variables(self) -> list[keras.Variable]:
        self.weights.store.own_variables()
        return list(self.weights.trainable_variables)

    @functools.cached_property
    def function(self) -> Any:
        """The step as a `tf.function` with a fixed signature. This is what `tf.saved_model.save` exports."""
        if self.inputs is dict:
            return None
        store = self.weights.store
        specs = tf.nest.map_structure(lambda key: _spec(store.graph, key), list(self.inputs))
        self.state = store.function(_parts(self.outputs), _parts(self.inputs)).concrete.state
        return tf.function(lambda *values: self(*values), input_signature=specs, autograph=False)

    def get_concrete_function(self) -> Any:
        return self.function.get_concrete_function()

    def _feed(self, values: tuple[Any, ...]) -> Feed:
        if self.inputs is dict:
            (feed,) = values or [None]
            return cast(Feed, feed.items() if feed else ())
        if len(values) != len(self.inputs):
            raise TypeError(f"The step takes {len(self.inputs)} arguments, and was given {len(values)}.")
        return zip(self.inputs, values, strict=True)


def _parts(structure: Any) -> list[Any]:
    leaves: list[Any] = []
    taken_apart(structure, leaves)
    return leaves


def _spec(record: tf.Graph, key: Any) -> Any:
    if isinstance(key, tf.SparseTensor):
        return tf.SparseTensorSpec(key.shape, key.dtype)
    tensor = element(record, key)
    return tf.TensorSpec.from_spec(spec_of(tensor), tensor.op.name.rpartition("/")[2])


def function(inputs: Any, outputs: Any) -> Step:
    return Step(inputs, outputs)


def evaluate(outputs: Any) -> Any:
    """The present value of variables, or of anything else that needs no input."""
    return weights(_record_of(outputs)).evaluate(outputs)


def initialize() -> None:
    """Gives every recorded variable its first value."""
    weights(current_record()).initialize()
