"""Verify's verdicts on the steps of a program."""

import json
import os
import random
import subprocess
import zipfile

import numpy as np
import pytest
from verify_mutants import WAYS, mutants
from verify_programs import NAMES, PROGRAMS, RECORDINGS, RUN, SAMPLES, tree

from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Binding, Place, Program, RunRecord, StepRecord
from tfmigrate.verify.verifier import Options

OLD = """
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([1.0, 2.0], name="w")
loss = tf.reduce_mean(tf.square(x * w - 1))
size = tf.reduce_sum(x * w)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for step in range(3):
    sess.run([train, loss], {x: np.random.rand(4, 2)})
sess.run([loss, size], {x: np.ones((1, 2))})
sess.run([loss, size], {x: np.zeros((1, 2))})
"""
NEW = """
w = tf.Variable([1.0, 2.0], name="w")
@tf.function(input_signature=[tf.TensorSpec([None, 2])])
def train(x):
    loss = tf.reduce_mean(tf.square(x * w - 1))
    w.assign_sub(0.1 * tf.gradients(loss, w)[0])
    return loss
@tf.function(input_signature=[tf.TensorSpec([None, 2])])
def measure(x):
    return tf.reduce_mean(tf.square(x * w - 1)), tf.reduce_sum(x * w)
for step in range(3):
    train(np.random.rand(4, 2))
measure(np.ones((1, 2)))
measure(np.zeros((1, 2)))
"""
SESSION = "sess = tf.Session()\nsess.run(tf.global_variables_initializer())\n"


def record_of(*lines):
    """The rewrite's record for OLD and NEW, with steps for the runs at `lines` only."""
    x, loss, size = (Binding(name, Place("main.py", line)) for name, line in (("x", 2), ("loss", 4), ("size", 5)))
    train = StepRecord("main.py", "train", (x,), (loss,), False, True)
    measure = StepRecord("main.py", "measure", (x,), (loss, size), False, False)
    steps = {10: train, 11: measure, 12: measure}
    runs = [RunRecord(Place("main.py", line), line, (step,) * (line in lines)) for line, step in steps.items()]
    return [Program(["main.py"], ["main.py"], Status.NATIVE, runs=runs)]


def sampled_mutants():
    """One of each way, half of them for a real run and half for sample inputs."""
    chance = random.Random(1)
    chosen = [chance.choice([mutant for mutant in mutants() if mutant.way == way]) for way in WAYS]
    return {False: chosen[::2], True: chosen[1::2]}


@pytest.mark.parametrize("started", [RUN, SAMPLES], ids=["run", "samples"])
@pytest.mark.parametrize("name", NAMES)
def test_a_hand_migration_is_equal_and_its_mutants_are_not(verifier, name, started):
    old = verifier.record(tree(name, "before", started), started, Options())
    check = verifier.compare(old, tree(name, "after", started), started, Options())
    assert (check.verdict, check.coverage.not_compared) == ("equal", [])
    assert check.coverage.updates >= 6
    assert any("samples were fed" in note for note in check.notes) == started.samples
    for mutant in (each for each in sampled_mutants()[started.samples] if each.program == name):
        check = verifier.compare(old, tree(name, "after", started, mutant.text), started, Options())
        assert check.verdict == "differs" and "crashed" not in check.summary, mutant.change


def test_there_are_enough_mutants():
    texts = {mutant.text for mutant in mutants()}
    assert len(texts) >= 100 and len({mutant.way for mutant in mutants()}) == len(WAYS) >= 12
    assert not texts & {path.read_text() for path in PROGRAMS.glob("*/after/main.py")}


def test_weights_that_keras_builds_late_are_still_told_apart_by_name(verifier):
    swapped = next(each for each in mutants() if (each.way, each.program) == ("swapped weights", "autoencoder"))
    old = verifier.record(tree("autoencoder", "before", RUN), RUN, Options(steps=1))
    check = verifier.compare(old, tree("autoencoder", "after", RUN, swapped.text), RUN, Options(steps=1))
    assert check.verdict == "differs"


