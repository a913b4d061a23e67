"""Imports TensorFlow once, then forks a fresh process for each job named on standard input.

Run as a script. It answers each job with two lines: the child's process id, then its exit status.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.util
import json
import os
import select
import signal
import sys
from typing import IO, Any

PACKAGE = "_tfmigrate_probe"


def load_package() -> None:
    """Makes this folder importable without putting its modules in the way of the user's."""
    folder = sys.path.pop(0)
    spec: Any = importlib.util.spec_from_file_location(PACKAGE, os.path.join(folder, "__init__.py"))
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)


def wait_for(child: int, alive: int, requests: IO[str]) -> int:
    """Ends the child and all that it started once it is done, or once whoever asked for it has gone."""
    status = None
    watched: list[Any] = [alive, requests]
    while status is None and requests not in select.select(watched, [], [], 0.01 if len(watched) == 1 else 0.2)[0]:
        if len(watched) == 2 and select.select([alive], [], [], 0)[0]:
            watched.remove(alive)
        done, code = os.waitpid(child, os.WNOHANG)
        status = code if done else None
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    return os.waitpid(child, 0)[1] if status is None else status


def main() -> None:
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    load_package()
    gc.disable()
    for name in ["tensorflow", *sys.argv[1:]]:
        importlib.import_module(name)
    runner = importlib.import_module(PACKAGE + ".job")
    # A child's collector would otherwise walk, and so copy, all that TensorFlow loaded.
    gc.freeze()
    gc.enable()
    for line in iter(requests.readline, ""):
        alive, held = os.pipe()
        child = os.fork()
        if child == 0:
            os.setsid()
            requests.close()
            answers.close()
            runner.run(json.loads(line))
        os.close(held)
        answers.write(f"{child}\n")
        status = wait_for(child, alive, requests)
        os.close(alive)
        answers.write(f"{status}\n")
    os._exit(0)


if __name__ == "__main__":
    main()
