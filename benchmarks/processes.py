"""Measures one command."""

import os
import subprocess
import tempfile
import time
from collections.abc import Container
from dataclasses import dataclass

ENVIRONMENT = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": ""}


@dataclass(frozen=True, order=True)
class Measured:
    seconds: float
    # Of the process and all that it started.
    cpu_seconds: float
    # Of the largest single process.
    megabytes: float
    output: str


def measure(*command: object, accepted: Container[int] = (0,)) -> Measured:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=out, stderr=err, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode not in accepted:
            raise SystemExit(f"{err.read()[-2000:]}\n{command} exited with {process.returncode}")
        return Measured(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())
