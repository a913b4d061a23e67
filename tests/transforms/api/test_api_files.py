"""Files in which nothing may change, and what one file's place in its project changes."""

import ast

import pytest

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.neighbourhood import neighbours
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.transforms.api import (
    check_api,
    may_matter,
    rewrite_native,
    shows_tf2,
    tensorflow_0,
)
from tfmigrate.transforms.compat import rewrite_compat
from tfmigrate.transforms.editing.plan import Rewritten

TF = "import tensorflow as tf\n"
V1 = "import tensorflow.compat.v1 as tf\n"
UNTOUCHED = {
    "no_tensorflow": "import math as tf\ntf.log(2)\n",
    "only_in_text": TF + "x = tf.abs(1)  # tf.log\ny = 'tf.to_float(x)'\n",
    "parameter_of_that_name": TF + "def f(tf): return tf.log(1)\ntf.abs(1)\n",
    "own_attribute_on_the_module": TF + "tf.model = 1\nprint(tf.model, tf.abs(1))\n",
    "explicitly_tf2": TF + "tf.compat.v2.nn.dropout(x, 0.1)\n",
    "already_a_rate": TF + "tf.nn.dropout(x, rate=0.1)\n",
    "constant_labels": TF + "tf.nn.softmax_cross_entropy_with_logits(labels=tf.one_hot(y, 2), logits=x)\n",
    "odd_spacing": TF + "try :\n\ttf.abs( 1 )\nexcept E :\n\tpass\n\x0c\n",
    "numpy_that_works": "import numpy as np\nnp.bool(1), np.array([1], copy=True), np.sum([1]), np.stack([a])\n",
    "another_tostring": "import numpy as np\nfrom xml.etree import ElementTree\nElementTree.tostring(np.e)\n",
    "own_method": "import keras\nclass A(keras.Model):\n def fit_generator(self): pass\nA().fit_generator()\n",
    "another_predict_proba": "import keras\nkeras.Input(1)\nforest.predict_proba(x)\nforest.save('a')\n",
    "both_spellings": "try:\n from collections.abc import Set\nexcept ImportError:\n from collections import Set\n",
}


@pytest.mark.parametrize("name", UNTOUCHED)
def test_nothing_changes(name):
    text = UNTOUCHED[name]
    assert rewrite_native("a.py", text, imported=False).text == text
    assert check_api("a.py", ast.parse(text)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("settings = {'pgf.preamble': ['a', 'b']}", "settings = {'pgf.preamble': \"\\n\".join(['a', 'b'])}"),
        ("rcParams['text.latex.preamble'] = 'a', 'b'", "rcParams['text.latex.preamble'] = \"\\n\".join(('a', 'b'))"),
        ("rcParams['text.latex.preamble'] = 'a'", "rcParams['text.latex.preamble'] = 'a'"),
    ],
)
def test_a_latex_preamble_becomes_one_string(old, new):
    assert rewrite_native("a.py", old + "\n").text == new + "\n"


def test_tf2_code_keeps_its_meaning():
    text = TF + "tf.nn.dropout(x, 0.1), tf.where(c, x, y), tf.image.resize(x, s), tf.keras.layers.LSTM(2)\n"
    assert rewrite_native("a.py", text, assume_tf1=False).text == text
    assert rewrite_compat("a.py", text, assume_tf1=False).text == text


def test_compat_names_in_tf2_code_have_tf1s_meaning():
    text = TF + "tf.nn.dropout(x, 0.1), tf.compat.v1.nn.dropout(x, 0.1)\n"
    expected = TF + "tf.nn.dropout(x, 0.1), tf.nn.dropout(x, rate=0.9)\n"
    assert rewrite_native("a.py", text, assume_tf1=False).text == expected


@pytest.mark.parametrize(
    ("use", "tf1", "tf2"),
    [
        ("tf.log(x)", True, False),
        ("tf.reduce_sum(x, keep_dims=True)", True, False),
        ("tf.optimizers.Adam()", False, True),
        ("tf.config.list_physical_devices()", False, True),
        ("tf.nn.dropout(x, 0.5), tf.keras.layers.Dense, tf.data.Dataset.zip, tf.float32.max", False, False),
        ("tf.compat.v1.Session()", False, False),
    ],
)
def test_which_version_a_file_shows(use, tf1, tf2):
    assert (written_for_tf1(source_of(ast.parse(TF + use))), shows_tf2(ast.parse(TF + use))) == (tf1, tf2)


