"""How a program reaches TensorFlow, and in which mode, must not make it native by mistake."""

import pytest
from program_cases import Case
from program_runs import rewrite, status_of

from tfmigrate.core.findings import Status

PLAIN = "import tensorflow as tf\n"
V1 = "import tensorflow.compat.v1 as tf\n"
GRAPH = "x = tf.placeholder(tf.float32, [1, 2])\ny = {}\nprint(tf.Session().run(y, {{x: [[1, 2]]}}))\n"
EAGER = {
    "update": V1 + "w = tf.get_variable('w', initializer=1.0)\nw.assign_add(1.0)\nprint(w)\n",
    "kept_update": V1 + "w = tf.get_variable('w', initializer=1.0)\nnew = w.assign_add(1.0)\nprint(w)\n",
    "optimizer": PLAIN + "w = tf.Variable(1.0)\nop = tf.compat.v1.train.AdamOptimizer().minimize(lambda: w * w)\n",
    "in_a_library": V1 + "def count():\n    tf.get_variable('n', initializer=0).assign_add(1)\n",
}


def upgraded(tensor):
    return GRAPH.replace("tf.placeholder", "tf.compat.v1.placeholder").replace("tf.S", "tf.compat.v1.S").format(tensor)


def rewritten(folder, text):
    (folder / "main.py").write_text(text)
    outcome = rewrite(folder)
    codes = {finding.code for program in outcome.programs for finding in program.findings}
    return status_of(outcome), codes, (folder / "main.py").read_text()


@pytest.mark.parametrize(
    "opening",
    [
        V1,
        V1 + "tf.disable_v2_behavior()\n",
        "from tensorflow.compat import v1 as tf\n",
        "import tensorflow._api.v2.compat.v1 as tf\n",
        PLAIN + "tf = tf.compat.v1\n",
        f"try:\n    {V1}except ImportError:\n    {PLAIN}",
    ],
)
def test_compat_v1_gives_what_the_plain_import_gives(opening, tmp_path):
    case = Case("checkpoint_steps")
    text = (case.folder / "before/main.py").read_text()
    assert PLAIN in text
    status, _, new = rewritten(tmp_path, text.replace(PLAIN, opening))
    assert (status, new) == (Status.NATIVE, case.stored()["after/main.py"])


@pytest.mark.parametrize(
    "opening",
    [
        "import tensorflow as t\ntf = t.compat.v1 if t.__version__ > '2' else t\n",
        "import tensorflow as t\ntf = getattr(t.compat, 'v1', t)\n",
        "def load():\n    import tensorflow\n    return tensorflow.compat.v1\ntf = load()\n",
        "def load():\n    import tensorflow\n    return tensorflow\ntf = load()\n",
        "tf = __import__('tensorflow')\n",
        "import tensorflow.python as tf\n",
        "import tensorflow_core as tf\n",
    ],
)
def test_a_module_that_cannot_be_followed_is_reported_and_left(opening, tmp_path):
    text = opening + GRAPH.format("x * 2")
    assert rewritten(tmp_path, text) == (Status.MANUAL, {"TFM211"}, text)


def test_compat_v1_below_compat_v2_is_tensorflow_1(tmp_path):
    text = "import tensorflow.compat.v2 as tf\n" + GRAPH.format("tf.log(x)").replace("tf.", "tf.compat.v1.")
    status, _, new = rewritten(tmp_path, text)
    assert status == Status.NATIVE and "math.log(x)" in new and "compat.v1" not in new


def test_compat_v1_as_an_argument_stays(tmp_path):
    text = PLAIN + "def half(lib):\n    return lib.div(1, 2)\nprint(half(tf.compat.v1))\n"
    assert rewritten(tmp_path, text) == (Status.COMPAT, {"TFM211"}, text)


@pytest.mark.parametrize("name", EAGER)
def test_compat_v1_without_a_graph_keeps_its_updates(name, tmp_path):
    assert rewritten(tmp_path, EAGER[name]) == (Status.COMPAT, {"TFM308"}, EAGER[name])