def test_a_difference_names_its_step_places_size_and_cause(against):
    check = against(OLD)
    found = check(NEW.replace("0.1 *", "0.2 *")).difference
    assert (found.step, found.old, found.new) == (1, "main.py:10", "main.py:3")
    assert found.max_rel == pytest.approx(1, rel=1e-3) and "2 times" in found.cause
    crashed = check(NEW.replace("measure(np.ones", "measure(np.once"))
    assert (crashed.verdict, crashed.difference.step, crashed.difference.new) == ("differs", 4, "main.py:13")
    assert check("").verdict == "differs"


def test_the_verdict_says_how_much_of_it_rests_on_the_record(against):
    check = against(OLD)
    whole, partial, none = (check(NEW, record_of(*lines)) for lines in ((10, 11, 12), (10, 12), ()))
    assert {whole.verdict, partial.verdict, none.verdict} == {"equal"}
    assert whole.evidence == ["1 variable matched by TF1 name", "3 updates", "7 fetched values"]
    assert partial.evidence[-1] == none.evidence[-1] == "7 fetched values found among the new side's results"
    wrong = NEW.replace("tf.reduce_sum(x * w)", "tf.reduce_sum(x * w) + 1")
    assert [check(wrong, record_of(*lines)).verdict for lines in ((10, 11, 12), (10, 12), ())] == ["differs"] * 3
    dropped = NEW.replace("measure(np.zeros((1, 2)))", "")
    assert "did not compute loss" in check(dropped, record_of(10, 11, 12)).summary
    unlisted = check(dropped)
    assert unlisted.verdict == "unverified" and "loss (main.py:4)" in unlisted.coverage.not_compared[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (OLD.replace("range(3)", "1 / 0"), NEW, "the old side crashed at main.py:9: ZeroDivisionError"),
        ("w = tf.Variable(1.0)\n" + SESSION + "for batch in []: sess.run(w)", NEW, "ran no step"),
        ("tf.contrib.no_such_module.f()", NEW, "--tf1-python"),
        (SESSION + "sess.run(tf.sqrt(-1.0))", "tf.sqrt(-1.0).numpy()", "NaN"),
        (SESSION + "sess.run(tf.sqrt(2.0))", "", "nothing was compared"),
        (SESSION + "sess.run(tf.random_gamma([], 1.0))", "", "RandomGamma"),
    ],
    ids=["crash", "no data", "contrib", "NaN", "no result", "unpinned noise"],
)
def test_no_evidence_is_no_pass(against, old, new, cause):
    check = against(old)(new)
    assert check.verdict == "unverified" and cause in check.summary


def test_a_side_that_hangs_is_ended_with_its_children(against):
    seconds = f"600.{os.getpid()}"
    assert (
        "ran out of time"
        in against(f"import subprocess; subprocess.run(['sleep', '{seconds}'])", timeout=1)(NEW).summary
    )
    assert seconds not in subprocess.run(["ps", "-A", "-o", "args"], capture_output=True, text=True).stdout


def test_an_endless_program_is_stopped_after_the_steps_asked_for(against):
    check = against(OLD.replace("for step in range(3)", "while True"), steps=5)
    result = check(NEW.replace("for step in range(3)", "while True"))
    assert (result.verdict, result.coverage.updates) == ("equal", 5)


def test_either_order_of_a_race_is_accepted_and_reported(against):
    check = against("w = tf.Variable(1.0)\nstep = w.assign_add(1.0).op\n" + SESSION + "sess.run([step, 3 * w])")
    start = "w = tf.Variable(1.0)\n@tf.function\ndef step():\n"
    before = check(start + "    value = 3 * w; w.assign_add(1.0); return value\nstep()")
    assert before.verdict == "equal" and "races" in before.notes[0]
    assert check(start + "    w.assign_add(1.0); return 3 * w\nstep()").verdict == "equal"
    assert check(start + "    w.assign_add(1.0); return 4 * w\nstep()").verdict == "differs"