def test_files_that_cannot_matter_are_not_parsed():
    assert not may_matter("import numpy as np\nnp.zeros(3)")
    assert rewrite_native("a.py", "not ( python").text == rewrite_compat("a.py", "not ( python").text == "not ( python"


def migrated(sources):
    places = neighbours({path: ast.parse(text) for path, text in sources.items()})
    return {path: rewrite_native(path, text, **vars(places[path])).text for path, text in sources.items()}


def test_alias_from_another_file_is_followed():
    new = migrated({"base.py": "import tensorflow as flow\n", "main.py": "from base import *\nflow.log(1)\n"})
    assert new == {"base.py": "import tensorflow as flow\n", "main.py": "from base import *\nflow.math.log(1)\n"}


@pytest.mark.parametrize(
    ("user", "stays"),
    [("from base import x", False), ("from base import np", True), ("import base\nbase.np.e", True)],
)
def test_import_stays_only_if_another_file_takes_it(user, stays):
    new = migrated({"base.py": "import numpy as np\nx = np.float(1)\n", "main.py": user})
    assert new["base.py"] == "import numpy as np\n" * stays + "x = float(1)\n"


def test_flags_of_an_imported_file_parse_themselves():
    text = TF + "FLAGS = tf.flags.FLAGS\ndef main(_): print(FLAGS.a)\nif __name__ == '__main__': tf.app.run()\n"
    assert "lazy_flags" not in migrated({"train.py": text})["train.py"]
    assert "lazy_flags" in migrated({"train.py": text, "other.py": "import train"})["train.py"]


def test_star_import_of_contrib_hides_nothing():
    text = "from tensorflow.contrib.layers import *\nprint(xavier_initializer(), sparse_column_with_keys('a'))\n"
    assert [(f.line, f.code) for f in check_api("a.py", ast.parse(text))] == [(2, "TFM203")]
    assert "print(xavier_initializer(), tf.contrib.layers.sparse" in rewrite_native("a.py", text).text


def test_new_import_avoids_the_files_own_names():
    new = rewrite_native("a.py", TF + "ops = tf.div(a, b)\n", imported=False).text
    assert new == "from tf_support import ops as tf_ops\nops = tf_ops.div(a, b)\n"


def test_private_import_that_stays_keeps_its_name():
    new = rewrite_native("a.py", "from tensorflow.python.framework import ops\n" + TF + "tf.div(ops.uid(), b)\n").text
    assert "from tensorflow.python.framework import ops\n" in new and "tf_ops.div(ops.uid(), b)" in new


def test_private_names_beside_compat_v1_are_tf1s():
    text = (
        "import tensorflow.compat.v1 as tf\nfrom tensorflow.python.ops import nn_ops\nnn_ops.dropout(tf.log(x), 1.0)\n"
    )
    assert rewrite_native("a.py", text, assume_tf1=False).text == TF + "tf.nn.dropout(tf.math.log(x), rate=0.0)\n"


def test_module_alias_with_two_values_is_no_import():
    text = TF + "module = tf.layers\ntry:\n    module = other.layers\nexcept E:\n    pass\nmodule.dense(x, 1)\n"
    assert [(f.line, f.code) for f in check_api("a.py", ast.parse(text))] == [(2, "TFM202")]


def test_import_that_is_there_is_not_repeated():
    text = "from absl import flags\n" + TF + "flags = tf.flags\nflags.DEFINE_bool('a', False, '')\n"
    assert rewrite_native("a.py", text, imported=False).text.count("import flags") == 1


def test_tf_slim_is_slim():
    text = "import tf_slim as slim\nslim.flatten(x)\n"
    assert written_for_tf1(source_of(ast.parse(text)))
    assert rewrite_native("a.py", text).text == "from tf_support import slim\nslim.flatten(x)\n"


def test_compat_replaces_the_import_of_a_removed_module():
    text = V1 + "from tensorflow.compat.v1 import estimator as e\ntf.log(e.ModeKeys.EVAL)\n"
    new = rewrite_compat("a.py", text, assume_tf1=False).text
    assert (
        new == "import tensorflow.compat.v1 as tf\nfrom tf_support import tf_estimator as e\ntf.log(e.ModeKeys.EVAL)\n"
    )


@pytest.mark.parametrize(
    ("use", "blocks"),
    [
        ("getattr(tf.train, name + 'Optimizer')", True),
        ("eval('tf.train.%sOptimizer' % name)", True),
        ("getattr(tf, name)(x)", True),
        ("choose(tf.losses)", True),
        ("getattr(tf.nn, name)(x)", False),
        ("getattr(tf, config.dtype)", False),
        ("hasattr(tf.train, 'Checkpoint')", False),
    ],
)
def test_members_chosen_at_run_time(use, blocks):
    assert [finding.code for finding in check_api("a.py", ast.parse(TF + use))] == ["TFM202"] * blocks


