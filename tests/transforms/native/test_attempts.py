"""Work that one attempt at a program keeps for the next changes no result."""

import ast
from itertools import combinations

import pytest

from tfmigrate.analysis.tensorflow.interpreter import statements
from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter

HELPERS = "abc"
LIBRARY = """
import tensorflow as tf

def a(sess):
    sess.run(tf.constant(1))

def b(sess):
    def inner():
        sess.run(tf.constant(2))
    c(sess)

def c(sess):
    sess.run(tf.constant(3))
"""
BLOCKED = "import tensorflow as tf, unknown\nunknown.take(tf.Session())\n"
SUBSETS = ["".join(names) for count in range(4) for names in combinations(HELPERS, count)]


def followed(follower, modules, entries):
    visits = follower.follow(modules, entries).visits
    return [(v.trace.entry, v.frame.path, v.statement.lineno, v.is_outsiders, len(v.runs)) for v in visits]


@pytest.mark.parametrize("earlier", SUBSETS)
def test_helpers_of_a_script_that_is_set_aside_are_followed_as_if_it_had_never_been_there(earlier):
    texts = {"library.py": LIBRARY, "main.py": "import library\n", "blocked.py": BLOCKED}
    texts |= {f"{name}.py": f"import library, tensorflow\nlibrary.{name}(tensorflow.Session())\n" for name in HELPERS}
    modules = Modules({path: ast.parse(text) for path, text in texts.items()})
    for later in SUBSETS:
        first, second = (["main.py", *(f"{name}.py" for name in names)] for names in (earlier, later))
        follower = ProgramInterpreter()
        followed(follower, modules, [*first, "blocked.py"])
        assert followed(follower, modules, second) == followed(ProgramInterpreter(), modules, second)


def test_the_budget_counts_values_as_well_as_statements(monkeypatch):
    def blockers(row):
        table = f"table = [{', '.join([row] * 40)}]\n"
        modules = Modules({"main.py": ast.parse(f"import tensorflow as tf\n{table}" + "len(table)\n" * 100)})
        return [found.code for found in ProgramInterpreter().follow(modules, ["main.py"]).traces[0].blockers]

    monkeypatch.setattr(statements, "BUDGET", 1000)
    assert blockers("0") == []
    assert blockers(f"[{'[], ' * 40}]") == ["TFM309"]
