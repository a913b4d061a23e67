import errno
import functools
import itertools
import json
import os
import random

import pytest

from tfmigrate import pipeline
from tfmigrate.project import syntax, text
from tfmigrate.project.stored import state

OLD = "import tensorflow as tf\ntf.old(1)\n"
NEW = "import tensorflow as tf\ntf.new(1)\n"
PROJECT = {"a.py": OLD, "sub/b.py": OLD + "SUPPORT(optimizers.Adam)\n", "requirements.txt": "tensorflow==1.4\n"}


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + OLD.encode(),
        ("# -*- coding: gbk -*- 平均\n" + OLD + "x = '平均'\n").replace("\n", "\r\n").encode("gbk"),
        ("#!/bin/python\n# coding: latin-1\n" + OLD + "# é\x85\n").encode("latin-1"),
        # Two spellings of one character, only one of which the codec writes.
        b"# coding: cp932\n# \x87\x90 \x81\xe0\n" + OLD.encode(),
        OLD.replace("\n", "\r").encode(),
        b"import tensorflow as tf\r\nx = 1\ntf.old(1)\r\n\x0c\nif x:\r\n\ty = 2",
        OLD.rstrip().encode(),
        (OLD + "# \u2028 \x1c\n\n\n  ").encode(),
    ],
)
def test_only_the_edit_changes_the_bytes(project, cli, data):
    project.write({"é b.py": data})
    (project.root / "é b.py").chmod(0o751)
    assert cli("rewrite", ".").code == 0
    assert project.snapshot() == {"é b.py": (data.replace(b"tf.old", b"tf.new"), 0o100751)}
    cli("undo", ".")
    assert project.snapshot() == {"é b.py": (data, 0o100751)}


def test_any_mix_of_line_ends_round_trips():
    generator = random.Random(0)
    for _ in range(500):
        data = b"".join(generator.choices([b"x", b"\r", b"\n", b"\r\n", b"\x0c", b" ", "é".encode()], k=8))
        assert text.encode(text.decode(data), data) == data


def test_text_that_the_encoding_cannot_hold_is_refused(project, cli, monkeypatch):
    stand_in = pipeline.migrate
    monkeypatch.setattr(pipeline, "migrate", lambda s, o, _: stand_in({p: t + "# 平\n" for p, t in s.items()}, o))
    project.write({"a.py": OLD, "b.py": "# coding: ascii\n# joins a.py\n" + OLD})
    before = project.snapshot()
    result = cli("rewrite", ".")
    assert (result.code, project.snapshot()) == (1, before)
    assert "b.py:1: TFM104" in result.out


@pytest.mark.parametrize(
    ("content", "finding"),
    [
        (OLD.encode() + b"# \xff\n", "3: TFM101"),
        ("# coding: nonsense\n" + OLD, "1: TFM101"),
        (OLD.encode("utf-16"), "1: TFM101"),
        (OLD + "\0", "1: TFM102"),
        (OLD + "def f(:\n", "3: TFM102"),
        (OLD + "x = '''\n", "3: TFM102"),
        (OLD + "#" * syntax.MAX_SOURCE_BYTES, "1: TFM103"),
        (OLD + "x = " + " + ".join("1" * 500), "3: TFM103"),
        (OLD + "x = " + " or ".join("x" * 500), "3: TFM103"),
        (OLD + "x = " + "-" * 100_000 + "1", "1: TFM103"),
        (OLD + "x = (" + "'a'\n" * 5000 + ")", "3: TFM103"),
        (OLD + "x = " + "(" * 5000 + ")" * 5000, "3: TFM103"),
    ],
    ids=range(12),
)
def test_an_unusable_file_is_named_and_the_rest_goes_on(project, cli, content, finding):
    project.write({"bad.py": content, "a.py": OLD})
    before = project.snapshot()["bad.py"]
    result = cli("rewrite", ".")
    assert (result.code, project.snapshot()["bad.py"], project.read("a.py")) == (1, before, NEW)
    assert f"bad.py:{finding}" in result.out


