"""Which steps `--jit` gives to XLA: training on dense arithmetic, where fusing small operations pays."""

import re

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.transforms.native.planning.effects import DIFFERENTIATING, OPTIMIZING
from tfmigrate.transforms.native.planning.routines import Step

# Not convolutions, which measure slower on a CPU, nor random draws, which XLA makes in its own way.
_FUSABLE = re.compile(
    r"(math\.|nn\.|linalg\.|losses\.)?(operator|part|constant|matmul|add|add_n|subtract|multiply|divide|square|sqrt|abs|exp"
    r"|log|pow|sin|cos|tanh|sigmoid|relu|elu|selu|leaky_relu|softplus|softmax|maximum|minimum|reduce_(sum|mean|max|min)"
    r"|concat|stack|reshape|transpose|squeeze|expand_dims|cast|equal|argmax|(zeros|ones)(_like)?|clip_by_value|bias_add"
    r"|l2_loss|stop_gradient|gradients|compute_gradients|\w*cross_entropy\w*|mean_squared_error|squared_difference)"
    r"|layers\.dense|.*\.fully_connected"
)


def may_compile(step: Step) -> bool:
    made = [node for unit in step.units for node in unit.made] + [node for leaf in step.leaves for node in leaf.nodes]
    computed = [node for node in made if node.kind in (Kind.TENSOR, Kind.EFFECT, Kind.LAYER) and node.varies_per_run]
    plain = all(one.is_placeholder and not one.is_sparse and one.dtype != "string" for one in step.inputs)
    trains = any(node.op in OPTIMIZING for node in computed)
    fusable = all(node.op in OPTIMIZING or _FUSABLE.fullmatch(node.op) for node in computed)
    return trains and plain and fusable and not any(map(_is_higher_order, computed))


def _is_higher_order(node: Node) -> bool:
    """Under XLA, the gradient of a slice has no gradient of its own."""
    return node.op in DIFFERENTIATING and any(n is not node and n.op in DIFFERENTIATING for n in node.upstream())