def upgraded(code):
    return tensorflow_0.upgraded("a.py", TF + code, ast.parse(TF + code))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tf.sub(tf.pack(a), tf.mul(b, c))", "tf.subtract(tf.stack(a), tf.multiply(b, c))"),
        ("tf.concat(1, parts), tf.concat(d, [a, tf.neg(b)])", "tf.concat(parts, 1), tf.concat([a, tf.negative(b)], d)"),
        ("tf.concat(concat_dim=1, values=a)", "tf.concat(axis=1, values=a)"),
        ("tf.split(-1, n, x, name='a')", "tf.split(x, n, -1, name='a')"),
        ("tf.batch_matmul(a, b, adj_y=True)", "tf.matmul(a, b, adjoint_b=True)"),
        ("tf.nn.seq2seq.rnn_decoder", "tf.contrib.legacy_seq2seq.rnn_decoder"),
        (
            "tf.log(tf.nn.softmax_cross_entropy_with_logits(z, y))",
            "tf.log(tf.nn.softmax_cross_entropy_with_logits(logits=z, labels=y))",
        ),
        (
            "tf.nn.sigmoid_cross_entropy_with_logits(logits=z, targets=y), tf.neg(z)",
            "tf.nn.sigmoid_cross_entropy_with_logits(logits=z, labels=y), tf.negative(z)",
        ),
    ],
)
def test_tensorflow_0_is_brought_up_to_1(old, new):
    result = upgraded(f"{old}\n")
    assert (result.text, [finding.status for finding in result.findings]) == (f"{TF}{new}\n", ["native"])


@pytest.mark.parametrize(
    "code",
    [
        "tf.concat(a, b), tf.concat([a], 1), tf.split(x, [1, 2], 0), tf.concat(a, [0]), re.sub(a, b)",
        "tf.nn.softmax_cross_entropy_with_logits(y, z)",
        "tf.log(tf.nn.softmax_cross_entropy_with_logits(labels, z))",
        "try:\n    f = tf.pack\nexcept AttributeError:\n    f = tf.stack",
        "f = tf.concat_v2 if 'concat_v2' in dir(tf) else tf.concat",
    ],
)
def test_later_versions_are_not_taken_for_0(code):
    assert upgraded(f"{code}\n") == Rewritten(f"{TF}{code}\n", [])


def test_a_call_that_both_versions_take_needs_a_person():
    assert [(f.line, f.status) for f in upgraded("tf.neg(a)\ntf.concat(a, b)\n").findings] == [
        (2, "native"),
        (3, "manual"),
    ]


def test_new_names_for_tensorflow_0_are_tf1s():
    assert [new for new in tensorflow_0.RENAMED.values() if new not in catalog.TF1 and "contrib" not in new] == []
    assert catalog.TF1.keys().isdisjoint(tensorflow_0.RENAMED)


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("def f(): tf.nn.l2(x)", ("TFM208", "native")),
        ("def f(): tf.random_normal(stddev=1)", ("TFM208", "native")),
        ("def f(): tf.sqrt(x, keepdims=True)", ("TFM208", "native")),
        ("def f(): tf.compat.v1.nn.l2(x)", ("TFM208", "native")),
        ("tf.nn.l2(x)", ("TFM203", "manual")),
        ("def f(): tf.nn.deconv2d(x)", ("TFM203", "manual")),
        ("try: tf.nn.l2(x)\nexcept AttributeError: tf.nn.deconv2d(x)\ntf.nn.l2(x)", ("TFM203", "manual")),
        ("@tf.RegisterGradient('SegmentProd')\ndef f(op, grad): pass", ("TFM204", "manual")),
    ],
)
def test_a_line_that_cannot_run_is_a_note_only_if_it_never_could(code, finding):
    assert [(found.code, found.status) for found in check_api("a.py", ast.parse(TF + code))] == [finding]