def test_printed_numbers_count(against):
    check = against(SESSION + "print('half', sess.run(tf.sqrt(2.0)) / 2)")
    assert "printed number" in check("print('half', tf.sqrt(2.0).numpy() / 3)").summary


def test_a_program_left_on_compat_is_compared_run_for_run(against):
    compat = "import tensorflow.compat.v1 as tf; tf.disable_v2_behavior()" + OLD
    check = against(OLD)
    assert check(compat).evidence == ["1 variable matched by TF1 name", "3 updates", "7 fetched values"]
    assert check(compat.replace("0.1", "0.11")).verdict == "differs"


def test_samples_go_on_without_options_files_and_checkpoints(against):
    old = """
        import argparse, inspect, os, pickle, threading, time, uuid
        class Timer:
            now = time.time
        parser = argparse.ArgumentParser()
        parser.add_argument("data")
        parser.add_argument("--mode", required=True, choices=["train", "test"])
        parser.add_argument("others", nargs="*")
        options = parser.parse_args()
        assert options.others == []
        assert os.path.exists("data")
        with open(options.data, "rb") as file:
            points = pickle.load(file)
        print(uuid.uuid4(), Timer().now(), threading.current_thread().ident)
        print("main.py:%d" % inspect.currentframe().f_lineno)
        x, w = tf.placeholder(tf.float32, [None]), tf.Variable(2.0)
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        saver = tf.train.Saver()
        saver.restore(sess, "weights")
        if options.mode == "train":
            sess.run(w * x, {x: points})
    """
    new = "\n        tf = tf.compat.v1; tf.disable_v2_behavior()" + old.replace("sess", "other")
    check = against(old, samples=True)
    assert check(new).verdict == "equal"
    assert check(new.replace("w * x", "w + x")).verdict == "differs"
    idle = against(old.replace('== "train"', '== "test"'), samples=True)(new.replace('== "train"', '== "test"'))
    assert idle.verdict == "unverified"


def test_samples_reach_the_steps_after_a_long_loop_and_fit_the_graph(against):
    old = """
        import no_such_loader
        ids, switch = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.bool, [])
        rows = tf.gather(tf.constant([1.0, 2.0, 3.0]), ids) + tf.zeros([7, 1])[:, 0]
        result = tf.cond(switch, lambda: rows, lambda: -rows)
        sess = tf.Session()
        for step in range(10**9):
            batch, flag = no_such_loader.batch()
            sess.run(result, {ids: batch, switch: flag})
        print(sess.run(tf.sqrt(2.0)))
    """
    new = """
        import no_such_loader
        @tf.function
        def result(ids, switch):
            rows = tf.gather([1.0, 2.0, 3.0], ids) + tf.zeros([7])
            return tf.where(switch, rows, -rows)
        for step in range(10**9):
            batch, flag = no_such_loader.batch()
            result(np.asarray(batch, np.int32), flag)
        print(tf.sqrt(2.0).numpy())
    """
    check = against(old, samples=True)
    equal = check(new)
    assert (equal.verdict, equal.coverage.printed) == ("equal", 1)
    assert check(new.replace("-rows", "rows")).verdict == "differs"
    renamed = check(new.replace("step in range(10**9)", "turn in range(30)"))
    assert renamed.verdict == "unverified" and "use --run" in renamed.summary


