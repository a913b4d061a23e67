"""Starts a command, and turns what goes wrong into an exit code."""

import atexit
import gc
import os
import sys

from tfmigrate.cli import app
from tfmigrate.project.errors import ProjectError
from tfmigrate.report.escaping import printable


def main() -> None:
    # Syntax trees are many small objects that live to the end, and collecting only scans them again.
    gc.set_threshold(3_000_000, 20, 20)
    atexit.register(gc.freeze)
    try:
        sys.exit(app.run())
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try to flush again as it exits.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(1)
    except (ProjectError, OSError) as error:
        message = str(error)
    except Exception:
        # Python's own exit code would be 1, which says that the run worked.
        sys.excepthook(*sys.exc_info())
        message = "this is a bug in tfmigrate"
    print(printable(f"error: {message}"), file=sys.stderr)
    sys.exit(2)
