"""`rewrite --run` keeps the highest rung that verifies."""

import json
import shutil

import pytest
from verify_programs import RECORDINGS

from tfmigrate.core.outcome import Program
from tfmigrate.core.target import Target
from tfmigrate.pipeline import ladder
from tfmigrate.verify import archive, comparison, earning

PROGRAM = """
    x = tf.placeholder(tf.float32, [None, 2])
    w = tf.Variable([1.0, 2.0])
    loss = tf.reduce_mean(tf.square(x * w - 1))
    train = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for step in range(3):
            print(sess.run([train, loss], {x: np.random.rand(4, 2)})[1])
"""


@pytest.fixture(autouse=True)
def one_verifier(command, monkeypatch):
    monkeypatch.setattr(earning, "Verifier", comparison.Verifier)


def spoil(monkeypatch, rungs, old="0.25", new="0.5"):
    """Puts a fault into the back ends of these rungs."""

    def faulty(attempt):
        def spoiled(job, above):
            result = attempt(job, above)
            if isinstance(result, Program):
                result.texts = {path: text.replace(old, new) for path, text in result.texts.items()}
            return result

        return spoiled

    monkeypatch.setattr(ladder, "RUNGS", [(name, faulty(way) if name in rungs else way) for name, way in ladder.RUNGS])


def recorded(folder):
    (program,) = json.loads((folder / ".tfmigrate/record.json").read_text())["programs"]
    return program["status"], program["verified"], [f["line"] for f in program["findings"] if f["code"] == "TFM701"]


@pytest.mark.parametrize(
    ("faulty", "status", "exit_code"),
    [([], "native", 0), ([Target.NATIVE], "traced", 0), ([Target.NATIVE, Target.TRACED], "compat", 1)],
)
def test_the_highest_rung_that_is_equal_is_written(command, write, monkeypatch, faulty, status, exit_code):
    spoil(monkeypatch, faulty)
    folder = write("project", PROGRAM)
    code, text = command("rewrite", folder, "--run", "main.py")
    assert code == exit_code and f"1 {status}; 1 verified" in text, text
    assert recorded(folder) == (status, ["main.py"], [9] * len(faulty))
    assert ("The native form differed under `main.py`: step 1" in text) == bool(faulty)
    assert "0.25" in (folder / "main.py").read_text()


def test_every_report_tells_a_verified_status_until_the_code_is_edited(command, write):
    folder = write("project", PROGRAM)

    def says(words):
        return {words in command("report", folder, "--format", form)[1] for form in ("text", "md", "html", "github")}

    assert command("rewrite", folder)[0] == 0
    assert says("not verified") == {True} and recorded(folder)[1] == []
    assert command("verify", folder, "--run", "main.py")[0] == 0
    assert says("verified by main") == {True} and says("not verified") == {False}
    assert json.loads(command("report", folder, "--format", "json")[1])["programs"][0]["verified"] == ["main.py"]
    sarif = json.loads(command("report", folder, "--format", "sarif")[1])
    assert sarif["runs"][0]["properties"]["programs"][0]["verified"] == ["main.py"]
    (folder / "main.py").write_text((folder / "main.py").read_text() + "\nprint(1)\n")
    assert says("not verified") == {True}


def test_nothing_is_written_if_the_original_does_not_run(command, write):
    folder = write("project", PROGRAM)
    before = (folder / "main.py").read_text()
    code, text = command("rewrite", folder, "--run", "mian.py")
    assert code == 2 and "nothing was written" in text
    assert [path.name for path in folder.iterdir()] == ["main.py"] and (folder / "main.py").read_text() == before


def test_commands_in_the_settings_run_only_when_asked_for(command, write, monkeypatch, tmp_path):
    spoil(monkeypatch, [Target.NATIVE])
    folder = write("project", PROGRAM)
    (folder / "pyproject.toml").write_text("[tool.tfmigrate.verify]\nrun = ['main.py']\n")
    assert command("rewrite", folder, "--out", tmp_path / "plain")[0] == 0
    assert recorded(tmp_path / "plain") == ("native", [], [])
    assert command("rewrite", folder, "--verify", "--out", tmp_path / "earned")[0] == 0
    assert recorded(tmp_path / "earned") == ("traced", ["main.py"], [9])


def test_a_program_stays_on_its_rung_if_no_lower_one_proves_more(command, write):
    folder = write("project", PROGRAM + "    open('a.bin', 'wb').write(bytes(1) + __import__('os').urandom(9))\n")
    code, text = command("rewrite", folder, "--run", "main.py")
    assert code == 2 and "could not verify" in text and recorded(folder) == ("native", [], [])


def test_a_line_that_fails_on_todays_numpy_is_repaired(command, tmp_path):
    folder = shutil.copytree(RECORDINGS / "one_element", tmp_path / "project", ignore=shutil.ignore_patterns("*.zip"))
    # The original needs numpy 1, so its side comes from a recording.
    saved = RECORDINGS / "one_element" / "tf1.zip"
    recordings = [(archive.launches(saved)[0], archive.extract(saved, 0, tmp_path / "old"))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(earning, "_recordings", lambda *_: recordings)
        code, text = command("rewrite", folder, "--run", "main.py")
    assert code == 0 and "repairing that line" in text and "1 native; 1 verified" in text, text
    assert "old_numpy.number(total)" in (folder / "show.py").read_text()
