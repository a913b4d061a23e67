"""What lies beyond the first steps of the main thread: later code, files, threads, shuffles and further commands."""

import shutil
import sys
import textwrap

import numpy as np
import pytest
from verify_programs import RECORDINGS

from tfmigrate.verify import launch
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Options, Verifier

OLD = """
import threading
x = tf.placeholder(tf.float32, [None, 2], name="x")
w = tf.Variable([1.0, 2.0], name="w")
probs = tf.sigmoid(x * w, name="probs")
loss = tf.reduce_mean(tf.square(x * w - 1))
optimize = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
def train():
    return sess.run([optimize, loss], {x: np.random.rand(4, 2)})[1]
def evaluate():
    return sess.run(loss, {x: np.ones((1, 2))})
"""
NEW = """
import threading
w = tf.Variable([1.0, 2.0], name="w")
@tf.function(input_signature=[tf.TensorSpec([None, 2])])
def train_step(x):
    loss = tf.reduce_mean(tf.square(x * w - 1))
    w.assign_sub(0.01 * tf.gradients(loss, w)[0])
    return loss
def train():
    return train_step(np.random.rand(4, 2)).numpy()
def evaluate():
    return tf.reduce_mean(tf.square(w - 1)).numpy()
"""
COMPAT = "import tensorflow.compat.v1 as tf; tf.disable_v2_behavior()" + OLD


@pytest.fixture
def verify(command, write):
    def verify(old, new, *options):
        return command("verify", write("old", old), write("new", new), *(options or ("--run", "main.py")))

    return verify


def test_the_code_behind_a_long_loop_is_compared(verify):
    loop = "for step in range(10**6):\n    train()\nprint(evaluate())\nif step < 0:\n    sess.run(probs)\n"
    code, text = verify(OLD + loop, NEW + loop)
    assert code == 0 and text.splitlines()[0].endswith("(2 of 3 run sites compared; 1 loop cut short; ran to its end)")
    assert verify(OLD + loop, NEW.replace("square(w - 1)", "square(w)") + loop)[0] == 1
    code, text = verify(OLD + loop, NEW + loop.replace("10**6", "10**5"))
    assert code == 1 and "had 1000000 turns and has 100000" in text
    assert verify(OLD + loop, NEW + loop.replace("step", "turn"))[0] == 0


def test_a_run_that_cannot_go_on_says_that_it_was_cut(verify):
    endless = "[train() for _ in range(10**6)]\nprint(evaluate())"
    code, text = verify(OLD + endless, NEW + endless, "--run", "main.py", "--steps", "1")
    assert code == 0 and text.splitlines()[0].endswith("(1 of 2 run sites compared; run cut after 12 steps)")
    plot = "losses = []\nfor step in range(500):\n    losses.append(train())\nnp.stack([losses, range(500)])"
    code, text = verify(OLD + plot, NEW + plot)
    assert code == 0 and "run cut after 100 steps" in text and "went no further than main.py:17" in text


