import io
import json
import subprocess
import sys

import pytest

from tfmigrate import __version__, pipeline
from tfmigrate.cli import verify
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Binding, Place, Program, RunRecord, StepRecord, VariableRecord
from tfmigrate.project.stored import originals, record

OLD = "import tensorflow as tf\ntf.old(1)\n"
NEW = "import tensorflow as tf\ntf.new(1)\n"
HARD = "import tensorflow as tf\ntf.old(1)\ntf.hard(2)\n"


def test_rewrite_then_undo(project, cli):
    project.write({"a.py": OLD, "plain.py": "x = 1\n", "b.py": OLD + "SUPPORT(optimizers.Adam)\n"})
    before = project.snapshot()
    result = cli("rewrite", ".")
    assert result.code == 0
    assert "2 programs: 2 native." in result.out
    assert result.out.endswith("tfmigrate verify .\n")
    assert project.read("a.py") == NEW
    assert project.read(".tfmigrate/.gitignore") == "*\n"
    assert cli("undo", ".").code == 0
    assert project.snapshot() == before
    assert not (project.root / ".tfmigrate").exists()


def test_second_rewrite_changes_nothing(project, cli):
    project.write({"a.py": HARD + "SUPPORT(optimizers.Adam)\n", "b.py": OLD, "requirements.txt": "tensorflow==1.4\n"})
    assert cli("rewrite", ".").code == 1
    after, recorded = project.snapshot(), project.read(".tfmigrate/record.json")
    again = cli("rewrite", ".")
    assert (again.code, project.snapshot(), project.read(".tfmigrate/record.json")) == (1, after, recorded)
    assert "0 files written" in again.out
    assert cli("diff", ".").bytes == b""


def test_a_tree_without_tensorflow_is_left_alone(project, cli):
    project.write({"plain.py": "x = 1\n"})
    assert cli("rewrite", ".").code == 0
    assert [file.name for file in project.root.iterdir()] == ["plain.py"]


def test_the_patch_does_what_rewrite_does(project, cli, tmp_path):
    files = {
        "a b/é.py": OLD + "SUPPORT(optimizers.Adam)\n",
        'quo"te.py': OLD,
        "crlf.py": OLD.replace("\n", "\r\n"),
        "open_ended.py": OLD.rstrip(),
        "feed.py": "\x0c\n# a\x0cb\n" + OLD,
        "gbk.py": ("# coding: gbk\n# 平均\n" + OLD).encode("gbk"),
        "requirements.txt": "tensorflow==1.4\n",
    }
    project.write(files)
    before = project.snapshot()
    patch = cli("diff", ".")
    assert cli("report", ".").code == patch.code == 0
    assert project.snapshot() == before
    assert cli("rewrite", ".", "--out", tmp_path / "out").code == 0
    assert project.snapshot() == before
    subprocess.run(["git", "apply"], input=patch.bytes, check=True)
    assert project.snapshot() == project.snapshot(tmp_path / "out") != before


def test_diff_stat(project, cli):
    project.write({"a.py": OLD, "feed.py": "\x0c\n" + OLD.rstrip()})
    assert cli("diff", ".", "--stat").out == (
        " a.py    |     2 +-\n feed.py |     2 +-\n 2 files changed, 2 insertions(+), 2 deletions(-)\n"
    )


def test_support_files_are_counted_apart(project, cli):
    project.write({"a.py": OLD + "SUPPORT(feeds.to_numpy)\n"})
    rows = cli("diff", ".", "--stat").out.splitlines()
    assert [row.partition("|")[0].strip() for row in rows[:-1]] == ["a.py", "tf_support/ (2)"]
    assert "1 file and 2 support files written." in cli("rewrite", ".").out


def test_out_copies_data_and_may_be_inside_the_tree(project, cli):
    project.write({"a.py": OLD, "data/x.bin": b"\0", ".git/HEAD": "", "env/pyvenv.cfg": ""})
    result = cli("rewrite", ".", "--out", "new")
    assert result.out.endswith("tfmigrate verify . new\n")
    assert sorted(file.name for file in (project.root / "new").iterdir()) == [".tfmigrate", "a.py", "data"]
    assert (project.read("a.py"), project.read("new/a.py"), project.read("new/data/x.bin")) == (OLD, NEW, "\0")
    assert record.load(project.root) is None
    assert record.load(project.root / "new")[0].form == 1
    assert cli("rewrite", ".", "--out", "new").code == 2


def test_a_single_file_brings_what_it_imports(project, cli):
    project.write({"a.py": "import model\n" + OLD, "model.py": OLD, "other.py": "import model\n" + OLD})
    assert cli("rewrite", "a.py", "--out", "new").code == 0
    assert sorted(project.snapshot(project.root / "new")) == ["a.py", "model.py"]
    result = cli("rewrite", "a.py")
    assert "model.py:1: TFM108" in result.out
    assert "TFM107 other.py imports this file" in result.out
    assert (project.read("model.py"), project.read("other.py")) == (NEW, "import model\n" + OLD)


@pytest.mark.parametrize(
    "arguments",
    [
        ["rewrite", "missing"],
        ["rewrite", "notes.md"],
        ["rewrite"],
        ["diff", ".", "--nope"],
        ["report", ".", "--format", "pdf"],
        ["report", ".", "--select", "XYZ"],
        ["report", ".", "-o", "a.py"],
        ["report", ".", "-o", "no/folder.txt"],
        ["report", ".", "--jobs", "0"],
        ["undo", "."],
        ["explain", "TFM999"],
        ["frobnicate"],
    ],
)
def test_bad_input_gets_one_line(project, cli, arguments):
    project.write({"notes.md": "", "a.py": OLD})
    result = cli(*arguments)
    assert (result.code, result.out, result.err.count("\n"), result.err[:7]) == (2, "", 1, "error: ")
    assert project.read("a.py") == OLD


