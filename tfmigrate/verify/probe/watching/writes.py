"""Finds the files that a program wrote, in its copy of the tree and in the private layer over all else."""

from __future__ import annotations

import atexit
import contextlib
import gc
import io
import logging
import os
import stat
import sys
from typing import Any

from tensorflow.python.summary.writer.event_file_writer import EventFileWriter

PLOT, LOG = "plot", "log"
_BUFFERED = ("FileWriter", "EventFileWriter", "ResourceSummaryWriter", "FileIO", "TFRecordWriter", "File")


class Writes:
    def __init__(self, root: str, layer: str) -> None:
        self._root, self._layer = root, layer
        self._home = os.path.join(os.path.expanduser("~"), ".")
        self._before = self._listing()
        # Large files are links, so a write to one lands outside the tree.
        self._linked = {
            os.readlink(path): path for path in self._before if path.startswith(root) and os.path.islink(path)
        }
        # Files whose bytes follow the version of a library, by their real path.
        self._incidental: dict[str, str] = {}
        self._event_writers: list[Any] = []

    def install(self) -> None:
        atexit._clear()
        # Keras has loaded these already, if they are installed.
        for name in {"matplotlib", "matplotlib.figure"} & set(sys.modules):
            self.on_import(sys.modules[name])
        open_log = logging.FileHandler.__init__

        def note_log(handler: Any, *args: Any, **kwargs: Any) -> None:
            open_log(handler, *args, **kwargs)
            self._incidental[os.path.realpath(handler.baseFilename)] = LOG

        logging.FileHandler.__init__ = note_log  # type: ignore[assignment]
        open_events = EventFileWriter.__init__

        def keep_writer(writer: Any, *args: Any, **kwargs: Any) -> None:
            """One that is dropped leaves its thread with events that nothing can flush."""
            open_events(writer, *args, **kwargs)
            self._event_writers.append(writer)

        EventFileWriter.__init__ = keep_writer

    def on_import(self, module: Any) -> None:
        if module.__name__ == "matplotlib":
            module.use = lambda *_, **__: None  # There is no display, which only some versions mind at once.
        if module.__name__ != "matplotlib.figure":
            return
        save = module.Figure.savefig

        def note_plot(figure: Any, fname: Any, *args: Any, **kwargs: Any) -> Any:
            if isinstance(fname, (str, os.PathLike)):
                self._incidental[os.path.realpath(fname)] = PLOT
            return save(figure, fname, *args, **kwargs)

        module.Figure.savefig = note_plot

    def flush(self) -> None:
        """What Python would do on its way out."""
        atexit.unregister(getattr(sys.modules.get("multiprocessing.util"), "_exit_function", self.flush))
        atexit._run_exitfuncs()
        for each in gc.get_objects():
            if any(kind.__name__ in _BUFFERED or kind is io.IOBase.__base__ for kind in type(each).__mro__):
                with contextlib.suppress(Exception):
                    each.flush()

    def _listing(self) -> dict[str, Any]:
        found = {}
        for top in (os.path.dirname(self._root), self._layer):
            for folder, _, names in os.walk(top):
                for path in (os.path.join(folder, name) for name in names):
                    with contextlib.suppress(OSError):
                        status = os.lstat(path)
                        found[path] = status.st_mode, status.st_size, status.st_ctime_ns, status.st_ino
        return found

    def files(self) -> dict[str, dict[str, Any]]:
        """By the name that the user knows: where it can be read, and whether it is a plot or a log."""
        found = {}
        for path, status in sorted(self._listing().items()):
            if status == self._before.get(path) or not stat.S_ISREG(status[0]):
                continue
            outside = path[len(self._layer) :] if path.startswith(self._layer + os.sep) else None
            inside = self._linked.get(outside or "", None if outside else path)
            name = os.path.relpath(inside, self._root) if inside else outside or path
            if not name.startswith(self._home) and "__pycache__" not in name:
                places = (each for full in (path, outside or path) for each in (full, os.path.splitext(full)[0]))
                found[name] = {"path": path, "kind": next(filter(None, map(self._incidental.get, places)), None)}
        return found
