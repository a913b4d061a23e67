"""What a traced program uses. Its building code runs once into a record, and its steps are cut from that."""

from .trace_files import Saver, import_meta_graph, runner
from .trace_steps import (
    Step,
    Weights,
    by_name,
    default_weights,
    evaluate,
    function,
    initialize,
    input,
    optional_input,
    recorded,
    recording,
    reset,
    sparse_input,
    weights,
)
from .trace_store import register_composite

__all__ = [
    *("Saver", "Step", "Weights", "by_name", "default_weights", "evaluate", "function", "import_meta_graph"),
    *("initialize", "input", "optional_input", "recorded", "recording", "register_composite", "reset", "runner"),
    *("sparse_input", "weights"),
]
