"""Starts a command, and turns what goes wrong into an exit code."""

import atexit
import gc
import os
import sys
from pathlib import Path

from tfmigrate.project.errors import ProjectError
from tfmigrate.report.escaping import printable


def main() -> None:
    # Syntax trees are many small objects that live to the end, and collecting only scans them again.
    gc.set_threshold(3_000_000, 20, 20)
    atexit.register(gc.freeze)
    try:
        sys.exit(_run(sys.argv[1:]))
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


def _run(arguments: list[str]) -> int | None:
    match arguments:
        # With no option there is nothing to parse, and loading typer takes about as long as migrating a script.
        case ["diff" | "report" | "rewrite" as command, path] if not path.startswith("-") and os.access(path, os.R_OK):
            from tfmigrate.cli import actions

            return actions.BY_NAME[command](actions.Request(Path(path)))
    from tfmigrate.cli import app

    return app.run()
