"""A project's own distributions, whose public methods call the private ones that the project wrote."""

import ast

from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    Arguments,
    Function,
    Instance,
    Kind,
    Node,
    Value,
    library_bases_of,
    nodes_in,
    options,
)

_FALLBACKS = {
    "sample": "_sample_n",
    "log_prob": "_prob",
    "prob": "_log_prob",
    "stddev": "_variance",
    "variance": "_stddev",
}


def is_own(value: Value) -> bool:
    bases = library_bases_of(value)
    return any(base.startswith("tensorflow.") and base.endswith(".Distribution") for base in bases)


def parameters(m: Machine, values: list[Value], expr: ast.AST) -> list[Node]:
    """The tensors that the distributions among the values were made from."""
    own = (option for value in values for option in options(value) if isinstance(option, Instance) and is_own(option))
    return [node for one in own for node in m.attributes_read(one, expr)]


def method(m: Machine, instance: Instance, name: str, args: Arguments, expr: ast.AST) -> Node:
    inputs = [*nodes_in(*args.all()), *parameters(m, [instance, *args.all()], expr)]
    for own in (f"_{name}", _FALLBACKS.get(name, "")):
        written = instance.cls and any(
            isinstance(c.state and c.state.content, Function)
            for cls in instance.cls.lineage()
            if (c := cls.frame.cells.get(own))
        )
        if written:
            given = Arguments([HOST] if name == "sample" else args.positional[:1])
            inputs += nodes_in(m.call(m.attribute(instance, own, expr), given, expr))
            break
    result = m.node(Kind.TENSOR, f"distribution.{name}", expr, inputs)
    result.facts.draws = name == "sample"
    result.varies_per_run |= name == "sample"
    return result
