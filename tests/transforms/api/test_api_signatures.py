"""For every TF 1.15 function and many ways to pass its arguments: the new call fits TF2, or there is a finding."""

import ast
import inspect
import random
from functools import reduce

import pytest

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.transforms.api import rewrite_native
from tfmigrate.transforms.api.renames import PARAMETERS
from tfmigrate.transforms.api.signatures import SYNONYMS, WITHOUT_EFFECT
from tfmigrate.transforms.api.tf1_names import Way, fate_of


def calls(seed):
    """Each argument is a variable with the name of the TF1 parameter that it is for."""
    choose = random.Random(seed)
    for name, entry in catalog.TF1.items():
        parameters = catalog.parameters(entry.signature)
        fate = fate_of(public_name(f"tensorflow.{name}").partition(".")[2])
        if fate.way is Way.TF2 and parameters and parameters.keys().isdisjoint(("*", "**", "self")):
            by_keyword_only = next(iter(parameters)) in ("_sentinel", "keyword_required")
            names = [parameter for parameter in parameters if parameter not in ("_sentinel", "keyword_required")]
            count = 0 if by_keyword_only else choose.randint(0, len(names))
            keywords = [n for n in names[count:] if parameters[n] is None or by_keyword_only or choose.random() < 0.3]
            yield f"tf.{name}({', '.join([*names[:count], *(f'{n}={n}' for n in keywords)])})", fate.target


@pytest.mark.parametrize("seed", range(3))
def test_each_argument_reaches_its_parameter(seed):
    import tensorflow as tf

    texts, targets = zip(*calls(seed), strict=True)
    result = rewrite_native("a.py", "\n".join(["import tensorflow as tf", *texts, ""]))
    refused = {finding.line - 2 for finding in result.findings}
    assert len(texts) > 900 and len(refused) < len(texts) / 10
    wrong = []
    statements = [statement for statement in ast.parse(result.text).body if isinstance(statement, ast.Expr)]
    assert len(statements) == len(texts)
    for index, statement in enumerate(statements):
        # Our own replacements have a test of their signatures.
        is_stock = dotted(statement.value.func).startswith("tf.")
        if is_stock and index not in refused and not fits(tf, statement.value, texts[index], targets[index]):
            wrong.append((texts[index], ast.unparse(statement)))
    assert wrong == []


def fits(tf, call, old, target):
    function = reduce(getattr, dotted(call.func).split(".")[1:], tf)
    signature = inspect.signature(function.__init__ if inspect.isclass(function) else function)
    if any(
        parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        for parameter in signature.parameters.values()
    ):
        return True
    values = ["self"] * inspect.isclass(function) + [argument.id for argument in call.args]
    try:
        bound = signature.bind(*values, **{keyword.arg: keyword.value.id for keyword in call.keywords}).arguments
    except TypeError:
        return False
    given = {node.id for node in ast.walk(ast.parse(old)) if isinstance(node, ast.Name)} - {"tf"}
    renamed = PARAMETERS.get(target, {})
    in_place = all(new in (name, renamed.get(name), *SYNONYMS.get(name, ())) for new, name in bound.items())
    return in_place and given - set(bound.values()) <= set(WITHOUT_EFFECT)
