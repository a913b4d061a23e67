"""The parts of verify that need no TensorFlow."""

import ast
import json
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tfmigrate.verify import entries, environment, probe
from tfmigrate.verify.judging import printed
from tfmigrate.verify.probe.records.closeness import Tolerance, update_gap, value_gap
from tfmigrate.verify.probe.records.recording import FORMAT
from tfmigrate.verify.result import VerifyError
from tfmigrate.verify.running import workspace


@pytest.mark.parametrize("path", sorted(Path(probe.__file__).parent.rglob("*.py")), ids=lambda path: path.stem)
def test_the_probe_runs_on_python_37_without_tfmigrate(path):
    nodes = ast.walk(ast.parse(path.read_text(), feature_version=(3, 7)))
    assert not any(isinstance(node, ast.Import | ast.ImportFrom) and "tfmigrate" in ast.unparse(node) for node in nodes)


@pytest.mark.parametrize(
    ("old", "new", "close"),
    [
        ([1.0, 2.0], [1.00001, 2.0], True),
        ([1.0, 2.0], [1.001, 2.0], False),
        ([1.0, 2.0, 3.0, -1e9], [1.1, 2.0, 3.0, -1e9], False),
        ([1.0, np.nan], [1.0, 2.0], False),
        ([1.0, np.inf], [1.0, -np.inf], False),
        ([1.0], [1.0, 1.0], False),
    ],
)
def test_values_agree_only_within_rounding(old, new, close):
    assert value_gap(np.float32(old), np.float32(new), Tolerance()).close == close


def test_tolerance_follows_the_dtype():
    assert not value_gap(np.float64([1]), np.float64([1.00001]), Tolerance()).close
    assert not value_gap(np.int64([2**60]), np.int64([2**60 + 1]), Tolerance(rtol=1)).close


def test_a_large_weight_does_not_hide_a_wrong_small_step():
    base, step = np.full(50, 10, np.float32), np.linspace(1e-4, 5e-4, 50, dtype=np.float32)
    assert value_gap(base + step, base + 1.1 * step, Tolerance()).close
    gap = update_gap(base, base + step, base + 1.1 * step, Tolerance(), near_kink=True)
    assert not gap.close and gap.factor == pytest.approx(1.1, rel=1e-2)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("loss 0.123", "loss 0.124", True),
        ("loss 0.123", "loss 0.126", False),
        ("[0.5, 1.5]", "[np.float32(0.5), np.float32(1.5)]", True),
        ("0.5", "tf.Tensor(0.5, shape=(), dtype=float32)", True),
        ("2019-01-01 10:00:00 step 3", "2020-02-02 11:11:11 step 3", True),
        ("step 3", "step 4", False),
        ("loss 0.5", "loss nan", False),
        ("loss 0.5", "loss", False),
    ],
)
def test_printed_numbers(old, new, same):
    lines = ([{"text": text, "stack": [], "step": 1}] for text in (old, new))
    assert (printed.compare(*lines, True, Tolerance()).difference is None) == same