SIGNATURE = "{'x': x}, {'probs': probs}"
# The old side's last lines, a right twin of them, and an edit that makes that wrong.
OUTPUTS = {
    "export": (
        f"tf.saved_model.simple_save(sess, 'export/%d' % __import__('os').getpid() + '0' * 9, {SIGNATURE})",
        """
        module = tf.Module()
        module.w = w
        serve = tf.function(lambda x: {"probs": tf.sigmoid(x * w)}).get_concrete_function(tf.TensorSpec([None, 2]))
        tf.saved_model.save(module, "export/1234567890", serve)
        """,
        ("tf.sigmoid", "1 - tf.sigmoid"),
    ),
    "frozen graph": (
        """
        frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["probs"])
        open("frozen.pb", "wb").write(frozen.SerializeToString())
        """,
        """
        values = w.numpy()
        with tf.Graph().as_default() as graph:
            tf.identity(tf.sigmoid(tf.compat.v1.placeholder(tf.float32, [None, 2], "x") * values), "probs")
        tf.io.write_graph(graph, ".", "frozen.pb", as_text=False)
        """,
        ("tf.sigmoid", "1 - tf.sigmoid"),
    ),
    "summary": (
        """
        writer = tf.summary.FileWriter("logs", sess.graph)
        tf.summary.scalar("size", w[0]), tf.summary.histogram("w_", w)
        writer.add_summary(sess.run(tf.summary.merge_all()), 3)
        """,
        """
        with tf.summary.create_file_writer("logs").as_default(step=3):
            tf.summary.scalar("size", w[0])
            tf.summary.histogram("w_", w)
        """,
        ("w[0]", "7 * w[0]"),
    ),
    "checkpoint": (
        "tf.train.Saver().save(sess, 'model')",
        "tf.train.Checkpoint(weights=w).write('model')",
        ("tf.train.Checkpoint(weights=w).write('model')", ""),
    ),
    "checkpoint's contents": (
        "tf.train.Saver().save(sess, 'model')",
        "tf.raw_ops.SaveV2(prefix='model', tensor_names=['w'], shape_and_slices=[''], tensors=[w + 0])",
        ("+ 0", "+ 0.01"),
    ),
    "table": ("out = open('a.csv', 'w'); out.write('loss,%f' % (evaluate() / 2))", None, ("/ 2", "/ 3")),
    "words": ("open('a.txt', 'w').write('good %s' % evaluate())", None, ("good", "bad")),
    "array": ("np.savez('a', losses=[evaluate(), 2.0])", None, ("2.0", "2.1")),
    "pickle": ("import pickle; pickle.dump({'a': [evaluate(), 'b']}, open('a', 'wb'))", None, ("evaluate()", "0.5")),
    "dated name": (
        "import datetime; np.save(datetime.datetime.now().strftime('%H-%M-%S-%f'), evaluate() + 0)",
        None,
        ("+ 0", "+ 1"),
    ),
    "one more file": ("pass", None, ("pass", "open('a', 'w')")),
}


@pytest.mark.parametrize("kind", OUTPUTS)
def test_what_both_sides_write_is_compared(verify, kind):
    old, new, edit = OUTPUTS[kind]
    old, new = ("train(); train()\n" + textwrap.dedent(text) for text in (old, new or old))
    code, text = verify(OLD + old, NEW + new)
    assert code == 0, text
    code, text = verify(OLD + old, NEW + new.replace(*edit))
    assert code == 1 and "crashed" not in text, text


def test_a_file_that_cannot_be_compared_gives_no_verdict(verify):
    ending = "train(); open('a.bin', 'wb').write(bytes([0, 1]))"
    code, text = verify(OLD + ending, NEW + ending.replace("1]", "2]"))
    assert code == 2 and "a.bin" in text


def test_a_counter_needs_a_counterpart(verify):
    old = OLD + "count = tf.Variable(0); sess.run(count.initializer); more = count.assign_add(1).op\n"
    old += "for _ in range(3):\n    train(); sess.run(more)\n"
    new = NEW + "count = __import__('keras').metrics.Sum()\nfor _ in range(3):\n    train(); count.update_state(1)\n"
    assert verify(old, new)[0] == 0
    code, text = verify(old, new.replace("; count.update_state(1)", ""))
    assert code == 2 and "variable Variable, which has no counterpart" in text


THREADS = {
    "one worker": "threading.Thread(target=lambda: [train() for _ in range(5)]).start()",
    "workers with a lock": """
        import time
        lock = threading.Lock()
        def work():
            for _ in range(4):
                with lock:
                    print(train())
                    time.sleep(0.01)
        workers = [threading.Thread(target=work) for _ in range(3)]
        [worker.start() for worker in workers]
        [worker.join() for worker in workers]
        print(evaluate())
        """,
    "a pool": """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(3) as pool:
            print(list(pool.map(lambda _: train(), range(6))), evaluate())
        """,
    "a queue": """
        import queue
        results = queue.Queue(2)
        def work():
            while True:
                results.put(train())
        threading.Thread(target=work, daemon=True).start()
        for _ in range(5):
            print(results.get(), evaluate())
        """,
}


