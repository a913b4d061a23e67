"""The `.tfmigrate/` folder of format version 1 opens."""

import json
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "testdata/stored_1"


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(DATA / "project.zip", tmp_path)
    return tmp_path


def test_a_report_has_its_record_and_its_verdict(folder, cli):
    report = json.loads(cli("report", folder, "--format", "json").out)
    (program,) = [program for program in report["programs"] if "main.py" in program["files"]]
    assert (program["status"], program["form"]) == ("native", 5)
    assert program["runs"] and program["variables"]
    assert [check["verdict"] for check in report["verify"]["checks"]] == ["equal"]


@pytest.mark.parametrize("kind", ["text", "html", "md", "sarif", "github"])
def test_every_report_shows_it(kind, folder, cli):
    result = cli("report", folder, "--format", kind)
    assert result.code == 0 and "main.py" in result.out


@pytest.mark.parametrize("rewritten_again", [False, True])
def test_undo_gives_back_the_originals(rewritten_again, folder, cli):
    if rewritten_again:
        assert cli("rewrite", folder).code == 0
    assert cli("undo", folder).code == 0
    assert (folder / "main.py").read_bytes() == (DATA / "original.py").read_bytes()
    assert (folder / "requirements.txt").read_text() == "tensorflow==1.15.5\n"
    assert not (folder / "tf_support").exists()
