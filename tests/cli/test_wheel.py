import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
FOLDERS = {"tfmigrate": "tfmigrate", "transforms": "tfmigrate/transforms"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel's contents. It is built from a copy, since setuptools writes into the source."""
    scratch = tmp_path_factory.mktemp("wheel")
    for folder in FOLDERS:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / folder, scratch / "source" / folder, symlinks=True, ignore=ignore)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, scratch / "source")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", scratch, scratch / "source"]
    subprocess.run(command, check=True)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wheel.extractall(scratch / "site")
    return scratch / "site"


def test_the_wheel_holds_every_file(installed):
    wanted = [
        Path(place, file.relative_to(REPOSITORY / folder))
        for folder, place in FOLDERS.items()
        for file in (REPOSITORY / folder).rglob("*.*")
        if not {"__pycache__", ".ruff_cache"} & set(file.parts) and file.name != "ruff.toml"
    ]
    assert Path("tfmigrate/transforms/support/training/optimizers.py") in wanted
    assert [file for file in wanted if not (installed / file).is_file()] == []


def test_the_wheel_migrates_the_demo_without_tensorflow(installed, tmp_path):
    script = (
        f"import sys\nsys.path.insert(0, {str(installed)!r})\nsys.modules.update(tensorflow=None, numpy=None)\n"
        f"import tfmigrate.cli, tfmigrate.transforms\nassert tfmigrate.transforms.__file__.startswith(sys.path[0])\n"
        "tfmigrate.cli.main()"
    )
    command = [sys.executable, "-c", script, "rewrite", REPOSITORY / "testdata/demo", "--out", "new"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "2 programs: 1 native, 1 traced." in done.stdout
    assert "Session" not in (tmp_path / "new/train.py").read_text()
    assert "tensorflow>=2.22" in (tmp_path / "new/requirements.txt").read_text()
