"""TF1 functions that were a bare kernel. `tf.raw_ops` has each, and takes only keywords."""

import ast
import re

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.plan import EditPlan

KERNELS = {
    "nn.conv2d_backprop_filter": "Conv2DBackpropFilter",
    "nn.conv2d_backprop_input": "Conv2DBackpropInput",
    "nn.conv3d_backprop_filter": "Conv3DBackpropFilterV2",
    "nn.conv3d_backprop_filter_v2": "Conv3DBackpropFilterV2",
    "nn.depthwise_conv2d_native": "DepthwiseConv2dNative",
    "nn.quantized_avg_pool": "QuantizedAvgPool",
    "nn.quantized_conv2d": "QuantizedConv2D",
    "nn.quantized_max_pool": "QuantizedMaxPool",
    "nn.quantized_relu_x": "QuantizedReluX",
    "sparse_matmul": "SparseMatMul",
    "train.sdca_fprint": "SdcaFprint",
}


@rule(*KERNELS)
def kernel(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    arguments.rename("filters", "filter")
    arguments.pass_all_by_keyword()
    plan.respell(reference, f"tensorflow.raw_ops.{KERNELS[reference.name.removeprefix('tensorflow.')]}")


def private_kernel(name: str) -> tuple[str, list[str]] | None:
    """The op and the parameters of a function such as `gen_nn_ops.relu_grad`. Early releases put `_` before many."""
    found = re.fullmatch(r"python\.ops\.gen_[a-z]+_ops\._?(\w+)", name)
    if not found or found[1] not in catalog.KERNELS:
        return None
    op, *parameters = catalog.KERNELS[found[1]].split()
    return op, parameters


def call_private_kernel(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    found = private_kernel(reference.name.removeprefix("tensorflow."))
    assert found
    op, parameters = found
    plan.arguments(call, parameters).pass_all_by_keyword()
    plan.respell(reference, f"tensorflow.raw_ops.{op}")