@pytest.mark.parametrize("run", [("--run", "main.py"), ()])
def test_the_rewrites_own_output_is_equal_until_it_is_changed(command, write, run):
    folder = write(
        "project",
        f"""
        x, scale = tf.placeholder(tf.float32, [None, 2]), tf.placeholder(tf.float32, [])
        w = tf.Variable(tf.random_normal([2]))
        loss = tf.reduce_mean(tf.square(tf.nn.dropout(x, 0.8) * w - scale))
        train = tf.train.AdamOptimizer(0.25).minimize(loss)
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        data = {"np.random.rand(3, 4, 2)" if run else "np.load('absent.npy')"}
        for step in range(3):
            print(sess.run([train, loss], {{x: data[step], scale: 2}})[1])
        """,
    )
    assert command("rewrite", folder)[0] == 0
    assert command("verify", folder, *run)[0] == 0
    script = folder / "main.py"
    script.write_text(script.read_text().replace("0.25", "0.26"))
    code, text = command("verify", folder, *run)
    assert code == 1 and "the update of" in text


def assert_equal_until_edited(command, folder, old, new):
    assert command("rewrite", folder)[0] == 0
    assert command("verify", folder, "--run", "main.py")[0] == 0
    script = folder / "main.py"
    script.write_text(script.read_text().replace(old, new))
    assert command("verify", folder, "--run", "main.py")[0] == 1


QUEUES = """
    row = tf.train.slice_input_producer([np.arange(20, dtype=np.float32)])[0]
    rows = tf.train.shuffle_batch([row * 0.5], 4, capacity=12, min_after_dequeue=4, num_threads=3)
    w = tf.Variable(tf.random_normal([]))
    train = tf.train.GradientDescentOptimizer(0.01).minimize(tf.reduce_mean(tf.square(rows * w - 1)))
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    tf.train.start_queue_runners(sess)
    for step in range(6):
        sess.run(train)
"""


def test_queues_deliver_in_order_on_both_sides(command, write):
    folder = write("project", QUEUES)
    assert_equal_until_edited(command, folder, "0.5", "0.6")


def test_the_support_package_is_told_from_a_project_s_own_of_that_name(command, write):
    folder = write("project", "    from tf_support import half\n" + QUEUES.replace("row * 0.5", "half(row) * 0.5"))
    write("project/tf_support", "def half(x):\n    return tf.div(x, 2.0)\n", "__init__.py")
    assert_equal_until_edited(command, folder, "0.5", "0.6")
    assert (folder / "tf_support2").is_dir()


def test_arrays_that_an_estimator_shuffles_arrive_in_order_on_both_sides(command, tmp_path):
    old, new = RECORDINGS / "shuffled_arrays", tmp_path / "new"
    assert command("rewrite", old, "--out", new)[0] == 0
    code, text = command("verify", new, "--against", old / "tf1.zip")
    assert code == 0 and "4 updates" in text
    script = new / "main.py"
    script.write_text(script.read_text().replace("shuffle=True", "shuffle=False"))
    code, text = command("verify", new, "--against", old / "tf1.zip")
    assert code == 1 and "only the old side shuffles" in text


def test_each_turn_of_a_loop_gets_its_own_draw(command, write):
    folder = write(
        "project",
        """
        table = tf.Variable(tf.random_normal([50, 50]))
        def body(turn, token, tokens):
            drawn = tf.reshape(tf.multinomial(tf.nn.embedding_lookup(table, token) / 0.5, 1), [8])
            return turn + 1, drawn, tokens.write(turn, drawn)
        start = 0, tf.zeros([8], tf.int64), tf.TensorArray(tf.int64, 20)
        tokens = tf.while_loop(lambda turn, *_: turn < 20, body, start)[2].stack()
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        for step in range(3):
            sess.run(tokens)
        """,
    )
    assert_equal_until_edited(command, folder, "0.5", "0.6")


