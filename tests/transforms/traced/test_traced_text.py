"""What the traced rung writes, and where it steps down."""

import difflib
import json
import re

import pytest
from traced_cases import DATA

from tfmigrate import pipeline
from tfmigrate.core.target import Target
from tfmigrate.report import codes

GRAPH = "import tensorflow as tf\n\nx = tf.placeholder(tf.float32)\nw = tf.Variable(1.0)\ny = x * w\n"


def migrated(text, target=Target.TRACED):
    (program,) = pipeline.migrate({"main.py": text}, pipeline.Options(target=target))
    return program, program.texts.get("main.py", text)


def test_the_builder_differs_only_in_names_and_its_steps_stand_beside_it():
    sources = {file.name: file.read_text() for file in (DATA / "critic").glob("*.py")}
    (program,) = pipeline.migrate(sources, pipeline.Options(target=Target.TRACED))
    changes = difflib.ndiff(sources["critic.py"].splitlines(), program.texts["critic.py"].splitlines())
    assert [line[1:].strip() for line in changes if line.startswith("+") and line[1:].strip()] == [
        "from tf_support import trace",
        "@trace.recorded",
        "self.state = trace.input(tf.float32, [None, 3])",
        "self.wanted = trace.input(tf.float32, [None, 1])",
        "self.train = tf.compat.v1.train.MomentumOptimizer(0.05, 0.9).minimize(self.loss, var_list=self.weights)",
        "self.predict_step = trace.function([self.state], self.value)",
        "self.fit_step = trace.function([self.state, self.wanted], [self.train, self.loss])",
        "def predict(self, state):",
        "return self.predict_step.numpy(state)",
        "def fit(self, state, wanted):",
        "_, loss = self.fit_step.numpy(state, wanted)",
    ]
    assert [change.name for change in program.signature_changes] == ["predict", "fit"]


def test_a_step_is_made_once_before_the_loop_which_stays_outside_the_record():
    loop = "sess = tf.Session()\nfor i in range(3):\n    print(sess.run(y, {x: i}))\nprint(sess.run(y, {x: 9}))\n"
    assert migrated(GRAPH + loop)[1].endswith(
        "\ny_step = trace.function([x], y)\nfor i in range(3):\n    print(y_step.numpy(i))\nprint(y_step.numpy(9))\n"
    )


def test_the_report_has_computed_fetches_the_names_that_remain_and_what_blocked_native():
    text = GRAPH + "tf.train.import_meta_graph('a')\nprint(tf.Session().run(tf.to_int32(y), {x: 1}))\n"
    program, _ = migrated(text, Target.NATIVE)
    found = {finding.code: finding for finding in program.findings}
    assert (program.status, found["TFM321"].line) == ("traced", 7)
    assert "`to_int32`" in found["TFM322"].cause
    assert [(f.line, f.status) for f in program.findings if f.is_blocker] == [(6, "traced")]


def test_the_report_lists_all_that_blocked_native():
    lines = ["import other", "other.show(y)", "tf.train.import_meta_graph('a')", "other.keep(w)", "print(y == x)"]
    program, _ = migrated(GRAPH + "\n".join([*lines, "print(tf.Session().run(y, {x: 1}))\n"]), Target.NATIVE)
    assert [f.line for f in program.findings if f.is_blocker] == [7, 8, 9, 10]


def test_traced_code_goes_on_to_native_once_its_blocker_is_removed():
    blocker = "print(len(tf.get_default_graph().get_operations()))\n"
    session = "with tf.Session() as sess:\n    sess.run(tf.global_variables_initializer())\n"
    program, traced = migrated(f"{GRAPH}{blocker}{session}    print(sess.run(y, {{x: 2}}))\n", Target.NATIVE)
    assert program.status == "traced"
    program, native = migrated(re.sub(r".*get_operations.*\n", "", traced), Target.NATIVE)
    assert program.status == "native"
    assert not re.search(r"trace\b|compat|Session", native)


def test_a_session_that_is_added_to_traced_code_is_not_called_traced():
    assert migrated(migrated(GRAPH)[1] + "tf.Session().run(y)\n")[0].status == "manual"


@pytest.mark.parametrize(
    "line",
    [
        "server = tf.train.Server.create_local_server()",
        "list(map(sess.run, [y]))",
        "sess.partial_run(None, y)",
        "sess.run(*[y])",
        "sess.run('rnn/while/Exit_3:0')",
        "import other; other.attack(sess)",
        "tf.keras.backend.set_session(sess)",
        "tf.keras.Sequential([tf.keras.layers.Dense(1)]).predict([1])",
        "tf.assign(w, [1, 2], validate_shape=False)",
        "sess.run(y, options=tf.RunOptions(timeout_in_ms=5))",
        "tf.train.MonitoredTrainingSession(is_chief=len('') == 0)",
        "tf.cond(x, lambda: tf.summary.scalar('x', x), lambda: ''), tf.summary.merge_all()",
        "tf.cond(x, lambda: tf.add_to_collection('a', x * 2), lambda: None), tf.get_collection('a')",
        "vars()['s'].run([y], {x: 1})",
        "tf.cond(x, lambda: tf.layers.batch_normalization(x, training=True), lambda: x), tf.GraphKeys.UPDATE_OPS",
    ],
)
def test_what_the_engine_does_not_do_keeps_its_sessions_and_is_named(line):
    program, text = migrated(f"{GRAPH}sess = tf.Session()\n{line}\n")
    assert (program.status, {(f.code, f.line) for f in program.findings if f.is_blocker}) == ("compat", {("TFM320", 7)})
    assert "tf.Session()" in text


