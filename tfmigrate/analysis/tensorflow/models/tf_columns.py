"""Feature columns, and the canned Estimators that compute with them."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import NONE, Arguments, Instance, Library, Value, flatten

CANNED = re.compile(r"estimator\.(DNN|Linear)(Classifier|Regressor)$")
_HANDLED = re.compile(
    r"feature_column\.((numeric|bucketized|crossed|indicator|embedding)_column|make_parse_example_spec"
    r"|categorical_column_with_(identity|hash_bucket|vocabulary_list))$"
)


def column(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A column only describes a feature."""
    from_checkpoint = name.endswith(".embedding_column") and (args.get(4, "ckpt_to_load_from") or NONE) != NONE
    if from_checkpoint or not _HANDLED.match(name):
        m.event(actions.OTHER_COLUMN, expr, detail=name)
    m.escape(args.all(), f"`tf.{name}`", expr)
    return m.host(expr) if name.endswith("_spec") else Library(f"tensorflow.{name}.instance")


def check_canned(m: Machine, args: Arguments, expr: ast.AST) -> None:
    """Any column that the program has made by now may be among those given."""
    for event in m.trace.events:
        if event.action is actions.OTHER_COLUMN:
            m.block("TFM308", f"a canned Estimator may be given a `tf.{event.detail}`, which is not handled", expr)
    parts = [part for value in args.all() for part in flatten(value)]
    if any(isinstance(part, Instance) for part in parts):
        m.block("TFM308", "a canned Estimator is given an object of the project's own", expr)