@pytest.mark.parametrize("kind", THREADS)
def test_steps_on_other_threads_are_compared(verify, kind):
    ending = textwrap.dedent(THREADS[kind])
    for right in (NEW, COMPAT):
        code, text = verify(OLD + ending, right + ending)
        assert code == 0, text
    code, text = verify(OLD + ending, NEW.replace("0.01 *", "0.04 *") + ending)
    assert code == 1 and "4 times" in text, text


def test_a_step_that_meets_the_end_of_the_data_counts_for_nothing(command, write):
    program = """
        iterator = tf.data.Dataset.range(5).batch(2).make_initializable_iterator()
        w = tf.Variable(1.0)
        loss = tf.reduce_sum(tf.square(w * tf.to_float(iterator.get_next()) - 1))
        train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for epoch in range(2):
                sess.run(iterator.initializer)
                while True:
                    try:
                        print(sess.run([train, loss])[1])
                    except tf.errors.OutOfRangeError:
                        break
        """
    for target in ("native", "traced", "compat"):
        folder = write(target, program)
        assert command("rewrite", folder, "--target", target)[0] == 0
        code, text = command("verify", folder, "--run", "main.py")
        assert code == 0 and "6 fetched values" in text, text
        (folder / "main.py").write_text((folder / "main.py").read_text().replace("0.01", "0.02"))
        assert command("verify", folder, "--run", "main.py")[0] == 1


def test_a_thread_may_fill_a_queue(verify):
    ending = """
queue = tf.FIFOQueue(2, tf.float32)
put, take = queue.enqueue(x), queue.dequeue() * 2
threading.Thread(target=lambda: [sess.run(put, {x: [[n, 0.5]]}) for n in range(9)], daemon=True).start()
for _ in range(4):
    sess.run(take)
"""
    assert verify(OLD + ending, COMPAT + ending)[0] == 0
    assert verify(OLD + ending, COMPAT + ending.replace("0.5", "0.6"))[0] == 1


def test_passes_over_shuffled_data_repeat_their_order_on_both_sides_or_on_neither(command, write):
    """With a seed, TensorFlow 1.15 keeps `take` and `skip` apart. TensorFlow 2 does only if it is told to."""
    new = """
        data = tf.data.Dataset.range(100).shuffle(100, seed=42, reshuffle_each_iteration=False)
        train, test = (next(iter(part)).numpy() for part in (data.skip(20).batch(80), data.take(20).batch(20)))
        print("test rows that were trained on:", len(set(train) & set(test)))
        """
    saved = RECORDINGS / "shuffled_split" / "tf1.zip"
    assert command("verify", write("new", new), "--against", saved)[0] == 0
    code, text = command("verify", write("new", new.replace("False", "True")), "--against", saved)
    assert code == 1 and "saw 1 order, and now see 2" in text


def test_a_printed_truth_value_counts(verify):
    ending = "train(); print('good:', evaluate() < 9)"
    assert [verify(OLD + ending, NEW + ending.replace("9", limit))[0] for limit in "80"] == [0, 1]


def test_the_words_that_a_rewritten_program_prints_count(command, write):
    folder = write(
        "project",
        OLD.replace("import threading", "") + "print(['cat', 'dog'][int(train() > 9)]); print(w.shape, w.dtype)",
    )
    assert command("rewrite", folder)[0] == 0
    script = folder / "main.py"
    script.write_text(script.read_text() + "\nprint('bird')")
    assert command("verify", folder, "--run", "main.py")[0] == 0
    script.write_text(script.read_text().replace("'cat'", "'cow'"))
    assert command("verify", folder, "--run", "main.py")[0] == 1