@pytest.mark.parametrize(
    "code",
    [
        "import requests\nsession = requests.Session()\nsession.get('a')\n",
        "import flask\napp = flask.Flask('a')\napp.run('a', 80)\n",
        "class Job:\n    def run(self, a): ...\n    def eval(self): ...\njob = Job()\njob.run([y])\njob.eval()\n",
        "def score(frame):\n    return frame.eval('a + b')\n",
    ],
)
def test_other_things_that_are_called_session_run_or_eval_stay(code):
    program, text = migrated(GRAPH + code)
    assert program.status == "traced"
    assert set(map(str.strip, code.splitlines())) <= set(map(str.strip, text.splitlines()))


def test_a_name_whose_meaning_changed_stays_on_compat_also_behind_an_alias():
    text = migrated(
        GRAPH + "nn = tf.nn\nnn.dropout(y, 0.9), tf.where(x, y, y), tf.log(y), tf.argmax(y, dimension=0)\n"
    )[1]
    assert "nn = tf.compat.v1.nn\n" in text
    assert "tf.compat.v1.where(x, y, y), tf.math.log(y), tf.compat.v1.argmax(y, dimension=0)" in text


@pytest.mark.parametrize("code", ["TFM320", "TFM321", "TFM322"])
def test_a_pages_example_has_the_finding_and_its_cure_has_none(code):
    before, after = re.findall(r"(?s)```python\n(.*?)```", codes.page(code))
    assert code in {finding.code for finding in migrated(before)[0].findings}
    assert code not in {finding.code for finding in migrated(after)[0].findings}


@pytest.mark.parametrize("kind", ["text", "json", "sarif", "github", "md", "html"])
def test_every_report_knows_the_status_and_exits_with_0(kind, tmp_path, cli):
    (tmp_path / "main.py").write_text(GRAPH + "tf.train.import_meta_graph('a')\n")
    result = cli("report", tmp_path, "--format", kind)
    assert result.code == 0
    assert {"sarif": '"level": "note"', "github": "::notice"}.get(kind, "traced") in result.out


def test_a_notebook_keeps_its_cells(tmp_path, cli):
    sources = [GRAPH, "z = y + 1\nsess = tf.Session()", "sess.run(z, {x: 1})"]
    cells = [{"cell_type": "code", "metadata": {}, "source": [text]} for text in sources]
    file = tmp_path / "a.ipynb"
    file.write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))
    assert cli("rewrite", tmp_path, "--target", "traced").code == 0
    first, second, third = ("".join(cell["source"]) for cell in json.loads(file.read_text())["cells"])
    assert "y = x * w" in first
    assert second.startswith("with trace.recording():\n    z = y + 1\n")
    assert third.strip().endswith("z_step.numpy(1)")


def test_a_dictionary_that_is_written_just_above_its_run_becomes_the_steps_arguments():
    text = migrated(GRAPH + "sess = tf.Session()\nfeed_dict = {x: 1}  # one\nfound = sess.run(y, feed_dict)\n")[1]
    assert text.endswith("# one\ny_step = trace.function([x], y)\nfound = y_step.numpy(1)\n")


def test_a_debugger_that_is_left_out_is_named():
    wrapped = "if len(''):\n    sess = debug.LocalCLIDebugWrapperSession(sess)\n"
    program, text = migrated(f"{GRAPH}from tensorflow.python import debug\nsess = tf.Session()\n{wrapped}")
    assert program.status == "traced"
    assert [finding.line for finding in program.findings if finding.code == "TFM310"] == [9]
    assert "import debug" not in text


def test_a_class_that_only_names_builders_is_not_put_under_a_record():
    kind = "class Net:\n    grow = double\n    table = dict({'a': tf.train.AdamOptimizer, 'b': double})\n"
    assert f"\n{kind.split(':')[0]}:" in migrated(f"{GRAPH}def double(a):\n    return tf.add(a, a)\n{kind}")[1]


def test_a_tf_that_a_class_also_defines_goes_on_meaning_compat():
    kind = "class A:\n    def f(self, gate=tf.train.Optimizer.GATE_OP): ...\n    def tf(self): ...\n"
    text = migrated(GRAPH + kind)[1]
    assert "import tensorflow.compat.v1 as tf\n" in text


def test_an_eager_script_that_shares_its_files_with_a_graph_is_named():
    sources = {
        "model.py": "import tensorflow as tf\n\n\ndef double(x):\n    return tf.log(x) * 2\n",
        "graph.py": f"import model\n{GRAPH}print(tf.Session().run(model.double(x), {{x: 1}}))\n",
        "eager.py": "import model\nimport tensorflow as tf\n\ntf.enable_eager_execution()\nprint(model.double(1.0))\n",
    }
    (program,) = pipeline.migrate(sources, pipeline.Options(target=Target.TRACED))
    assert [(found.path, found.line) for found in program.findings if found.code == "TFM320"] == [("eager.py", 4)]
