"""TF1 functions that were a bare kernel. `tf.raw_ops` has each, and takes only keywords."""

from tfmigrate.transforms.api.arguments import Arguments
from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.source import Reference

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
def kernel(plan: Plan, reference: Reference, arguments: Arguments) -> None:
    arguments.rename("filters", "filter")
    if arguments.given:
        arguments.pass_by_keyword(next(iter(arguments.given)))
    plan.respell(reference, f"tensorflow.raw_ops.{KERNELS[reference.name.removeprefix('tensorflow.')]}")
