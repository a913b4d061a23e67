"""Keeps the lines that the program's own code prints or logs."""

from __future__ import annotations

import io
import logging
import os
import re
from typing import Any, Callable

from absl import flags

from ..records.places import PROBE, Places, frames, support_module

_RELAYS = ("pprint.py", "six.py", "py_builtins.py", "api.py", "transcript.py")
# The temporary folder as TensorFlow saw it while loading.
_FIRST_TEMPORARY = re.compile(r"/[\w/.-]*/python-\d+/tmp\b")


class Transcript(io.TextIOWrapper):
    def __init__(self, places: Places, keep: Callable[[str, list[Any]], None], layer: str) -> None:
        super().__init__(io.FileIO(os.devnull, "w"), encoding="utf-8")
        self._places, self._line = places, ""
        self._keep_as_is, self._layer = keep, layer
        # Each version has flags of its own, which a program prints along with its settings.
        defined = flags.FLAGS.flags_by_module_dict()
        names = [flag.name for module in defined if module.startswith("tensorflow") for flag in defined[module]]
        self._stock_flags = re.compile(rf"(?i)\b({'|'.join(names) or '(?!)'})\b\W*[\w.]+")

    def _keep(self, text: str, stack: list[Any]) -> None:
        text = self._stock_flags.sub("", text)
        # The names of verify's folders have digits, which a recording would not share with a later run.
        text = _FIRST_TEMPORARY.sub("/tmp", text)
        self._keep_as_is(text.replace(self._places.root[:-1], ".").replace(self._layer, ""), stack)

    def write(self, text: str) -> int:
        files = (frame.f_code.co_filename for frame in frames())
        writer = next((file for file in files if os.path.basename(file) not in _RELAYS), "")
        if self._places.path_of(writer) or "__autograph_generated" in writer:
            self._line += text
            if text.endswith(("\n", "\r")):
                self.end_line()
        return len(text)

    def end_line(self) -> None:
        line, self._line = self._line, ""
        if line.strip():
            self._keep(line.strip(), self._places.here())

    def capture_logs(self) -> None:
        handle = logging.Logger.callHandlers

        def handle_and_keep(logger: logging.Logger, record: logging.LogRecord) -> None:
            # TensorFlow files its deprecation warnings under the caller's name.
            ours = self._places.path_of(record.pathname) and not any(
                os.path.basename(frame.f_code.co_filename) in ("deprecation.py", "module_wrapper.py", "lazy_loader.py")
                for frame in frames()
            )
            if ours and not _is_from_support():
                self._keep(record.getMessage().strip(), self._places.here())
            handle(logger, record)

        logging.Logger.callHandlers = handle_and_keep  # type: ignore[assignment]


def _is_from_support() -> bool:
    """The support code logs what TensorFlow 1's own loops did, and TensorFlow's logger may name its caller."""
    files = (frame.f_code.co_filename for frame in frames())
    callers = (file for file in files if not file.startswith((PROBE, os.path.dirname(logging.__file__))))
    return support_module(next(callers, "<none>")) is not None
