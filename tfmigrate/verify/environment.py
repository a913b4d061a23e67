"""Builds a Python 3.7 environment with a real TensorFlow 1."""

import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tfmigrate.verify.result import VerifyError

# Later releases of these two break TensorFlow 1.
_PINS = ["protobuf<3.21", "numpy<1.19"]


def build(folder: Path, version: str, packages: Sequence[str]) -> Path:
    if not re.fullmatch(r"1\.1[3-5]\.\d+", version):
        raise VerifyError(f"TensorFlow {version} is not one of 1.13 to 1.15, the releases for Python 3.7")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VerifyError(f"{folder} exists and is not an empty folder")
    if (machine := platform.machine()).lower() not in ("x86_64", "amd64"):
        raise VerifyError(
            f"there is no TensorFlow 1 for {machine}: save the old side on an x86-64 machine with verify --record, "
            "and compare here with --against"
        )
    python, existed = folder.absolute() / "bin" / "python", folder.exists()
    try:
        _run(_creation(folder.absolute()))
        _run([str(python), "-m", "pip", "install", "--quiet", "--upgrade", "pip"])
        _run([str(python), "-m", "pip", "install", "--quiet", "--", f"tensorflow=={version}", *_PINS, *packages])
        _run([str(python), "-W", "ignore", "-c", "import tensorflow"])
    except BaseException:
        # Leaves the folder as it was, so that the command can be tried again.
        shutil.rmtree(folder.resolve(), ignore_errors=True)
        if existed:
            folder.resolve().mkdir(exist_ok=True)
        raise
    return python


def _creation(folder: Path) -> list[str]:
    # A version manager can put a python3.7 on the PATH that does not start.
    if shutil.which("python3.7") and subprocess.run(["python3.7", "-c", ""], capture_output=True).returncode == 0:
        return ["python3.7", "-m", "venv", str(folder)]
    for tool in filter(shutil.which, ("micromamba", "mamba", "conda")):
        return [tool, "create", "--yes", "--quiet", "--prefix", str(folder), "-c", "conda-forge", "python=3.7", "pip"]
    raise VerifyError("this needs python3.7, micromamba, mamba or conda on the PATH")


def _run(command: list[str]) -> None:
    if status := subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__).returncode:
        raise VerifyError(f"`{' '.join(command)}` ended with status {status}")
