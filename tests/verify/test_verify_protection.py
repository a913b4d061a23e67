"""A verified program changes nothing outside its temporary folder, and still gets a verdict."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tfmigrate.verify.probe import protection
from tfmigrate.verify.running import sandbox, workspace

WAYS = [protection.OVERLAY, protection.LANDLOCK]
STEP = "print(tf.compat.v1.Session().run(tf.sqrt(2.0)))"
# Each writes the word {word} to {path}.
WRITES = {
    "open": "open({path}, 'a').write({word})",
    "os": "os.truncate({path}, 0); os.write(os.open({path}, os.O_WRONLY), {word}.encode())",
    "record writer": "writer = tf.io.TFRecordWriter({path}); writer.write({word}.encode()); writer.close()",
    "gfile": "file = tf.io.gfile.GFile({path}, 'wb'); file.write({word}); file.close()",
    "h5py": "import h5py; file = h5py.File({path}, 'w'); file['x'] = {word}; file.close()",
    "subprocess": "subprocess.run(['sh', '-c', 'echo $0 > $1', {word}, {path}], check=True)",
    "delete": "tf.io.gfile.rmtree(top := os.path.dirname({path})); os.mkdir(top); open({path}, 'w').write({word})",
}


def needs(way):
    if failure := sandbox.failure_of(way):
        # CI has both, and must not pass for want of one.
        (pytest.fail if os.environ.get("CI") else pytest.skip)(failure)


@pytest.fixture(params=WAYS)
def way(request, verifier, monkeypatch):
    needs(request.param)
    monkeypatch.setattr(verifier, "protection", request.param)
    monkeypatch.setattr(verifier, "_refused", set())
    # Every data file counts as large, and so is linked.
    monkeypatch.setattr(workspace, "COPY_BYTES", 0)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.suffix != ".py"}


@pytest.mark.parametrize("absolute", [False, True], ids=["relative", "absolute"])
@pytest.mark.parametrize("how", WRITES)
def test_originals_stay_and_the_private_copies_are_compared(way, against, tmp_path, how, absolute):
    for folder in ("old", "new", "elsewhere"):
        (tmp_path / folder / "data").mkdir(parents=True)
        (tmp_path / folder / "data" / "train").write_text("precious ")
    before, path = contents(tmp_path), str(tmp_path / "elsewhere/data/train") if absolute else "data/train"

    def program(word):
        reads = f"import os, subprocess\nassert open({path!r}).read() == 'precious '\n"
        return reads + WRITES[how].format(path=repr(path), word=repr(word)) + "\n"

    check = against(program("one") + STEP)
    equal = check(program("one") + "print(tf.sqrt(2.0).numpy())")
    assert (equal.verdict, equal.coverage.files) == ("equal", 1), equal.summary
    assert check(program("two") + "print(tf.sqrt(2.0).numpy())").verdict != "equal"
    assert contents(tmp_path) == before


def test_a_new_folder_for_logs_is_private_and_large_data_is_not_copied(way, against, tmp_path):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "data").write_text("large")
    program = f"""
import os
assert os.path.islink("data") and open("data").read() == "large"
logs = "{tmp_path}/logs/run_%d" % 1
os.makedirs(logs)
open(os.path.join(logs, "loss.csv"), "w").write("0.5")
"""
    check = against(program + STEP)
    assert check(program + "print(tf.sqrt(2.0).numpy())").verdict == "equal"
    wrong = check(program.replace("0.5", "0.7") + "print(tf.sqrt(2.0).numpy())")
    assert wrong.verdict == "differs" and f"{tmp_path}/logs/run_1/loss.csv" in wrong.summary
    assert not (tmp_path / "logs").exists()


@pytest.mark.parametrize("way", WAYS)
def test_a_user_without_privileges_is_protected(way):
    needs(way)
    with tempfile.TemporaryDirectory() as name:
        scratch, victim = Path(name, "scratch"), Path(name, "victim")
        scratch.mkdir()
        victim.write_text("precious")
        script = f"import ctypes, os, runpy\nspoil = runpy.run_path({protection.__file__!r})['spoil']\n"
        if os.geteuid() == 0:
            for path in (name, scratch, victim):
                os.chown(path, 4321, 4321)
            # The last call undoes what the change of user did to this process's own files in /proc.
            script += "os.setgid(4321); os.setuid(4321); ctypes.CDLL(None).prctl(4, 1, 0, 0, 0)\n"
        subprocess.run([sys.executable, "-c", f"{script}spoil({way!r}, {str(scratch)!r}, {str(victim)!r})"], check=True)
        assert victim.read_text() == "precious"
        workspace.clear(scratch)


def test_without_protection_nothing_runs_unless_the_user_says_so(write, tmp_path, monkeypatch, capsys):
    from tfmigrate.cli import main

    monkeypatch.setattr(sandbox, "failure_of", lambda way: "not on this kernel")
    old = write("old", f"open({str(tmp_path / 'ran')!r}, 'w')\n" + STEP)

    def run(*options):
        words = ["verify", old, "--run", "main.py", "--record", tmp_path / "old.zip", *options]
        monkeypatch.setattr(sys, "argv", ["tfmigrate", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, (tmp_path / "ran").exists()

    assert run() == (2, False) and "--unprotected" in capsys.readouterr().err
    assert run("--unprotected") == (0, True)