@pytest.mark.parametrize(
    ("option", "status"),
    [
        ("activation=keras.activations.hard_sigmoid", Status.TRACED),
        ("kernel_initializer=keras.initializers.he_normal()", Status.TRACED),
        ("activation=keras.activations.relu", Status.NATIVE),
    ],
)
def test_what_keras_3_changed_stays_out_of_a_native_graph(option, status, tmp_path):
    text = PLAIN + "import keras\n" + GRAPH.format(f"tf.layers.dense(x, 2, {option})")
    assert rewritten(tmp_path, text)[0] == status


@pytest.mark.parametrize(
    ("switch", "dropout"), [("", "rate=0.25"), ("tf.compat.v1.disable_eager_execution()\n", "(x, 0.75)")]
)
def test_a_shared_name_means_what_it_did_where_the_program_could_run(switch, dropout, tmp_path):
    status, _, new = rewritten(tmp_path, PLAIN + switch + upgraded("tf.nn.dropout(x, 0.75)"))
    assert status == Status.NATIVE and dropout in new


def test_a_namesake_in_a_file_for_either_version_blocks_at_its_line(tmp_path):
    text = PLAIN + "tf.compat.v1.disable_eager_execution()\n" + upgraded("tf.losses.mean_squared_error(x, x)")
    (tmp_path / "main.py").write_text(text)
    findings = rewrite(tmp_path).programs[0].findings
    assert (4, "TFM202", Status.TRACED) in [(finding.line, finding.code, finding.status) for finding in findings]


@pytest.mark.parametrize(
    ("opening", "tensor", "status"),
    [
        ("def log(lib, x):\n    return lib.log(x)\n", "log(tf, x)", Status.TRACED),
        ("class Net:\n    nn = tf.nn\n", "Net.nn.dropout(x, 0.75)", Status.TRACED),
        ("nn = tf.nn if input() else None\n", "nn.dropout(x, 0.75)", Status.TRACED),
        ("nn = tf.nn\n", "nn.dropout(x, 0.75)", Status.NATIVE),
        ("def exp(lib, x):\n    return lib.exp(x)\n", "exp(tf, x)", Status.NATIVE),
    ],
)
def test_a_module_in_a_variable_blocks_where_its_member_has_changed(opening, tensor, status, tmp_path):
    assert rewritten(tmp_path, PLAIN + opening + GRAPH.format(tensor))[0] == status


def test_tensorflow_that_is_imported_from_the_project_is_followed(tmp_path):
    (tmp_path / "common.py").write_text(PLAIN)
    status, _, new = rewritten(tmp_path, "from common import tf\n" + GRAPH.format("tf.log(x)"))
    assert status == Status.NATIVE and "tf.math.log(x)" in new


def test_an_old_framework_blocks_unless_the_project_holds_it(tmp_path):
    text = PLAIN + "import tflearn\ntf.set_random_seed(1)\n"
    assert rewritten(tmp_path, text)[:2] == (Status.MANUAL, {"TFM206", "TFM313"})
    (tmp_path / "tflearn.py").write_text(PLAIN)
    assert rewritten(tmp_path, text)[0] == Status.NATIVE


@pytest.mark.parametrize(
    ("opening", "use"),
    [
        ("from keras import backend as K", "K.tf.log"),
        ("from keras.backend import tf as ktf", "ktf.image.resize_images"),
        ("from keras.backend.tensorflow_backend import tf", "tf.log"),
        ("from keras import backend as K", "K.np.sum"),
    ],
)
def test_a_library_that_is_reached_through_keras_is_not_taken_for_keras(opening, use, tmp_path):
    status, codes, new = rewritten(tmp_path, f"{opening}\nlayer = {use}\n")
    assert (status, codes) == (Status.MANUAL, {"TFM410"})
    assert use in new


def test_a_blocker_on_a_line_that_was_rewritten_names_that_line(tmp_path):
    helper = "from tensorflow import Graph\n\n\ndef doubled(x, graph: Graph = None):\n    return 2 * x\n\n\n"
    (tmp_path / "main.py").write_text(text := PLAIN + helper + GRAPH.format("doubled(x)"))
    [blocker] = [found for found in rewrite(tmp_path).programs[0].findings if found.status is Status.TRACED]
    assert "Graph" in text.split("\n")[blocker.line - 1]