def test_a_copy_leaves_out_environments_and_follows_links(tmp_path):
    root, outside = tmp_path / "tree", tmp_path / "outside"
    environments = root / "env" / "pyvenv.cfg", root / "tf1" / "conda-meta" / "history"
    for path in (root / "main.py", *environments, root / ".git" / "HEAD", outside / "data"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text")
    (root / "linked").symlink_to(outside)
    (root / "loop").symlink_to(root)
    copy = tmp_path / "scratch" / "copy"
    workspace.copy(workspace.Tree(root, {"main.py": b"other"}), copy, 100)
    assert sorted(path.name for path in copy.iterdir()) == ["linked", "main.py"]
    assert not (copy / "linked").is_symlink() and (copy / "linked" / "data").read_text() == "text"
    assert ((copy / "main.py").read_text(), (root / "main.py").read_text()) == ("other", "text")


def test_entry_points_are_the_scripts_that_reach_tensorflow(write):
    write("tree", "def build(size): return tf.placeholder('float', [size])", "net.py")
    root = write("tree", "")
    (root / "main.py").write_text("import net\nnet.build(2)\n")
    (root / "plot.py").write_text("print(1)\n")
    found = entries.Entries(root)
    assert found.scripts() == ["main.py"]
    assert [(model.name, model.required) for model in found.models()] == [("build", ["size"])]


def test_commands_and_models_come_from_the_settings(tmp_path):
    settings = tmp_path / "pyproject.toml"
    settings.write_text("[tool.tfmigrate]\njobs = 1\n")
    assert entries.configured(tmp_path) == entries.Configured()
    settings.write_text("[tool.tfmigrate.verify]\nbuild = ['net.py:Net(8)']\nrun = ['-m a']\ncwd = 'src'\n")
    assert entries.configured(tmp_path) == entries.Configured(["-m a"], "src", ["net.py:Net(8)"])
    for wrong in ("steps = 3", "run = 'a.py'", "cwd = ['src']"):
        settings.write_text(f"[tool.tfmigrate.verify]\n{wrong}\n")
        with pytest.raises(VerifyError, match="takes `run` and `build`"):
            entries.configured(tmp_path)


def test_a_command_to_try_comes_from_the_projects_scripts_or_from_the_arguments(write):
    root = write("tree", "")
    for name in ("__init__.py", "train.py", "export.py"):
        write("tree/net", "", name)
    write("tree", "", "data.py")
    write(
        "tree", "parser.add_argument('--model', required=True); parser.add_argument('--n'); parser.add_argument('file')"
    )
    write("tree/net", "import sys; sys.argv[2]", "serve.py")
    (root / "all.sh").write_bytes(
        b'$PYTHON data.py\r\npython3 -m net.train \\\r\n --steps "${N:-20}" > log\r\npython gone.py\r\n'
    )
    (root / "README.md").write_text("Run `python data.py`, then\n\n    python -m net.export out\n")
    commands = entries.Entries(root).suggestions.commands
    assert commands("net/train.py") == ["data.py", "-m net.train --steps 20"]
    assert commands("net/export.py") == ["-m net.export out"]
    assert commands("net/serve.py") == ["-m net.serve ARGUMENT ARGUMENT"]
    assert commands("main.py") == ["main.py --model MODEL FILE"]


@pytest.fixture
def small_trees(write, tmp_path, monkeypatch):
    write("old", "")
    write("new", "")
    (tmp_path / "notes.txt").write_text("mine")
    with zipfile.ZipFile(tmp_path / "future.zip", "w") as future:
        future.writestr("index.json", json.dumps({"format": FORMAT, "version": 99}))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["old"], "no saved originals"),
        (["old", "new", "--run", "../main.py"], "inside both trees"),
        (["old", "new", "--run", "'main.py"], "cannot be split"),
        (["old", "new", "--run", "python -c pass"], "needs a script"),
        (["old", "new", "--run", "other.py"], "has no other.py"),
        (["old", "new", "--build", "main.py"], "a file and a call"),
        (["old", "new", "--inputs", "notes.txt"], ".npz"),
        (["old", "--record", "notes.txt"], "not written over"),
        (["old", "--record", "future.npz"], "not written over"),
        (["new", "--against", "notes.txt"], "not a recording"),
        (["new", "--against", "future.zip"], "version 99"),
        (["old", "new"], "found no entry point"),
    ],
)
def test_bad_requests_end_with_2_and_a_reason(command, small_trees, monkeypatch, verifier, words, message):
    np.savez("future.npz", x=[1])
    monkeypatch.setattr(verifier, "interpreter", lambda *_: None)
    code, text = command("verify", *words)
    assert code == 2 and message in text
    assert Path("notes.txt").read_text() == "mine"


def test_an_environment_is_built_with_the_first_tool_found(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr("shutil.which", lambda name: name == "mamba")
    monkeypatch.setattr(
        "subprocess.run", lambda words, **_: commands.append(words) or subprocess.CompletedProcess(words, 0)
    )
    assert environment.build(tmp_path / "tf1", "1.13.1", ["scipy"]) == tmp_path / "tf1" / "bin" / "python"
    assert commands[0][0] == "mamba" and {"tensorflow==1.13.1", "scipy"} < set(commands[2])
    (tmp_path / "mine").touch()
    with pytest.raises(VerifyError, match="not an empty folder"):
        environment.build(tmp_path, "1.15.5", [])


def test_a_failed_install_can_be_tried_again(tmp_path, monkeypatch):
    def run(words, **_):
        (tmp_path / "tf1" / "bin").mkdir(parents=True, exist_ok=True)
        return subprocess.CompletedProcess(words, int("no-such-package" in words))

    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr("shutil.which", lambda name: name == "mamba")
    monkeypatch.setattr("subprocess.run", run)
    with pytest.raises(VerifyError, match="ended with status 1"):
        environment.build(tmp_path / "tf1", "1.15.5", ["no-such-package"])
    assert environment.build(tmp_path / "tf1", "1.15.5", []) == tmp_path / "tf1" / "bin" / "python"


def test_a_machine_without_tensorflow_1_is_pointed_to_a_recording(command, tmp_path, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    code, text = command("tf1-env", tmp_path / "tf1")
    assert (code, text.count("\n")) == (2, 1) and "arm64" in text and "--record" in text
    assert not (tmp_path / "tf1").exists()