def test_a_draw_that_nothing_uses_takes_no_other_ones_values(command, write):
    folder = write(
        "project",
        """
        w = tf.Variable(tf.random_normal([6]))
        def encode(turn, state, output):
            return turn + 1, tf.tanh(state + w), tf.nn.dropout(state, rate=0.25)
        def decode(turn, state, output):
            return turn + 1, tf.tanh(state * w), output + tf.nn.dropout(state, rate=0.5)
        code = tf.while_loop(lambda turn, *_: turn < 4, encode, (0, tf.ones([6]), tf.zeros([6])))[1]
        output = tf.while_loop(lambda turn, *_: turn < 3, decode, (0, code, tf.zeros([6])))[2]
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        for step in range(3):
            sess.run(output)
        """,
    )
    assert_equal_until_edited(command, folder, "tanh(state +", "tanh(state * tf.random.uniform([6]) +")


def test_a_second_start_of_the_variables_is_seen(command, write):
    folder = write(
        "project",
        """
        w = tf.get_variable("w" + str(np.ones(1).size), [5], initializer=tf.random_normal_initializer())
        loss = tf.reduce_sum(tf.square(w - 1))
        train = tf.train.AdamOptimizer(0.125).minimize(loss)
        sess = tf.Session()
        if tf.train.latest_checkpoint("saved"):
            tf.train.Saver().restore(sess, "saved/model")
        else:
            sess.run(tf.global_variables_initializer())
        print(sess.run(loss))
        for step in range(3):
            sess.run(train)
        """,
    )
    assert command("rewrite", folder)[0] == 0
    script = folder / "main.py"
    assert command("verify", folder, "--run", "main.py")[0] == 0
    script.write_text(script.read_text().replace("for step in", "store.initialize()\nfor step in"))
    assert command("verify", folder, "--run", "main.py")[0] == 1


def test_noise_ahead_of_a_queue_gives_no_verdict(against):
    check = against(QUEUES.replace("0.5", "tf.random_uniform([])"))("")
    assert check.verdict == "unverified" and "ahead of a queue" in check.summary


def test_a_monitored_session_takes_no_steps_of_its_own(command, write):
    folder = write(
        "project",
        """
        w = tf.Variable(tf.random_normal([1]))
        loss = tf.reduce_sum(tf.square(w - 1))
        train = tf.train.GradientDescentOptimizer(0.125).minimize(loss, tf.train.get_or_create_global_step())
        hooks = [tf.train.StopAtStepHook(3)]
        with tf.train.MonitoredTrainingSession(checkpoint_dir="saved", hooks=hooks) as sess:
            while not sess.should_stop():
                print(sess.run([train, loss])[1])
        """,
    )
    assert command("rewrite", folder)[0] == 0
    code, text = command("verify", folder, "--run", "main.py")
    assert code == 0 and "in 3 steps" in text, text
    script = folder / "main.py"
    script.write_text(script.read_text().replace("0.125", "0.13"))
    assert command("verify", folder, "--run", "main.py")[0] == 1


def test_models_that_no_script_builds_take_given_inputs(command, write, tmp_path):
    old = write(
        "old",
        """
        class Scale:
            def __init__(self, factor):
                self.x = tf.placeholder(tf.float32, [None])
                self.y = tf.minimum(self.x, 5.0) * factor
        """,
        "net.py",
    )
    new = write(
        "new",
        """
        class Scale:
            def __init__(self, factor):
                self.y = tf.function(lambda x: x * factor)
        """,
        "net.py",
    )
    code, text = command("verify", old, new)
    assert code == 2 and "could not build net.py:Scale: it needs factor" in text
    assert command("verify", old, new, "--build", "net.py:Scale(3)")[0] == 0
    np.savez(tmp_path / "large.npz", x=np.array([1, 9], np.float32))
    assert command("verify", old, new, "--build", "net.py:Scale(3)", "--inputs", tmp_path / "large.npz")[0] == 1


