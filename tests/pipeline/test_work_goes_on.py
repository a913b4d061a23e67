"""What docs/afterwards.md says: code that is added to a migrated program works, or raises with its cure."""

import shutil

import pytest
from program_runs import Job, run_new

from tfmigrate import pipeline
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import RewritePlan
from tfmigrate.project import settings, writing

ORIGINAL = """\
import numpy as np
import tensorflow as tf

rows = np.float32([[1, 2], [3, -1]])
x = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable(NAME, [2, 2])
hidden = tf.tanh(tf.matmul(x, w))
loss = tf.reduce_mean(tf.square(hidden - 2))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(train, {x: rows})
    print(sess.run(hidden, {x: rows}).shape)
    saver.save(sess, "./model")
"""
# The name of the variable, the highest rung, and a word that shows the form.
FORMS = {
    "keras": ('"w"', Target.NATIVE, "keras.Model"),
    "store": ('"w".join(__file__[-2:])', Target.NATIVE, "store.get"),
    "traced": ('"w"', Target.TRACED, "trace.input"),
}
TOP, HIDDEN = "rows = np.float32", "(hidden - 2)"
SAVED = "print([round(float(abs(tf.train.load_variable('./model', 'head/bias')[0])), 1)])"
SUMMARY = "hidden - 2 + 0 * tf.cast(tf.summary.scalar('one', 1.0, step=0), 'float32')"
WRITING = """\
writer = tf.summary.create_file_writer("logs")
def logged(value):
    with writer.as_default():
        tf.summary.scalar("one", 1.0, step=0)
    return value"""
EVENTS = "writer.flush(); print(len(list(tf.data.TFRecordDataset(tf.io.gfile.glob('logs/*')))))"
COUNTING = """\
mean = keras.metrics.Mean()
def counted(value):
    mean.update_state(3.0)
    return value"""
EXPORT = """\
steps = {name: step for name, step in vars().items() if hasattr(step, "get_concrete_function")}
(step,) = [step for name, step in steps.items() if "train" not in name]
concrete = step.get_concrete_function()
root = tf.Module()
root.state = list(concrete.variables)
tf.saved_model.save(root, "export", signatures=concrete)
(served,) = tf.saved_model.load("export").signatures["serving_default"](tf.constant(rows)).values()
print(np.allclose(served, step(rows)))"""
ADOPTED = "store.adopt(keras.layers.Dense, 2, name='head')"
NATIVE = ("keras", "store")
# The forms; code for the top, the loss's argument and the end; and the last line printed, or a part of the error.
EDITS = {
    "layer": (["traced"], "", "keras.layers.Dense(2, name='head')(hidden) - 2", SAVED, "[0.2]"),
    "layer_outside_the_store": (["store"], "head = keras.layers.Dense(2)", "head(hidden)", "", "`store.adopt("),
    "adopted_layer": (["store"], f"head = {ADOPTED}\nhead(tf.ones([1, 2]))", "head(hidden) - 2", SAVED, "[0.2]"),
    "layer_after_the_saver": (["store"], "", f"{ADOPTED}(hidden)", "", "`get_concrete_function()` before the Saver"),
    "metric": (NATIVE, COUNTING, "counted(hidden)", "print(float(mean.total))", "6.0"),
    "recorded_metric": (["traced"], "", "hidden + keras.metrics.Mean()(hidden)", "", "`with trace.eagerly():`"),
    "summary": (NATIVE, WRITING, "logged(hidden)", EVENTS, "3"),
    "summary_without_a_writer": (NATIVE, "", SUMMARY, "", "`with writer.as_default():`"),
    "recorded_summary": (["traced"], "", SUMMARY, "", "`with trace.eagerly():`"),
    "export": (FORMS, "", "hidden - 2", EXPORT, "True"),
}
CASES = [(form, edit) for edit, (forms, *_) in EDITS.items() for form in forms]


def rewrite(folder, target):
    options = pipeline.Options(target=target)
    plan = RewritePlan(folder, settings.Settings(folder), (), lambda texts: pipeline.migrate(texts, options))
    outcome = plan.outcome()
    writing.apply(folder.resolve(), outcome.changes, History(folder.resolve()).next_record(outcome))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    scratch, jobs = tmp_path_factory.mktemp("afterwards"), []
    for form, (name, target, word) in FORMS.items():
        (scratch / form).mkdir()
        (scratch / form / "main.py").write_text(ORIGINAL.replace("NAME", name))
        rewrite(scratch / form, target)
        assert word in (scratch / form / "main.py").read_text()
    for form, edit in CASES:
        folder, (_, top, argument, end, _) = shutil.copytree(scratch / form, scratch / f"{form}-{edit}"), EDITS[edit]
        text = (folder / "main.py").read_text().replace(TOP, f"import keras\n{top}\n{TOP}")
        (folder / "main.py").write_text(edited := f"{text.replace(HIDDEN, f'({argument})')}{end}\n")
        rewrite(folder, FORMS[form][1])
        assert (folder / "main.py").read_text() == edited, (form, edit)
        jobs.append(Job(folder, pinned=False))
    return dict(zip(CASES, run_new(jobs), strict=True))


@pytest.mark.parametrize(("form", "edit"), CASES)
def test_an_addition_works_or_names_its_cure(results, form, edit):
    result, expected = results[form, edit], EDITS[edit][-1]
    if expected.startswith("`"):
        assert expected in result["error"] and not result["printed"], result["error"]
    else:
        assert not result["error"], result["error"]
        assert result["printed"].splitlines()[-1] == expected
