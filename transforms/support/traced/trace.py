"""What a traced program uses. Its building code runs once into a record, and its steps are cut from that."""
# ruff: noqa: F401

from .trace_composites import register_composite
from .trace_files import Saver, import_meta_graph
from .trace_steps import (
    Step,
    Weights,
    by_name,
    default_weights,
    dimension,
    evaluate,
    function,
    initialize,
    input,
    interactive,
    optional_input,
    recorded,
    recording,
    reset,
    runner,
    sparse_input,
    weights,
)
from .trace_store import eagerly
from .trace_tests import TestCase
from .trace_variables import (
    OwnDenseUpdate,
    OwnSparseUpdate,
    after_update,
    assign,
    assign_add,
    assign_sub,
    initialized_value,
)
