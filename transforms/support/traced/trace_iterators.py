"""For a record with one-shot iterators."""

import tensorflow as tf

from .trace_functions import copy_functions


def started_iterator(op: tf.Operation, shared_name: str) -> tf.Tensor:
    """A one-shot iterator refuses a shared name, so an ordinary one takes its place."""
    factory = op.node_def.attr["dataset_factory"]
    call = tf.compat.v1.NodeDef(name="dataset", op="StatefulPartitionedCall", attr={"f": factory})
    call.attr["Tin"].list.SetInParent()
    call.attr["Tout"].list.type.append(tf.variant.as_datatype_enum)
    part = tf.compat.v1.GraphDef(node=[call], versions=op.graph.graph_def_versions)
    copy_functions(op.graph, list(part.node), part.library)
    kinds = {key: op.get_attr(key) for key in ("output_types", "output_shapes")}
    handle = tf.raw_ops.IteratorV2(shared_name=shared_name, container="", **kinds)
    (dataset,) = tf.graph_util.import_graph_def(part, None, ["dataset:0"])
    handle.graph.control_outputs.append(tf.raw_ops.MakeIterator(dataset=dataset, iterator=handle))
    return handle
