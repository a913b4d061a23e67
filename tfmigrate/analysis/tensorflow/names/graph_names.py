"""TF1 names that only the graph pass can replace. Before it runs they are no finding; after it, they are."""

import ast
import re
from functools import cache

from tfmigrate.analysis.python.names import dotted, words_in

_NAMES = """
    Session InteractiveSession get_default_session ConfigProto GPUOptions
    GraphOptions OptimizerOptions
    core.protobuf.rewriter_config_pb2.RewriterConfig.OFF core.protobuf.rewriter_config_pb2.RewriterConfig.ON
    python.debug.LocalCLIDebugWrapperSession python.debug.TensorBoardDebugWrapperSession python.debug.has_inf_or_nan
    RunMetadata RunOptions RunOptions.FULL_TRACE RunOptions.NO_TRACE
    placeholder placeholder_with_default sparse_placeholder sparse.placeholder
    saved_model.build_tensor_info saved_model.utils.build_tensor_info train.write_graph io.write_graph
    train.global_step train.start_queue_runners
    Graph get_default_graph reset_default_graph
    global_variables_initializer local_variables_initializer variables_initializer tables_initializer
    initialize_all_variables initialize_local_variables initialize_variables initialize_all_tables
    initializers.global_variables initializers.local_variables initializers.variables initializers.tables_initializer
    assign assign_add assign_sub
    scatter_update scatter_add scatter_sub scatter_mul scatter_div scatter_min scatter_max
    scatter_nd_update scatter_nd_add scatter_nd_sub
"""

GRAPH_NAMES = frozenset(f"tensorflow.{name}" for name in _NAMES.split())


def is_run(call: ast.AST) -> bool:
    """`sess.run(...)`, by its spelling alone."""
    name = dotted(call.func) if isinstance(call, ast.Call) else None
    return bool(name and re.search(r"(^|[._])sess(ion)?\.run$", name, re.IGNORECASE))


# Code that says one of these must be followed to be rewritten, even if nothing in the project calls it.
_GRAPH_WORDS = re.compile(
    r"(Interactive)?Session|(sparse_)?placeholder(_with_default)?|run|eval|minimize|apply_gradients|compute_gradients"
    r"|assign(_add|_sub)?|scatter_(update|add|sub)|restore|Saver|ConfigProto|\w+_variables_initializer|initialize_all_variables|Graph"
    r"|reset_default_graph|get_default_(graph|session)|feed_dict|sess|session"
)


@cache
def mentions_graph(node: ast.AST) -> bool:
    return any(_GRAPH_WORDS.fullmatch(word) for word in words_in(node))