def test_what_is_left_out(project, cli):
    left_out = ["env/lib/x.py", "conda/x.py", "ignored/x.py", "sub/old_x.py", "sub/gen.py", "vendor/x.py", "up.py"]
    migrated = ["a.py", "old_x.py", "sub/old_kept.py", "ignored/needed.py"]
    project.write(dict.fromkeys(left_out + migrated, OLD) | {"a.py": "import ignored.needed\n" + OLD})
    project.write({"env/pyvenv.cfg": "", "conda/conda-meta/history": "", ".gitignore": "ignored/\n!\n[\n"})
    project.write({"sub/.gitignore": "/old_*\n!old_kept.py\n", "../.git/HEAD": "", "../.gitignore": "/project/up.py\n"})
    project.write({"../pyproject.toml": '[tool.tfmigrate]\nexclude = ["project/vendor"]\n'})
    assert cli("rewrite", ".", "--exclude", "gen.py").code == 0
    assert [path for path in left_out + migrated if "tf.new" in project.read(path)] == migrated


def test_an_ignored_folder_is_migrated_when_named(project, cli):
    project.write({"a.py": OLD, "../.git/HEAD": "", "../.gitignore": "project\n"})
    cli("rewrite", ".")
    assert project.read("a.py") == NEW


def test_a_program_with_a_part_left_out_is_not_native(project, cli):
    project.write({"a.py": OLD + "import model\n", "model.py": OLD, "user.py": "import a\n"})
    result = cli("rewrite", ".", "--exclude", "model.py", "--exclude", "user.py")
    assert (result.code, project.read("model.py")) == (1, OLD)
    assert "manual   a.py" in result.out
    assert "a.py:3: TFM106" in result.out
    assert "TFM107 user.py" in result.out


def test_links_are_neither_followed_nor_replaced(project, cli, tmp_path):
    project.write({"../outside/x.py": OLD, "a.py": OLD + "import file\nimport folder.x\nSUPPORT(optimizers.Adam)\n"})
    links = {
        "file.py": "../outside/x.py",
        "folder": "../outside",
        "tf_support": "../outside",
        "loop": ".",
        "b.py": "a.py",
    }
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    outside = project.snapshot(tmp_path / "outside")
    assert cli("rewrite", ".", "--out", tmp_path / "copy").code == cli("rewrite", ".").code == 0
    assert cli("rewrite", "file.py").code == 2
    assert project.snapshot(tmp_path / "outside") == outside
    for root in (project.root, tmp_path / "copy"):
        assert {name: os.readlink(root / name) for name in links} == links


def test_a_linked_state_folder_is_refused(project, cli, tmp_path):
    project.write({"a.py": OLD})
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".tfmigrate").symlink_to(tmp_path / "elsewhere")
    assert (cli("rewrite", ".").code, project.read("a.py"), os.listdir(tmp_path / "elsewhere")) == (2, OLD, [])


def failing_at(monkeypatch, position, fail):
    """Calls `fail` in place of the `position`th system call that changes the disk."""
    calls = itertools.count()

    def call(real, *arguments, **keywords):
        return fail() if next(calls) == position else real(*arguments, **keywords)

    for name in ("replace", "fsync", "mkdir", "unlink"):
        monkeypatch.setattr(os, name, functools.partial(call, getattr(os, name)))


def killed_at(position, cli, monkeypatch, *arguments):
    """Whether the command was killed before it could finish."""
    if (child := os.fork()) == 0:
        try:
            failing_at(monkeypatch, position, lambda: os._exit(9))
            cli(*arguments)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.fixture
