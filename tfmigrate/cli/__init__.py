"""The `tfmigrate` command."""

from tfmigrate.cli.start import main

__all__ = ["main"]
