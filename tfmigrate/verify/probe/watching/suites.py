"""Notes the tests that fail under unittest or pytest. This module is also a pytest plugin."""

from __future__ import annotations

import os
import unittest
from typing import Any

RUNNERS = ("pytest", "unittest")
# Each test that ran: None if it passed, or else the message.
outcomes: dict[str, str | None] = {}


def install() -> None:
    os.environ["PYTEST_PLUGINS"] = ",".join(filter(None, [os.environ.get("PYTEST_PLUGINS"), __name__]))
    os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + " --capture=no -p no:cacheprovider"
    for name in ("addSuccess", "addFailure", "addError", "addSubTest"):
        _watch(name)


def _watch(name: str) -> None:
    real = getattr(unittest.TestResult, name)

    def add(result: Any, test: Any, *rest: Any) -> None:
        error = rest[-1] if rest else None
        _note(test.id().replace("__main__.", ""), error and f"{error[0].__name__}: {error[1]}")
        real(result, test, *rest)

    setattr(unittest.TestResult, name, add)


def _note(test: str, message: str | None) -> None:
    outcomes[test] = outcomes.get(test) or (message and " ".join(message.split())[:200])


def pytest_runtest_logreport(report: Any) -> None:
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        _note(report.nodeid, crash.message if crash else report.longreprtext.strip().splitlines()[-1])
    elif report.passed and getattr(report, "when", None) == "call":
        _note(report.nodeid, None)


pytest_collectreport = pytest_runtest_logreport