def test_a_command_reads_what_the_one_before_it_wrote(command, write, tmp_path):
    writer = f"train(); np.save('saved', evaluate()); np.save('{tmp_path}/outside', 0.25)"
    reader = f"print(np.load('saved.npy') + np.load('{tmp_path}/outside.npy') * 2)"
    for side, model in (("old", OLD), ("new", NEW)):
        folder = write(side, model + writer)
        np.save(folder / "saved", 99.5)
        write(side, reader + "\nassert np.load('saved.npy') < 99", "read.py")
    (folder / "pyproject.toml").write_text("[tool.tfmigrate.verify]\nrun = ['main.py', 'read.py']\n")
    code, text = command("verify", tmp_path / "old", folder)
    assert code == 0 and "2 equal" in text, text
    saved = tmp_path / "old.zip"
    assert command("verify", tmp_path / "old", "--run", "main.py", "--run", "read.py", "--record", saved)[0] == 0
    assert command("verify", folder, "--against", saved)[0] == 0
    write("new", NEW + writer.replace("0.25", "0.75"))
    code, text = command("verify", folder, "--against", saved)
    assert code == 1 and "differs: read.py" in text
    assert not (tmp_path / "outside.npy").exists()


def test_a_module_of_a_package_runs(command, write, tmp_path):
    for side, model in (("old", OLD), ("new", NEW)):
        (tmp_path / side).mkdir()
        write(f"{side}/net", model, "model.py")
        write(
            f"{side}/net", "import sys\nfrom .model import train\nfor _ in range(int(sys.argv[1])): train()", "fit.py"
        )
    code, text = command("verify", tmp_path / "old", tmp_path / "new", "--run", "python -m net.fit 3")
    assert code == 0 and "equal: -m net.fit 3" in text and "3 updates" in text
    code, text = command("verify", tmp_path / "old", tmp_path / "new")
    assert code == 2 and "--run 'net/fit.py ARGUMENT'" in text


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_a_test_suite_runs_and_its_failing_test_is_named(command, write, tmp_path, runner):
    suite = """
import unittest
class Training(unittest.TestCase):
    def test_loss_falls(self):
        before = evaluate()
        train()
        self.assertLess(evaluate(), before)
"""
    run = ("verify", write("old", OLD + suite, "test_it.py"), write("new", NEW + suite, "test_it.py"))
    code, text = command(*run, "--run", f"-m {runner}")
    assert code == 0 and "1 test" in text, text
    write("new", NEW + suite.replace("Less", "Greater"), "test_it.py")
    code, text = command(*run, "--run", f"-m {runner}")
    assert code == 1 and "test_loss_falls fails on the new side" in text, text


def test_recordings_of_the_first_format_still_open(command, tmp_path):
    new = shutil.copytree(RECORDINGS.with_name("recordings_1") / "after", tmp_path / "new")
    for name, steps in (("run.zip", "in 6 steps"), ("samples.zip", "in 21 steps")):
        code, text = command("verify", new, "--against", RECORDINGS.with_name("recordings_1") / name)
        assert code == 0 and steps in text and "this recording holds none" in text, text
    (new / "main.py").write_text((new / "main.py").read_text().replace("0.01", "0.02"))
    assert command("verify", new, "--against", RECORDINGS.with_name("recordings_1") / "run.zip")[0] == 1


def test_the_emulated_old_side_has_the_libraries_of_the_users_python(write, tmp_path):
    write("libraries", "SCALE = 2.5", "only_there.py")
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path / "libraries"}" exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    old = write("old", "import only_there\nprint(tf.Session().run(tf.constant(only_there.SCALE) * 2))")
    with Verifier(tf2_python=str(python)) as verifier:
        recording = verifier.record(Tree(old), launch.from_command("main.py"), Options())
        assert not isinstance(recording, str), recording
        assert len(recording["runs"]) == 1


def test_a_printed_duration_is_the_same_on_both_sides(against):
    text = "import timeit\nstart = timeit.default_timer()\n{}\nprint('%.6f' % (timeit.default_timer() - start))"
    check = against(text.format("print(tf.Session().run(tf.constant(1.5) * 2))"))
    new = "sum(range(3_000_000)); print(tf.function(lambda: tf.constant(1.5) * 2)().numpy())"
    assert check(text.format(new)).verdict == "equal"
