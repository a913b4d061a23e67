"""The kinds of event that the interpreter records, each with the type of its detail."""

from collections.abc import Sequence
from typing import NamedTuple

from tfmigrate.analysis.tensorflow.domain.values import (
    Action,
    Arguments,
    Cell,
    Container,
    Frame,
    Function,
    Instance,
    Node,
    Run,
    Value,
)


class Selection(NamedTuple):
    """A list of variables was asked for."""

    key: str
    prefix: str
    # All that the graph had by then.
    known: list[Node]
    # Its training ops.
    updates: list[Node]


class Signature(NamedTuple):
    # The position of the argument that holds the inputs.
    first: int
    inputs: Value | None


class KerasUse(NamedTuple):
    path: str
    arguments: Arguments


class Hidden(NamedTuple):
    """Code that is not followed can reach the object."""

    instance: Instance
    how: str


# Running a graph.
RUN = Action[Run]("run")
OPEN = Action[None]("open")
CLOSE = Action[None]("close")
CONFIGURE = Action[object]("configure")
DEBUGGER = Action[None]("debugger")
KERAS_SESSION = Action[None]("keras_session")
THREADS = Action[None]("threads")
READ_STEP = Action[None]("read_step")
LOOP_METHOD = Action[str]("loop_method")
DRIVER = Action[None]("driver")
# SciPy's optimizer is made or run as TensorFlow 1 spelled it, and is run once that has been respelled.
MINIMIZER = Action[None]("minimizer")
MINIMIZE = Action[None]("minimize")

# Which graph there is, if any.
GRAPH = Action[None]("graph")
GRAPH_DEVICE = Action[None]("graph_device")
GRAPH_MODE = Action[None]("graph_mode")
EAGER = Action[None]("eager")

# Variables. The detail of a save or a restore is its Session.
CREATE = Action[None]("create")
REUSE = Action[None]("reuse")
START_REUSE = Action[None]("start_reuse")
SELECT = Action[Selection]("select")
OPTIMIZE = Action[None]("optimize")
DIFFERENTIATE = Action[Node]("differentiate")
VARIABLE_METHOD = Action[str]("variable_method")
LOAD = Action[None]("load")
SHADOW = Action[None]("shadow")
SHADOW_OF_A_TENSOR = Action[None]("shadow_of_a_tensor")
SAVER = Action[None]("saver")
SAVE = Action[Node | None]("save")
RESTORE = Action[Node | None]("restore")

# State that only the weight store can keep.
NEEDS_STORE = Action[None]("needs_store")

# Collections, by their keys.
COLLECT = Action[str]("collect")
GATHER = Action[str]("gather")
OWN_LIST = Action[Container]("own_list")

# Seeds: that of the graph, and one of an op's own.
SEED = Action[None]("seed")
OP_SEED = Action[None]("op_seed")

# Files.
WRITER = Action[None]("writer")
GRAPH_SUMMARY = Action[None]("graph_summary")
GRAPH_FILE = Action[None]("graph_file")
EXPORT = Action[None]("export")
TENSOR_INFO = Action[None]("tensor_info")
SIGNATURE = Action[Signature]("signature")

# Keras.
KERAS = Action[KerasUse]("keras")
KERAS_ADD = Action[None]("keras_add")
KERAS_VARIABLE = Action[None]("keras_variable")
KERAS_WEIGHT = Action[None]("keras_weight")

# What host code asks of a graph value, with the attribute that it reads.
INSPECT = Action[str]("inspect")
DATASET_LAYOUT = Action[str]("dataset_layout")
NAME = Action[None]("name")
OP = Action[None]("op")
SET_SHAPE = Action[None]("set_shape")
EQUALITY = Action[None]("equality")
SHOW = Action[None]("show")

# A graph value is the key of a dictionary, and whether the program pairs it with its value as it runs.
KEY = Action[bool]("key")

# A host object is changed in place, or an iterator is gone through. The detail is one of its roots.
MUTATE = Action[object]("mutate")
CONSUME = Action[object]("consume")

# What the interpreter may not be able to follow.
HIDDEN = Action[Hidden]("hidden")
WRAPPED = Action[Function]("wrapped")
PROBE = Action[Cell]("probe")
REFLECT = Action[Sequence[Frame | Instance]]("reflect")
UNKNOWN_METHOD = Action[str]("unknown_method")
UNSUPPORTED = Action[str]("unsupported")
OTHER_COLUMN = Action[str]("other_column")