def test_a_removed_name_in_a_branch_raises_there_and_makes_the_program_partial():
    text = (
        TF + "if flag:\n    y = tf.contrib.factorization.GMM(x, 1)  # why\nif __name__ == '__main__':\n    tf.abs(x)\n"
    )
    result = rewrite_native("a.py", text)
    assert '    y = ops.removed("tf.contrib.factorization.GMM")(x, 1)  # why\n' in result.text
    for code in (text, result.text):
        assert [(f.code, f.status) for f in check_api("a.py", ast.parse(code))] == [("TFM203", "partial")]
    always = TF + "if __name__ == '__main__':\n    tf.contrib.factorization.GMM(x, 1)\n"
    assert [finding.status for finding in check_api("a.py", ast.parse(always))] == ["manual"]


def test_a_name_that_each_branch_imports_from_elsewhere_keeps_its_uses():
    text = (
        TF + "if own:\n    from cells import {0}\nelse:\n    from tensorflow.contrib.rnn import {0}\ntf.abs({0}(1))\n"
    )
    native = rewrite_native("a.py", text.format("NTMCell")).text
    assert native.endswith('    NTMCell = ops.removed("tf.contrib.rnn.NTMCell")\ntf.abs(NTMCell(1))\n')
    assert [finding.status for finding in check_api("a.py", ast.parse(text.format("GRUCell")))] == ["compat"]
    assert rewrite_compat("a.py", text.format("GRUCell")).text.endswith(".GRUCell\ntf.abs(GRUCell(1))\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from scipy.sparse.linalg.eigen.arpack import eigsh\neigsh(a)",
            "from scipy.sparse.linalg import eigsh\neigsh(a)",
        ),
        ("from sklearn.externals import joblib\njoblib.load(a)", "import joblib\njoblib.load(a)"),
        (
            "from sklearn.cross_validation import train_test_split as split\nsplit(a)",
            "from sklearn.model_selection import train_test_split as split\nsplit(a)",
        ),
        ("import numpy as np\nnp.find_common_type(a + b, [])", "import numpy as np\nnp.result_type(*(a + b))"),
        (
            "from keras import backend as K\nK.set_image_dim_ordering('th'), K.image_dim_ordering() != 'tf'",
            "from keras import backend as K\n"
            'K.set_image_data_format("channels_first"), K.image_data_format() != "channels_last"',
        ),
        (
            "import matplotlib.cm as cm\ncm.get_cmap(a)",
            "import matplotlib.cm as cm\nimport matplotlib.pyplot\nmatplotlib.pyplot.get_cmap(a)",
        ),
        ("from matplotlib.cm import get_cmap\nget_cmap(a)", "from matplotlib.pyplot import get_cmap\nget_cmap(a)"),
        (
            "from sklearn.utils.linear_assignment_ import linear_assignment\nlinear_assignment(a)",
            "from tf_support.old_scipy import linear_assignment\nlinear_assignment(a)",
        ),
        ("a.sort([b, c], inplace=True)", "a.sort_values([b, c], inplace=True)"),
        ("a.sort(columns='b', ascending=False)", "a.sort_values(by='b', ascending=False)"),
        ("from PIL import Image\na.resize(s, Image.ANTIALIAS)", "from PIL import Image\na.resize(s, Image.LANCZOS)"),
    ],
)
def test_names_that_other_libraries_moved(old, new):
    assert rewrite_native("a.py", f"{old}\n").text == f"{new}\n"


@pytest.mark.parametrize(
    "code",
    [
        "print('%f' % np.linalg.norm(np.ones((2, 2)), 2), float(np.mean(np.ones(2))))",
        "a = np.ones(2)\na = a.sum()\nfloat(a)",
        "def f(shape):\n    a = np.zeros(shape)\n    a[0] = np.ones((2, 1))",
        "a = np.zeros(2, dtype=object)\na[0] = np.ones(1)",
        "a = np.zeros((2, 2))\na[rows, 0] = np.ones((2, 1))",
        "a = []\na.append(1)\nprint(a == [], np.array(a))",
        "import networkx as nx\nprint(graph.node[0].name, index.neighbors(1).shape)",
        "a = [len(row) for row in b]\nprint(np.array(a), np.array([[1, b], [b, 1]]), np.array(b).reshape(-1, 2))",
        "a = pd.read_pickle(b)\na['x'][a['y'] > 1] = 2",
        "a = {'x': pd.read_csv(b)}\na['x']['y'] = 2",
        "a = pd.read_csv(b).values.astype(float)",
    ],
)
def test_values_that_need_no_fix(code):
    text = f"import numpy as np\nimport pandas as pd\n{code}\n"
    result = rewrite_native("a.py", text)
    assert (result.text, result.findings) == (text, [])


