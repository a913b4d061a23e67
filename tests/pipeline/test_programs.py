"""The whole tool on the programs in testdata/programs. `check_programs.py --update` refreshes the stored text."""

import subprocess
import sys

import pytest
from program_cases import cases, snapshot
from program_runs import can_run, difference, rewrite, run_faults, run_new, status_of, text_faults

from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.rewrite_plan import Outcome

# Not all, for time's sake: `check_programs.py --eagerly` runs the rest.
STEPPED_THROUGH = (
    *("session_linear_regression", "state_layer_helper", "structure_two_graphs"),
    *("variables_reuse_gan", "variables_moving_average", "gradients_physics_informed"),
)
SEEDED_MASKS = """\
import tensorflow as tf

tf.set_random_seed(7)
x = tf.placeholder(tf.float32, [1, 1, 64])
training = tf.placeholder(tf.bool, [])


def dropped(name):
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicRNNCell(64), output_keep_prob=0.5)
    own = tf.cond(training, lambda: tf.nn.dropout(x, 0.5), lambda: x)
    return [own, tf.layers.dropout(x, training=training), tf.nn.dynamic_rnn(cell, x, dtype=tf.float32, scope=name)[0]]


outputs = dropped("a") + dropped("b")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    values = sess.run(outputs, {x: [[[1.0] * 64]], training: True})
    print(len({tuple(value.ravel() == 0) for value in values}))
"""


def each(*prefixes):
    return pytest.mark.parametrize("case", cases(prefixes), ids=lambda case: case.name)


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("programs")
    return {case: case.job(scratch) for case in cases()}


@pytest.fixture(scope="module")
def outcomes(jobs):
    return {case: rewrite(job.folder) for case, job in jobs.items()}


@pytest.fixture(scope="module")
def results(jobs, outcomes, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("eagerly")
    batch = {(case, False): job for case, job in jobs.items()}
    batch |= {(case, True): case.job(scratch, jobs[case].folder, eagerly=True) for case in cases(STEPPED_THROUGH)}
    return dict(zip(batch, run_new(list(batch.values())), strict=True))


@each()
def test_text_and_status_are_as_stored(case, outcomes, jobs):
    assert snapshot(outcomes[case]) == case.stored()
    assert list(text_faults(outcomes[case], jobs[case].folder)) == []


@each()
def test_prints_what_tensorflow_1_printed(case, outcomes, results):
    assert can_run(outcomes[case])
    assert list(run_faults(outcomes[case], case.recorded(), results[case, False])) == []


@each(*STEPPED_THROUGH)
def test_runs_with_functions_run_eagerly(case, outcomes, results):
    assert list(run_faults(outcomes[case], case.recorded(), results[case, True])) == []


def test_jit_compiles_first_gradients_only_and_keeps_the_numbers(tmp_path):
    chosen = cases(("gradients_physics_informed", "session_linear_regression", "variables_reuse_gan"))
    jobs = [case.job(tmp_path) for case in chosen]
    outcomes = [rewrite(job.folder, jit=True) for job in jobs]
    assert ["jit_compile=True" in (job.folder / "main.py").read_text() for job in jobs] == [False, True, True]
    for case, outcome, result in zip(chosen, outcomes, run_new(jobs), strict=True):
        assert list(run_faults(outcome, case.recorded(), result)) == []


@each("fallback_")
def test_what_cannot_be_proved_falls_back_and_names_a_line(case, outcomes):
    status = status_of(outcomes[case])
    assert status in (Status.TRACED, Status.COMPAT)
    assert any(f.status == status and f.line > 1 for p in outcomes[case].programs for f in p.findings)


@each("unchanged_")
def test_nothing_changes(case, outcomes):
    assert outcomes[case].changes == []


@pytest.mark.parametrize("new", ["1 loss 0.5010\n", "2 loss 0.5000\n", "1 loss nan\n", "1 loss [0.5]\n", ""])
def test_the_comparison_sees_a_difference(new):
    assert difference("1 loss 0.5000\n", new)
    assert not difference("1 loss 0.5000\n", "1 loss 0.50001\n")


def test_the_comparison_sees_a_variable_that_keras_does_not_own():
    outcome = Outcome([Program(["main.py"], ["main.py"], Status.NATIVE)], [])
    old, new = ({"printed": "", "error": "", "variables": [[2, 3]] * count} for count in (2, 1))
    assert "[(2, 3)]" in next(run_faults(outcome, old, new))


def test_branches_draw_their_own_masks_under_a_global_seed(tmp_path):
    """Not a recorded case, since those replace the draws. TF 1.15 gives each op a stream of its own."""
    (tmp_path / "main.py").write_text(SEEDED_MASKS)
    assert status_of(rewrite(tmp_path)) == Status.NATIVE
    done = subprocess.run([sys.executable, "main.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "6\n"
