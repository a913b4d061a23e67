"""A Python with TensorFlow loaded, which runs each job in a fresh child process."""

import contextlib
import json
import os
import select
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from tfmigrate.verify.probe.records.recording import EVENTS, Recording
from tfmigrate.verify.result import VerifyError

LEGACY_KERAS = "TF_USE_LEGACY_KERAS"
_SERVER = Path(__file__).parents[1] / "probe" / "serve.py"
_START_SECONDS = 300
# For a side that ran out of time to write down what it has.
_GRACE_SECONDS = 10


class Interpreter:
    def __init__(self, python: str, folder: Path, legacy_keras: bool = False) -> None:
        """Starts loading TensorFlow in the background. `folder` is a scratch folder of its own."""
        self._python, self._folder, self._legacy_keras = python, folder, legacy_keras
        (folder / "tmp").mkdir(parents=True)
        self._process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {
            **{name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")},
            "CUDA_VISIBLE_DEVICES": "-1",
            "MPLBACKEND": "agg",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONIOENCODING": "utf-8",
            "TF_CPP_MIN_LOG_LEVEL": "3",
            "TF_ENABLE_ONEDNN_OPTS": "0",
            "TF_NUM_INTEROP_THREADS": "1",
            LEGACY_KERAS: "1" if self._legacy_keras else "0",
            "TMPDIR": str(self._folder / "tmp"),
        }
        environment.pop("PYTHONSAFEPATH", None)
        # Keras makes this folder as it loads, before any protection is on.
        if not (Path(os.environ.get("KERAS_HOME") or Path.home() / ".keras") / "keras.json").exists():
            environment["KERAS_HOME"] = str(self._folder / "keras")
        with (self._folder / "log").open("wb") as log:
            try:
                return subprocess.Popen(
                    [self._python, str(_SERVER), *(["tf_keras"] if self._legacy_keras else [])],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    bufsize=0,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise VerifyError(f"cannot run {self._python}: {error.strerror}") from error

    def run(self, job: dict[str, Any]) -> Recording | str:
        """What the side recorded, or why it left nothing."""
        out = Path(job["out"])
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        (out / "log").touch()
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(job).encode() + b"\n")
        if not (self._answer(_START_SECONDS) or "").isdigit():
            raise VerifyError(f"{self._python} cannot load TensorFlow: {_last_line(self._folder / 'log')}")
        status = self._answer(job["timeout"] + _GRACE_SECONDS)
        if status is None:
            self.close()
            self._process = self._start()
            return "timeout"
        if (out / EVENTS).exists():
            return Recording(str(out))
        code = os.waitstatus_to_exitcode(int(status)) if status else 1
        return f"the process ended with {'signal' if code < 0 else 'status'} {abs(code)}: {_last_line(out / 'log')}"

    def _answer(self, seconds: float) -> str | None:
        assert self._process.stdout
        ready = select.select([self._process.stdout], [], [], seconds)[0]
        return self._process.stdout.readline().decode(errors="replace").strip() if ready else None

    def close(self) -> None:
        """The server ends its running job, and that job's children, when its input closes."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        deadline = time.monotonic() + 2
        while self._process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()


def has_keras_2(python: str) -> bool:
    test = "import importlib.util as u; raise SystemExit(not u.find_spec('tf_keras'))"
    try:
        return subprocess.run([python, "-c", test], capture_output=True, cwd=_SERVER.parent).returncode == 0
    except OSError as error:
        raise VerifyError(f"cannot run {python}: {error.strerror}") from error


def _last_line(log: Path) -> str:
    with log.open("rb") as source:
        source.seek(max(0, log.stat().st_size - 2000))
        lines = source.read().decode(errors="replace").strip().splitlines()
    return lines[-1][:300] if lines else "no message"