def test_change_that_pandas_would_lose_is_reported():
    text = "import pandas as pd\nframe = pd.read_csv(a)\nframe['x'][0] = 1\n"
    assert [(finding.line, finding.code) for finding in rewrite_native("a.py", text).findings] == [(3, "TFM401")]


@pytest.mark.parametrize(
    ("device", "noted"), [("'/cpu:0'", False), ("name()", False), ("lambda op: 'a'", True), ("chooser()", True)]
)
def test_device_function_is_noted(device, noted):
    helpers = "def name(): return '/cpu:0'\ndef chooser():\n def choose(op): pass\n return choose\n"
    findings = check_api("a.py", ast.parse(f"{TF}{helpers}with tf.device({device}): pass"))
    assert [finding.code for finding in findings] == ["TFM210"] * noted


@pytest.mark.parametrize("given", ["cluster=c", "ps_tasks=2", "1, '/job:ps', '/gpu:0'"])
def test_setter_for_other_tasks_has_no_native_form(given):
    findings = check_api("a.py", ast.parse(f"{TF}with tf.device(tf.train.replica_device_setter({given})): pass"))
    assert [finding.code for finding in findings] == ["TFM204"]


def test_canned_estimator_that_may_be_of_tf2_is_refused():
    findings = check_api("a.py", ast.parse(TF + "tf.estimator.LinearRegressor(a)"), assume_tf1=False)
    assert [finding.code for finding in findings] == ["TFM204"]


@pytest.mark.parametrize(
    ("loading", "largest", "widened"),
    [
        ("data = tf.keras.datasets.mnist\n(x, y), _ = data.load_data()", "max(y)", True),
        ("(x, y), _ = tf.keras.datasets.cifar10.load_data()", "y.max()", True),
        ("sets = input_data.read_data_sets('a')\ny = sets.train.labels", "np.max(y)", True),
        ("(x, y), _ = tf.keras.datasets.boston_housing.load_data()", "max(y)", False),
        ("(x, y), _ = tf.keras.datasets.mnist.load_data()\ny = y / 2", "max(y)", False),
        ("(x, y), _ = tf.keras.datasets.mnist.load_data()", "np.max(x, 0)", False),
    ],
)
def test_count_of_classes_is_no_byte(loading, largest, widened):
    text = f"{TF}import numpy as np\nfrom tensorflow.examples.tutorials.mnist import input_data\n{loading}\n"
    new = rewrite_native("a.py", f"{text}n = {largest} + 1\n").text
    assert new.endswith(f"n = int({largest}) + 1\n" if widened else f"n = {largest} + 1\n")


@pytest.mark.parametrize("rewrite", [rewrite_native, rewrite_compat])
@pytest.mark.parametrize(("name", "supported"), [("'mnist'", True), ("'iris'", False), ("chosen", False)])
def test_only_mnist_is_loaded_by_name(rewrite, name, supported):
    new = rewrite("a.py", f"{TF}sets = tf.contrib.learn.datasets.load_dataset({name})\n")
    assert (".load_dataset(" in new.text and "tf.contrib" not in new.text) == supported
    assert any("load_dataset" in finding.cause for finding in new.findings) != supported


def test_name_that_a_function_imports_as_a_global():
    text = "def start():\n    import tensorflow as tf\n    global tf\ndef use(a):\n    return tf.log(tf.div(a, a))\n"
    assert "    global tf\n    tf.disable_v2_behavior()\n" in rewrite_compat("a.py", text).text
    assert rewrite_native("a.py", text).text.startswith("from tf_support import ops\n")


@pytest.mark.parametrize("rewrite", [rewrite_native, rewrite_compat])
@pytest.mark.parametrize(
    ("opening", "name"),
    [("from tensorflow.contrib.tensorboard.plugins import projector\n", ""), ("", "tf.contrib.tensorboard.plugins.")],
)
def test_projector_is_tensorboards(rewrite, opening, name):
    new = rewrite("a.py", f"{TF}{opening}{name}projector.visualize_embeddings(tf.log(a), b)\n")
    assert "from tensorboard.plugins import projector\n" in new.text and "\nprojector.visualize" in new.text
    assert "contrib" not in new.text and not new.findings


def test_native_code_drops_what_a_fallback_set_up_for_its_layers():
    fallback = rewrite_compat("a.py", f"{TF}tf.layers.flatten(tf.log(a))\n").text
    assert "stand_ins.for_layers()" in fallback
    native = rewrite_native("a.py", fallback, assume_tf1=False, imported=False).text
    assert "stand_ins" not in native and "LEGACY" not in native and "import os" not in native
