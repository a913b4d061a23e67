"""Who may read a program's graph decides whether it can be native. The `passing_` programs run such pairs."""

import pytest
from program_cases import Case
from program_runs import Job, difference, run_new

from tfmigrate import pipeline

TF = "import tensorflow as tf\n"
TRAINER = """import tensorflow as tf
x = tf.placeholder(tf.float32, [None]{name})
w = tf.Variable(2.0, name="w")
y = w * x
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(y, {{x: [1.0]}}))
    {writing}
"""
SAVE = 'saver.save(sess, "./model")'
EXPORT = 'tf.saved_model.simple_save(sess, "out", {"x": x}, {"y": y})'
WRITE = 'tf.train.write_graph(sess.graph_def, ".", name="model.pb")'


def writer(writing, reader="", name=""):
    return outcome({"train.py": TRAINER.format(name=name, writing=writing), "tools/read.py": reader})


def outcome(sources):
    [program] = (program for program in pipeline.migrate(sources, pipeline.Options()) if "train.py" in program.files)
    return program, {finding.code for finding in program.findings}


@pytest.mark.parametrize(
    ("writing", "reader"),
    [
        (SAVE, f"{TF}tf.train.import_meta_graph(path)\n"),
        (SAVE, "from tensorflow.python.training.saver import import_meta_graph as load\nload(path)\n"),
        (SAVE, "from tensorflow.python.tools import freeze_graph\nfreeze_graph.freeze_graph(*settings)\n"),
        (SAVE, "import glob\nprint(glob.glob(f'{folder}/*.meta'))\n"),
        (SAVE, "for ending in ('index', 'meta'):\n    copy(ending)\n"),
        ('saver.export_meta_graph("graph")', f"{TF}tf.train.import_meta_graph('graph')\n"),
        (EXPORT, f"{TF}tf.saved_model.loader.load(sess, ['serve'], path)\n"),
        (EXPORT, f"{TF}tf.contrib.predictor.from_saved_model(path)\n"),
        (WRITE, f"{TF}tf.import_graph_def(read(path))\n"),
    ],
)
def test_a_reader_in_the_project_keeps_the_writer_below_native(writing, reader):
    program, codes = writer(writing, reader)
    assert program.status in ("traced", "compat")
    assert "TFM330" in codes


@pytest.mark.parametrize(
    ("writing", "reader"),
    [
        (SAVE, f"{TF}tf.import_graph_def(read(path))\n"),
        (SAVE, '"""Needs no .meta file."""\nprint(record["meta"], "a.metadata")\n'),
        ('saver.save(sess, "./model", write_meta_graph=False)', f"{TF}tf.train.import_meta_graph(path)\n"),
        ('saver.restore(sess, "./model")', f"{TF}tf.train.import_meta_graph(path)\n"),
        (EXPORT, f"{TF}tf.saved_model.load(path).signatures['serving_default']\n"),
        ("notes.save()", f"{TF}tf.train.import_meta_graph(path)\n"),
        (WRITE, ""),
    ],
)
def test_other_readers_do_not(writing, reader):
    assert writer(writing, reader)[0].status == "native"


@pytest.mark.parametrize("name", [', name="x"', ', "x"'])
@pytest.mark.parametrize("writing", [EXPORT, WRITE])
def test_named_tensors_stay_for_a_reader_elsewhere(writing, name):
    program, codes = writer(writing, name=name)
    assert program.status in ("traced", "compat")
    assert {"TFM330", "TFM331"} <= codes


@pytest.mark.parametrize(("writing", "name"), [(SAVE, ', name="x"'), (EXPORT, "")])
def test_a_native_writer_says_what_a_reader_needs(writing, name):
    program, codes = writer(writing, name=name)
    assert (program.status, codes) == ("native", {"TFM331"})


def test_code_that_is_native_already_is_told_that_its_meta_file_is_gone():
    text = writer(SAVE)[0].texts["train.py"]
    assert outcome({"train.py": text})[1] == set()
    program, codes = outcome({"train.py": text + "print(open('model.meta'))\n"})
    assert (program.status, codes) == ("manual", {"TFM330"})


def test_a_pair_still_works_if_either_script_is_left_on_the_floor(tmp_path, cli):
    names = ("checkpoint_to_a_lower_rung", "graph_file_and_checkpoint", "meta_graph_restore", "saved_model_round_trip")
    jobs, expected = [], []
    for case in (Case(f"passing_{name}") for name in names):
        for target in ("native", "compat"):
            original = case.job(tmp_path / "original" / target)
            for writers in ("native", "compat"):
                cli("rewrite", original.folder, "--target", target, "--out", tmp_path / case.name / writers / target)
        for writers, readers in (("native", "compat"), ("compat", "native")):
            commands = (f"{writers if line.startswith('train') else readers}/{line}" for line in original.commands)
            jobs.append(Job(tmp_path / case.name / writers, tuple(commands)))
            expected.append(case.recorded()["printed"])
    for job, printed, result in zip(jobs, expected, run_new(jobs), strict=True):
        assert (result["error"], difference(printed, result["printed"])) == ("", None), job