def test_an_internal_error_spares_its_program_and_exits_2(project, cli, monkeypatch):
    failure = Finding("bad.py", 1, "TFM300", "Internal error.", "Report it.", Status.SKIPPED)
    programs = [
        Program(["a.py"], ["a.py"], Status.NATIVE, texts={"a.py": NEW}),
        Program(["bad.py"], ["bad.py"], Status.SKIPPED, findings=[failure]),
    ]
    monkeypatch.setattr(pipeline, "migrate", lambda sources, *rest: list(programs))
    project.write({"a.py": OLD, "bad.py": "print 'Python 2'\n"})
    result = cli("rewrite", ".")
    assert (result.code, project.read("a.py"), project.read("bad.py")) == (2, NEW, "print 'Python 2'\n")
    assert "bad.py:1: TFM300" in result.out


@pytest.mark.parametrize(
    ("answers", "migrated", "code"),
    [("y\nn\ny\n", "ac", 1), ("what\nn\na\n", "bc", 1), ("y\nq\n", "a", 1), ("a\n", "abc", 0), ("y\n", "", 2)],
)
def test_interactive(project, cli, monkeypatch, answers, migrated, code):
    project.write({"a.py": OLD, "b.py": OLD + "SUPPORT(optimizers.Adam)\n", "c.py": OLD})
    monkeypatch.setattr(sys, "stdin", io.StringIO(answers))
    result = cli("rewrite", ".", "--interactive")
    assert "-tf.old(1)\n+tf.new(1)\n" in result.out
    assert "".join(name for name in "abc" if "tf.new" in project.read(f"{name}.py")) == migrated
    assert (project.root / "tf_support").exists() == ("b" in migrated)
    assert result.code == code


def recorded_program(line):
    place = Place("a.py", line)
    step = StepRecord("a.py", "train_step", (Binding("x", place),), (Binding("loss", place),), False, True)
    runs, variables = [RunRecord(place, line, (step,))], [VariableRecord(place, None, "Model.W")]
    return Program(["a.py"], ["a.py"], Status.NATIVE, 2, [], runs, variables)


def test_the_record_survives_a_hand_edit_and_a_rerun(project, cli, monkeypatch, tmp_path):
    project.write({"a.py": OLD})
    with monkeypatch.context() as patched:
        program = recorded_program(2)
        program.texts["a.py"] = NEW
        patched.setattr(pipeline, "migrate", lambda sources, *rest: [program])
        cli("rewrite", ".")
    project.write({"a.py": "# edited\n" + NEW})
    cli("rewrite", ".")
    assert record.load(project.root) == [recorded_program(2)]
    assert json.loads(project.read(".tfmigrate/record.json"))["version"] == 1
    assert originals.saved(project.root)["a.py"] == OLD.encode()


def test_a_later_rewrite_records_lines_of_the_first_original(project, cli, monkeypatch):
    project.write({"a.py": HARD})
    cli("rewrite", ".")
    project.write({"a.py": "# one\n# two\n" + NEW})
    program = recorded_program(4)
    program.texts["a.py"] = NEW + "# native\n"
    monkeypatch.setattr(pipeline, "migrate", lambda sources, *rest: [program])
    assert cli("rewrite", ".").code == 0
    assert record.load(project.root) == [recorded_program(2)]


def test_version_and_help_import_nothing_heavy():
    script = (
        "import sys\nfrom tfmigrate.cli import main\nsys.argv[1:] = [sys.argv[1]]\ntry:\n    main()\nfinally:\n"
        "    print(sorted({'libcst', 'rich', 'tensorflow', 'numpy', 'pathspec', 'fissix'} & set(sys.modules)))"
    )
    for option, expected in [("--version", f"tfmigrate {__version__}"), ("--help", "--install-completion")]:
        out = subprocess.run([sys.executable, "-c", script, option], capture_output=True, text=True, check=True).stdout
        assert expected in out
        assert out.endswith("[]\n")


@pytest.mark.parametrize("verdict", [0, 1, 2])
def test_rewrite_with_verify_exits_with_the_verdict(project, cli, monkeypatch, verdict):
    calls = []
    monkeypatch.setattr(verify, "after_rewrite", lambda asked: calls.append((str(asked.path), asked.new)) or verdict)
    assert (cli("rewrite", ".", "--verify").code, calls) == (0, [])
    project.write({"a.py": "import tensorflow as tf\ntf.old(1)\n"})
    assert (cli("rewrite", ".", "--verify").code, calls) == (verdict, [(".", None)])


@pytest.mark.parametrize("name", ["stock-keras", "jit"])
@pytest.mark.parametrize(
    ("setting", "prefix", "expected"),
    [("false", None, False), ("true", None, True), ("false", "--", True), ("true", "--no-", False)],
)
def test_a_switch_comes_from_its_flag_or_its_setting(project, cli, monkeypatch, name, setting, prefix, expected):
    asked, migrate, flags = [], pipeline.migrate, [prefix + name] if prefix else []
    monkeypatch.setattr(pipeline, "migrate", lambda *given: asked.append(given[1]) or migrate(*given))
    project.write({"a.py": "import tensorflow as tf\ntf.old()\n"})
    project.write({"pyproject.toml": f"[tool.tfmigrate]\n{name} = {setting}"})
    assert cli("report", ".", *flags).out.endswith(" ".join(["tfmigrate rewrite .", *flags]) + "\n")
    assert [getattr(options, name.replace("-", "_")) for options in asked] == [expected]