def states(project, cli, monkeypatch):
    """The tree before and after a rewrite. It is left as before."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    project.write(PROJECT | {"sub/b.py": OLD + "SUPPORT(mnist.read_data_sets)\n"})
    old = project.snapshot()
    cli("rewrite", ".")
    new = project.snapshot()
    cli("undo", ".")
    return old, new


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_point_leaves_the_old_or_the_new_tree(project, cli, monkeypatch, states, error):
    failures = []

    def fail():
        failures.append(error)
        raise error

    for position in itertools.count():
        with monkeypatch.context() as patched:
            failing_at(patched, position, fail)
            code = cli("rewrite", ".").code
        assert project.snapshot() == states[code == 0] or (code == 130 and project.snapshot() == states[1])
        if len(failures) <= position:
            break
        assert cli("diff", ".").code == 0
        cli("undo", ".")
        assert project.snapshot() == states[0]
    assert position > 30


def test_undo_repairs_a_rewrite_killed_at_any_point(project, cli, monkeypatch, states):
    mixed = 0
    for position in itertools.count():
        if not killed_at(position, cli, monkeypatch, "rewrite", "."):
            break
        if project.snapshot() not in states:
            mixed += 1
            assert "tfmigrate undo" in cli("rewrite", ".").err
        cli("undo", ".")
        assert project.snapshot() == states[0]
    assert mixed > 3


def test_undo_can_be_killed_and_run_again(project, cli, monkeypatch, states):
    for position in itertools.count():
        cli("rewrite", ".")
        killed = killed_at(position, cli, monkeypatch, "undo", ".")
        cli("undo", ".")
        assert project.snapshot() == states[0]
        if not killed:
            break
    assert position > 10


def test_a_second_writer_is_turned_away(project, cli):
    project.write(PROJECT)
    with state.locked(project.root):
        result = cli("rewrite", ".")
    assert (result.code, project.read("a.py")) == (2, OLD)
    assert "another tfmigrate" in result.err


def test_an_edit_during_the_run_is_not_overwritten(project, cli, monkeypatch):
    stand_in = pipeline.migrate
    monkeypatch.setattr(pipeline, "migrate", lambda *given: project.write({"sub/b.py": "mine"}) or stand_in(*given))
    project.write(PROJECT)
    assert (cli("rewrite", ".").code, project.read("a.py"), project.read("sub/b.py")) == (2, OLD, "mine")


@pytest.mark.parametrize("rewritten_again", [False, True])
def test_undo_keeps_later_edits_unless_forced(project, cli, rewritten_again):
    project.write(PROJECT)
    before = project.snapshot()
    cli("rewrite", ".")
    project.write({"a.py": NEW + "tf.old(2)\n"})
    if rewritten_again:
        cli("rewrite", ".")
    edited = project.snapshot()
    result = cli("undo", ".")
    assert (result.code, project.snapshot()) == (2, edited)
    assert "a.py" in result.err
    assert (cli("undo", ".", "--force").code, project.snapshot()) == (0, before)


def test_undo_keeps_the_users_files_in_an_added_folder(project, cli):
    project.write(PROJECT)
    cli("rewrite", ".")
    project.write({"sub/tf_support/mine.py": "x = 1\n"})
    assert cli("undo", ".").code == 0
    assert os.listdir(project.root / "sub/tf_support") == ["mine.py"]


@pytest.mark.parametrize("path", ["../victim", "{tmp}/victim", "link/victim", ".git/config", "sub/../../victim"])
def test_the_manifest_cannot_make_undo_write_outside(project, cli, tmp_path, path):
    project.write({"a.py": OLD, "../victim": "safe", ".git/config": "safe"})
    (project.root / "link").symlink_to(tmp_path)
    cli("rewrite", ".")
    manifest = json.loads(project.read(".tfmigrate/manifest.json"))
    manifest["files"][path.format(tmp=tmp_path)] = manifest["files"]["a.py"]
    project.write({".tfmigrate/manifest.json": json.dumps(manifest)})
    assert cli("undo", ".", "--force").code == 2
    assert (project.read("../victim"), project.read(".git/config"), project.read("a.py")) == ("safe", "safe", NEW)


@pytest.mark.parametrize("damage", ['{"version": 2}', "{", '{"version": 1, "files": {"a.py": 3}}', None])
def test_a_damaged_or_newer_state_stops_undo(project, cli, damage):
    project.write({"a.py": OLD})
    cli("rewrite", ".")
    original = f".tfmigrate/originals/{state.digest(OLD.encode())}"
    project.write({".tfmigrate/manifest.json": damage} if damage else {original: "other"})
    assert (cli("undo", ".").code, project.read("a.py")) == (2, NEW)
