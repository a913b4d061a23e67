import pytest

from tfmigrate import pipeline
from tfmigrate.core.target import Target

MODEL = """\
import tensorflow as tf


class Model:
    def __init__(self):
        self.loss = tf.Variable(1.0) + 1
        self.reg_loss = tf.constant(0.5, tf.float32{})
        self.value = tf.Variable([2.0])
"""
MAIN = """\
import tensorflow as tf

from model import Model

model = Model()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    extra_loss, value = sess.run([model.reg_loss, model.value])
    print("%.2f" % extra_loss, float(value))
"""


def migrated(sources, target=Target.NATIVE):
    programs = pipeline.migrate(sources, pipeline.Options(target=target))
    return sources | {path: text for program in programs for path, text in program.texts.items()}


@pytest.mark.parametrize("target", Target)
def test_a_loss_is_looked_at_only_if_another_file_gives_one_an_axis(target):
    shaped, plain = (migrated({"model.py": MODEL.format(shape), "main.py": MAIN}, target) for shape in (", [1]", ""))
    assert '"%.2f" % old_numpy.number(extra_loss)' in shaped["main.py"]
    assert '"%.2f" % extra_loss' in plain["main.py"]


def test_a_value_from_a_model_in_another_file_may_have_an_axis():
    texts = migrated({"model.py": MODEL.format(""), "main.py": MAIN}, Target.COMPAT)
    assert "float(old_numpy.number(value))" in texts["main.py"]


HELPER = """\
import numpy as np


class Log:
    def __init__(self):
        self.rows, self.named = [], {}

    def add(self, step, thing):
        self.rows.append((step, thing))
        self.named["last"] = thing


def outcome(size):
    return np.random.rand(size, 1).T.dot(np.ones(size)), size, np.ones(size).sum()


def put(holder, thing):
    holder[0] = thing
"""


@pytest.mark.parametrize(
    ("use", "is_doubtful"),
    [
        ("float(a)", True),
        ("float(b + c)", False),
        ("[float(thing) for _, thing in log.rows]", True),
        ("['%d' % step for step, _ in log.rows]", False),
        ("'%f' % log.named['last']", True),
        ("float(unseen.result(a))", True),
        ("a = a.sum()\nfloat(a)", False),
        ("for _ in 'ab':\n    float(c)\n    c = a", True),
        ("[int(word) for line in open('t') for word in line.split()]", False),
        ("row = np.zeros(b)\nrow[0] = a", True),
        ("rows = np.zeros((b, 1))\nrows[0] = a", False),
        ("data = {'rows': np.zeros((b, 1))}\ndata['rows'][0, 0] = a", True),
        ("rows = [0]\nrows[0] = a", False),
    ],
)
def test_a_number_is_looked_at_unless_all_its_sources_are_numbers(use, is_doubtful):
    start = "import numpy as np\nimport helper\na, b, c = helper.outcome(2)\nlog = helper.Log()\nlog.add(b, a)\n"
    texts = migrated({"helper.py": HELPER, "main.py": f"import tensorflow as tf\ntf.log(1.0)\n{start}{use}\n"})
    assert ("old_numpy.number(" in texts["main.py"]) == is_doubtful


def test_only_an_array_takes_one_element_for_a_number():
    uses = "helper.put(np.zeros(1), np.ones(1))\nhelper.put([0], np.ones(1))\n"
    texts = migrated({"helper.py": HELPER, "main.py": f"import numpy as np\nimport helper\n{MAIN}{uses}"})
    assert "holder[0] = old_numpy.item_for(holder, thing)" in texts["helper.py"]


def test_a_script_without_tensorflow_is_as_old_as_the_code_near_it():
    script = "import numpy as np\n\n\ndef keep(rows):\n    return np.array(rows)\n"
    current = "import tensorflow as tf\ntf.optimizers.Adam()\n"
    sources = {"old/main.py": MAIN, "old/tools/prepare.py": script, "new/main.py": current, "new/prepare.py": script}
    texts = migrated(sources | {"old/port.py": "import torch\n" + script}, Target.COMPAT)
    assert [path for path, text in texts.items() if "old_numpy.array" in text] == ["old/tools/prepare.py"]


@pytest.mark.parametrize("target", [Target.TRACED, Target.COMPAT])
@pytest.mark.parametrize(("holder", "manual"), [("plot.py", ["plot.py"]), ("model.py", ["main.py", "plot.py"])])
def test_a_removed_name_stops_only_the_scripts_that_load_it(target, holder, manual):
    sources = {"model.py": MODEL.format(""), "main.py": MAIN, "plot.py": MAIN}
    sources[holder] += "import pandas as pd\npd.rolling_mean([1], 1)\n"
    programs = pipeline.migrate(sources, pipeline.Options(target=target))
    statuses = {entry: program.status for program in programs for entry in program.entry_points}
    assert statuses == {"main.py": target.value, **dict.fromkeys(manual, "manual")}


def test_a_removed_name_leaves_no_session_behind():
    sources = {"model.py": MODEL.format("") + "import pandas as pd\npd.rolling_mean([1], 1)\n", "main.py": MAIN}
    (program,) = pipeline.migrate(sources, pipeline.Options(target=Target.TRACED))
    assert (program.status, "Session" in program.texts["main.py"]) == ("manual", False)


@pytest.mark.parametrize(("use", "status"), [("data.smooth([1])", "partial"), ("data.SIZE", "traced")])
def test_a_removed_name_in_a_helper_counts_for_the_program_that_uses_it(use, status):
    helper = "import pandas as pd\nSIZE = 1\ndef smooth(rows):\n    return pd.rolling_mean(rows, 1)\n"
    sources = {"data.py": helper, "model.py": MODEL.format(""), "main.py": f"import data\n{MAIN}print({use})\n"}
    programs = pipeline.migrate(sources, pipeline.Options(target=Target.TRACED))
    assert [program.status for program in programs] == ["manual", status]


def test_empty_matches_do_not_split(capsys):
    code = r"print(re.split('(\\W+)?', 'to be.'), re.split(r'\s*', 'a  bc'), re.split('([,;]*)', 'ab,c'))"
    exec(migrated({"words.py": f"import re\n{code}\n", "main.py": MAIN}, Target.COMPAT)["words.py"], {})
    # What Python 2.7 and 3.6 give.
    assert capsys.readouterr().out == "['to', ' ', 'be', '.', ''] ['a', 'bc'] ['ab', ',', 'c']\n"


@pytest.mark.parametrize(
    ("path", "is_pickle"),
    [("a + '.labels'", True), ("'%s.pkl' % a", True), ("f'{a}.npy'", False), ("'a.%s' % a", False), ("a", False)],
)
def test_numpy_unpickles_only_a_file_that_it_did_not_name(path, is_pickle):
    texts = migrated({"data.py": f"import numpy as np\nnp.load({path})\n", "main.py": MAIN}, Target.COMPAT)
    assert ("allow_pickle=True" in texts["data.py"]) == is_pickle


@pytest.mark.parametrize(("entry", "is_sum"), [("extra_loss / 2", True), ("'a'", False)])
def test_json_still_takes_what_is_computed_from_a_fetch(entry, is_sum):
    main = f"import json\n{MAIN}log = {{}}\nlog['half'] = [{entry}]\njson.dumps(log)\n"
    texts = migrated({"model.py": MODEL.format(""), "main.py": main})
    assert ("json.dumps(log, default=float)" in texts["main.py"]) == is_sum
