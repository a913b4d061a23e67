"""Building code is recorded once. Steps are cut out of the record, as Keras cuts models out of a functional graph."""

import contextlib
import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import keras
import tensorflow as tf

from ..steps.additions import no_summaries_in_records
from .trace_runner import Runner
from .trace_store import _WITH_QUEUES, Feed, Store, element, left_out, spec_of, taken_apart

F = TypeVar("F", bound=Callable[..., Any])
_WITH_BLOCKS = _WITH_EXPORTS = _WITH_SWITCHING = True


class _Thread(threading.local):
    # Holds the default record open.
    recording: contextlib.ExitStack | None = None
    # Takes the place of TensorFlow's default graph.
    record: tf.Graph | None = None


_thread = _Thread()
_newest: list[Any] = [None]


@contextlib.contextmanager
def recording() -> Iterator[None]:
    """A block in which operations are recorded, not run. Steps run at once even here."""
    with contextlib.ExitStack() as block:
        if tf.executing_eagerly():
            block.enter_context(no_summaries_in_records())
            if _WITH_SWITCHING:
                block.callback(setattr, _thread, "recording", _thread.recording)
                block = _thread.recording = block.enter_context(contextlib.ExitStack())
            block.enter_context(current_record().as_default())
        yield


def recorded(builder: F) -> F:
    """Runs a function under `recording()`."""
    wrapper = recording()(builder)
    wrapper.__signature__ = inspect.signature(builder)  # type: ignore[attr-defined]
    return wrapper


def current_record() -> tf.Graph:
    if _WITH_SWITCHING and _thread.record and tf.executing_eagerly():
        return _thread.record
    return tf.compat.v1.get_default_graph()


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
        self.graph, self.config = graph or current_record(), config
        self.built, self.closed, self.owned = True, False, []  # type: ignore[var-annotated]
        self.store = Store(self.graph, self.owned.append)
        if _WITH_BLOCKS:
            self._block = contextlib.ExitStack()
        if _WITH_SWITCHING:
            self._closing = contextlib.ExitStack()
        if config:
            _configure(config)
        self._earlier: Callable[[], Any] = weakref.ref(getattr(self.graph, "newest_weights", self))
        _newest[0] = self.graph.newest_weights = self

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
        with tf.compat.v1.Session.as_default(Runner(self, tf.compat.v1.get_default_session())):
            yield self

    def make_default(self) -> "Weights":
        """Until `close`, these are the default weights, and their record is the default one."""
        self._closing.enter_context(self.as_default())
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
        if _WITH_QUEUES:
            self.store.close_queues()
        if (earlier := self._earlier()) and not earlier.closed and self.graph.newest_weights is self:
            _newest[0] = self.graph.newest_weights = earlier
        if _WITH_SWITCHING:
            with contextlib.suppress(AssertionError):  # later default weights are still open
                self._closing.close()

    def __enter__(self) -> "Weights":
        self._block.enter_context(no_summaries_in_records())
        self._block.enter_context(self.graph.as_default())
        return self._block.enter_context(self.as_default())

    def __exit__(self, *error: Any) -> Any:
        self._block.close()
        self.close()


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


def default_weights(record: tf.Graph | None = None) -> Weights | None:
    """Those whose `with` block this is in, or that were made the default."""
    found = tf.compat.v1.get_default_session()
    while isinstance(found, Runner) and (found.owner.closed or record not in (None, found.graph)):
        found = found.outer
    return found.owner if isinstance(found, Runner) else None


def weights(record: tf.Graph | None = None) -> Weights:
    """The weights that steps use when they name none."""
    if _WITH_BLOCKS and (default := default_weights(record)):
        return default
    return (getattr(record, "newest_weights", None) if record else _newest[0]) or Weights(record)


def runner(owner: Any = None) -> Any:
    """What to give a `compat.v1` function that works on variables."""
    owner = weights() if owner is None else owner
    return Runner(owner) if isinstance(owner, Weights) else owner


def _record_of(outputs: Any) -> tf.Graph | None:
    leaves: list[Any] = []
    taken_apart(outputs, leaves)
    return next((leaf.graph for leaf in leaves if hasattr(leaf, "graph")), None)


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
        if not _WITH_EXPORTS:
            return tf.function(left_out, input_signature=[], autograph=False)
        if self.inputs is dict:
            return None
        store, leaves = self.weights.store, ([], [])  # type: ignore[var-annotated]
        taken_apart(self.outputs, leaves[0])
        taken_apart(self.inputs, leaves[1])
        specs = tf.nest.map_structure(lambda key: _spec(store.graph, key), list(self.inputs))
        self.state = store.function(*leaves).concrete.state
        return tf.function(lambda *values: self(*values), input_signature=specs, autograph=False)

    def get_concrete_function(self) -> Any:
        return self.function.get_concrete_function()

    def _feed(self, values: tuple[Any, ...]) -> Feed:
        if self.inputs is dict:
            (feed,) = values or [None]
            return feed.items() if feed else ()
        if len(values) != len(self.inputs):
            raise TypeError(f"The step takes {len(self.inputs)} arguments, and was given {len(values)}.")
        return zip(self.inputs, values, strict=True)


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