def test_a_recording_is_checked_later_without_the_original(command, write, tmp_path):
    saved, old = tmp_path / "old.zip", write("old", OLD + "open('written', 'w')")
    assert command("verify", old, "--run", "main.py", "--record", saved) == (0, "recorded 5 steps of main.py\n")
    assert [path.name for path in old.iterdir()] == ["main.py"]
    assert {name.rpartition("/")[2] for name in zipfile.ZipFile(saved).namelist()} == {
        "events.json",
        "arrays.bin",
        "index.json",
    }
    code, text = command("verify", write("new", NEW), "--against", saved)
    assert code == 1 and "did not write written" in text
    code, text = command("verify", write("new", NEW + "open('written', 'w')"), "--against", saved)
    assert code == 0 and "emulated" in text
    wrong = write("new", NEW.replace("0.1 *", "0.101 *") + "open('written', 'w')")
    code, text = command("verify", wrong, "--against", saved, "--format", "json")
    assert (code, json.loads(text)["checks"][0]["difference"]["step"]) == (1, 1)
    assert command("verify", wrong, "--against", saved, "--rtol", "0.05")[0] == 0


def test_the_emulation_has_names_that_were_removed_and_points_to_the_real_one(against):
    removed = """
from tensorflow.python.ops import control_flow_ops
control_flow_ops.while_loop(lambda i: i < 2, lambda i: i + 1, [0])
assert np.asfarray([1]).dtype == np.float64
"""
    assert against(removed + OLD)(NEW).verdict == "equal"
    assert "pass --tf1-python" in against("np.no_such_name" + OLD)(NEW).summary


def test_contrib_gets_a_verdict_without_tensorflow_1(command, write):
    folder = write(
        "project",
        """
        x = tf.placeholder(tf.float32, [None, 2])
        loss = tf.reduce_mean(tf.square(tf.contrib.layers.fully_connected(x, 3) - 1))
        train = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for step in range(3):
                sess.run([train, loss], {x: np.random.rand(4, 2)})
        """,
    )
    assert command("rewrite", folder)[0] == 0
    code, text = command("verify", folder, "--run", "main.py")
    assert code == 0 and "both sides share tfmigrate's support code" in text.splitlines()[0], text
    (folder / "main.py").write_text((folder / "main.py").read_text().replace("0.25", "0.5"))
    code, text = command("verify", folder, "--run", "main.py")
    assert code == 1 and "old:           main.py:8" in text


def test_random_crops_are_the_same_on_both_sides(against):
    crop = "tf.image.sample_distorted_bounding_box([40, 30, 3], [[[0, 0, 1.0, 1]]], area_range=[0.1, 0.5])[1]"
    check = against(f"size = {crop}\n{SESSION}for _ in range(3): print(sess.run(size))")
    new = f"size = tf.function(lambda: {crop})\nfor _ in range(3): print(size().numpy())"
    assert [check(new.replace("0.5", area)).verdict for area in ("0.5", "0.9")] == ["equal", "differs"]


def test_a_difference_in_a_notebook_names_its_cell(command, tmp_path):
    for side, text in (("old", OLD), ("new", NEW.replace("0.1 *", "0.2 *"))):
        sources = ["import numpy as np, tensorflow as tf", text.lstrip()]
        cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": [source]} for source in sources]
        (tmp_path / side).mkdir()
        (tmp_path / side / "main.ipynb").write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}))
    code, text = command("verify", tmp_path / "old", tmp_path / "new", "--run", "main.ipynb")
    assert code == 1 and "main.ipynb:cell 2:9" in text


def test_a_small_first_update_is_not_taken_for_a_late_initial_value(against):
    check = against("""
        w = tf.Variable(tf.random_normal([40]), name="w")
        train = tf.train.GradientDescentOptimizer(0.001).minimize(tf.reduce_sum(w))
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        sess.run(train)
        """)
    new = """
        w = tf.Variable(np.random.randn(40).astype("f"), name="w")
        tf.function(lambda: w.assign_sub(tf.fill([40], 0.001)))()
        """
    assert check(new).verdict == "equal"
    assert check(new.replace("0.001", "0.002")).verdict == "differs"
