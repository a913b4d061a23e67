"""TF1 names that only the graph pass can replace. Before it runs they are no finding; after it, they are."""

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
